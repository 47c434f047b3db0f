"""Objects whose keys are mostly the user's own, such as `_meta` and JSON Schemas."""

from collections.abc import Callable, KeysView
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, cast

from pydantic import GetCoreSchemaHandler, TypeAdapter, ValidationError
from pydantic_core import CoreSchema, to_jsonable_python
from pydantic_core import core_schema as cs

from .errors import has_wrong_shape
from .fields import KeptAsDict
from .hints import LikeAField
from .internals import PatchedModel, is_generated, wrap_validator
from .layout import entries, layout_of

INFO_KEYS = ("io.modelcontextprotocol/clientInfo", "io.modelcontextprotocol/serverInfo")
"""The keys of `_meta` that only describe a peer, so that a malformed one fails no message."""


def _by_key(model: Any) -> dict[str, Any]:
    return layout_of(type(model)).by_any_key(model)


class Keyed:
    """Lets a model be read by wire key, as a dict is."""

    def __contains__(self, key: object) -> bool:
        return key in _by_key(self)

    def __getitem__(self, key: str) -> Any:
        return _by_key(self)[key]

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value under a wire key, or `default` if the key is absent."""
        return _by_key(self).get(key, default)

    def keys(self: Any) -> KeysView[str]:
        """Return the wire keys, for `dict()` and `**`. A field that is never sent has none."""
        held, names = entries(self), layout_of(type(self)).wire_names
        for name, info in type(self).model_fields.items():
            if info.exclude:
                held.pop(names[name], None)
        return held.keys()


def as_json(model: Any) -> dict[str, Any]:
    """Return the dict that a model stands for. A subclass's serializers and exclusions apply."""
    dump = model.__pydantic_serializer__.to_python
    alone = partial(to_jsonable_python, by_alias=True, fallback=id)
    dumped, held = dump(model, mode="json", by_alias=True, fallback=id), entries(model)
    # A value that no serializer has changed is kept, so that the writers see its class.
    return {
        key: _plain(held[key]) if key in held and alone(held[key]) == value else value
        for key, value in dumped.items()
    }


def _plain(made: Any, given: Any = None) -> Any:
    """Turn the generated models in a value into dicts. `given` is what it was validated from."""
    if isinstance(made, PatchedModel) and is_generated(type(made).__module__):
        made = entries(made)
    elif made is given or not isinstance(made, (dict, list)):
        return made
    if isinstance(made, list):
        return [_plain(item) for item in made]
    if not isinstance(given, dict):
        return {key: _plain(held) for key, held in made.items()}
    # The keys keep their order, and what validation has not looked into is not copied.
    keys = given | made
    return {key: _plain(made[key], given.get(key)) for key in keys if key in made}


def _with_malformed_infos(given: Any, validate: Callable[[Any], Any]) -> Any:
    """Validate a dict. A malformed `clientInfo` or `serverInfo` stays as an unknown key."""
    try:
        return validate(given)
    except ValidationError as error:
        errors = error.errors()
        malformed = [
            key
            for key in INFO_KEYS
            if has_wrong_shape([each for each in errors if each["loc"][:1] == (key,)])
        ]
        if not malformed:
            raise
    made = validate({key: given[key] for key in given if key not in malformed})
    made.model_extra.update({key: given[key] for key in malformed})
    return made


def _check_and_keep(given: Any, validate: cs.ValidatorFunctionWrapHandler) -> Any:
    if isinstance(given, PatchedModel):
        try:
            return as_json(validate(given))
        except ValidationError:
            if not isinstance(given, Keyed):
                raise
        given = as_json(given)
    return _plain(_with_malformed_infos(given, validate), given)


@dataclass(frozen=True, eq=False)
class AsDict(KeptAsDict):
    """A field that is checked as `hint` says, and holds a plain dict with wire keys."""

    hint: Any

    @property
    def _hint_with_rules(self) -> Any:
        return cast(Any, Annotated)[self.hint, LikeAField()]

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._hint_with_rules)

    def as_models(self, value: object) -> Any:
        """Return the models that the field's dict stands for."""
        return _with_malformed_infos(
            value, partial(self._adapter.validate_python, by_name=False)
        )

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema: Any = wrap_validator(_check_and_keep, self._hint_with_rules, handler)
        schema["serialization"] = cs.simple_ser_schema("any")
        return cast(CoreSchema, schema)
