"""Lets a user's function make what a release gets in place of a class that it lacks."""

from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from ..base import Model
from ..deprecation import silently
from ..internals import generated_class
from .base import UnifiedModel
from .history import Function
from .lifting import lift
from .outcome import ConversionError, Place, Refusal
from .scalar_writer import Json


@dataclass(frozen=True)
class UsersFunction:
    """The function of an `instead` answer. It takes a unified model, and returns another."""

    path: str

    def __call__(self, writer: Any, keys: Json, at: Place, model: type[Model]) -> Any:
        try:
            made = silently(
                Function(self.path), silently(lift, model, writer.json_object(keys, at))
            )
        except ValidationError as error:
            raise Refusal(at, error.errors()[0]["msg"], is_invalid=True) from None
        except ConversionError as error:
            raise Refusal(at, error.reason) from error.__cause__
        if made is None:
            return None
        if not isinstance(made, UnifiedModel) or isinstance(made, model):
            reason = (
                f"{self} returned a {type(made).__name__}, not another unified model"
            )
            raise Refusal(at, reason)
        return generated_class(type(made)), made

    def __str__(self) -> str:
        return str(Function(self.path))
