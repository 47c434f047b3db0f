"""Objects whose keys are mostly the user's own, such as `_meta` and JSON Schemas."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import GetCoreSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

from .internals import PatchedModel
from .layout import entries, layout_of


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


def as_json(made: Any, given: Any = None) -> Any:
    """Turn the models in a value into dicts. `given` is what the value was validated from."""
    if isinstance(made, PatchedModel):
        made = entries(made)
    elif made is given or not isinstance(made, (dict, list)):
        return made
    if isinstance(made, list):
        return [as_json(item) for item in made]
    if not isinstance(given, dict):
        return {key: as_json(held) for key, held in made.items()}
    # The keys keep their order, and what validation has not looked into is not copied.
    keys = given | made
    return {key: as_json(made[key], given.get(key)) for key in keys if key in made}


def _check_and_keep(given: Any, validate: cs.ValidatorFunctionWrapHandler) -> Any:
    if isinstance(given, Keyed):
        given = as_json(given)
    return as_json(validate(given), given)


@dataclass(frozen=True, eq=False)
class AsDict:
    """A field that is checked as `hint` says, and holds a plain dict with wire keys."""

    hint: Any

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        """Makes the models that the dict stands for."""
        return TypeAdapter(self.hint)

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.no_info_wrap_validator_function(
            _check_and_keep,
            handler.generate_schema(self.hint),
            serialization=cs.simple_ser_schema("any"),
        )
