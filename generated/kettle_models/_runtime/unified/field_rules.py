"""Says what a generated field of a unified class takes.

The classes are in Pydantic's lax mode, so that a user's own fields follow the usual rules.
Each generated field is marked, and converts only what has one meaning in JSON.
"""

import base64
from collections.abc import Callable, Mapping
from typing import Any, cast

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, PydanticCustomError
from pydantic_core import core_schema as cs

from ..dicts import Keyed, as_json
from ..hints import LikeAField

_BASE64_FIELDS = ("data", "blob")
_STRICT_TYPES = ("str", "bool", "int", "float", "dict")
_INNER_SCHEMAS = ("schema", "items_schema", "keys_schema", "values_schema", "choices")


def _strict(schema: Any) -> Any:
    """Return a core schema that converts nothing, except other collections into lists."""
    if isinstance(schema, (list, tuple)):
        return type(schema)(map(_strict, schema))
    if not isinstance(schema, dict) or schema["type"] == "model":
        return schema
    made = {**schema, "strict": True} if schema["type"] in _STRICT_TYPES else {**schema}
    for key in made.keys() & _INNER_SCHEMAS:
        if key == "choices" and isinstance(made[key], dict):
            made[key] = {tag: _strict(arm) for tag, arm in made[key].items()}
        else:
            made[key] = _strict(made[key])
    return _quick_on_models(made) if type(made.get("discriminator")) is str else made


def _quick_on_models(by_key: Any) -> CoreSchema:
    """Read a tag with a function in a constructor, which is mostly given models.

    Pydantic is quicker on a dict, but first asks of any other object whether it is a `Mapping`.
    """
    key = by_key["discriminator"]

    def tag_of(value: Any) -> Any:
        tag = value.get(key) if type(value) is dict else getattr(value, key, None)
        if type(tag) is not str and isinstance(value, Mapping):
            return value.get(key)
        return tag

    by_function: Any = {**by_key, "discriminator": tag_of}
    in_python = cs.lax_or_strict_schema(by_function, by_key)
    return cs.json_or_python_schema(by_key, in_python)


def _text_of_base64(value: object) -> object:
    if not isinstance(value, (bytes, bytearray)):
        return value
    try:
        base64.b64decode(value, validate=True)
    except ValueError:
        message = "Bytes should be base64 already; encode them with base64.b64encode()"
        raise PydanticCustomError("base64_expected", message) from None
    return value.decode()


def _dict_of_keyed(value: object) -> object:
    return as_json(value) if isinstance(value, Keyed) else value


def _converting(convert: Callable[[Any], Any], schema: Any) -> CoreSchema:
    """The parsers validate with `strict=True`, and so never call the function."""
    lax = cs.no_info_before_validator_function(convert, schema)
    return cs.lax_or_strict_schema(lax, schema)


class UnifiedField(LikeAField):
    """The mark of a generated field."""

    @staticmethod
    def is_needed_for(hint: Any) -> bool:
        """Every field needs it, since the class itself is lax."""
        return True

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema = _strict(super().__get_pydantic_core_schema__(source, handler))
        is_optional = schema["type"] == "nullable"
        inner = schema["schema"] if is_optional else schema
        if inner["type"] == "str" and handler.field_name in _BASE64_FIELDS:
            inner = _converting(_text_of_base64, inner)
        elif inner["type"] == "dict" and inner["values_schema"]["type"] == "any":
            inner = _converting(_dict_of_keyed, inner)
        return cast(CoreSchema, {**schema, "schema": inner} if is_optional else inner)
