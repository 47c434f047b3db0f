"""The fields that the setting `as-dict` names. Only a package that has some gets this module."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any, cast

from pydantic import BaseModel, GetCoreSchemaHandler, TypeAdapter, ValidationError
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

from .deprecation import silently
from .dicts import INFO_KEYS, Keyed, as_json, without_models
from .errors import has_wrong_shape
from .fields import KeptAsDict
from .hints import LikeAField
from .internals import PatchedModel, is_generated, wrap_validator
from .layout import entries


def _plain(made: Any, given: Any) -> Any:
    """Turn the generated models in a value into dicts. `given` is what it was validated from."""
    if isinstance(made, PatchedModel) and is_generated(type(made).__module__):
        made = entries(made)
    if made is given:
        return made
    if not isinstance(made, dict) or not isinstance(given, dict):
        return without_models(made)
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
        """Return the models that the field's dict stands for. Nothing warns."""
        validate = partial(self._adapter.validate_python, by_name=False)
        return silently(_with_malformed_infos, value, validate)

    def to_check(self, model: type[BaseModel], name: str, made: object) -> Any:
        """Return the value in which to look for Python names, for a dict that a user gave."""
        serializers = model.__pydantic_decorators__.field_serializers.values()
        # A serializer of the user's decides the keys of its field.
        is_respelt = any(name in each.info.fields for each in serializers)
        return made if is_respelt or not made else self.as_models(made)

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema: Any = wrap_validator(_check_and_keep, self._hint_with_rules, handler)
        schema["serialization"] = cs.simple_ser_schema("any")
        return cast(CoreSchema, schema)
