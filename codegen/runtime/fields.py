"""Field declarations: how a key may be absent, and which values a constructor fills in."""

import enum
import operator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Optional, TypeAlias, TypeVar

from pydantic import BaseModel, Field


class _Absent(enum.Enum):
    """An enum member, because those keep their identity through `deepcopy` and `pickle`."""

    ABSENT = None


ABSENT = _Absent.ABSENT

# Pydantic calls these for each optional field of each dump, so they stay in C.
_is_none = partial(operator.is_, None)
_is_absent = partial(operator.is_, ABSENT)


class KeptAsDict:
    """The base of `as_dict.AsDict`, which a package has only if the setting is used."""


@dataclass(frozen=True)
class Tag:
    """The only value that a required field can have."""

    value: object
    was: tuple[object, ...] = ()
    """How earlier releases spelt it."""


@dataclass(frozen=True)
class ReadsAs:
    """What an attribute reads as while its key is absent. It is never stored or sent."""

    value: object


_T = TypeVar("_T")
if TYPE_CHECKING:
    Defaulted: TypeAlias = Annotated[_T, "never reads as None"]
else:
    Defaulted = Optional


def _reading_as(default: object, info: Any) -> Any:
    if default is not None:
        info.metadata.append(ReadsAs(default))
    return info


def optional(alias: str | None = None, *, reads_as: object = None) -> Any:
    """Declare a key that may be absent and is never `null`."""
    return _reading_as(reads_as, Field(default=None, alias=alias, exclude_if=_is_none))


def optional_or_null(alias: str | None = None, *, reads_as: object = None) -> Any:
    """Declare a key that may be absent or `null`, and remembers which it is."""
    info = Field(default=ABSENT, alias=alias, exclude_if=_is_absent)
    return _reading_as(reads_as, info)


def tag(
    value: object, alias: str | None = None, *, was: tuple[object, ...] = ()
) -> Any:
    """Declare a key that validation demands and the constructor fills in."""
    info = Field(alias=alias)
    info.metadata.append(Tag(value, was))
    return info


class _WhileAbsent:
    """Shows a default for an absent key. The serializer reads `__dict__`, and never sees it."""

    def __init__(self, name: str, absent: object, default: object) -> None:
        self._name, self._absent, self._default = name, absent, default

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            # Pydantic would take a class attribute for a subclass's default.
            raise AttributeError(self._name)
        value = vars(instance)[self._name]
        return self._default if value is self._absent else value

    def __set__(self, instance: object, value: object) -> None:
        vars(instance)[self._name] = value


def show_defaults(model: type[BaseModel]) -> None:
    """Set what each attribute reads as. A redeclared field does not keep its base's default."""
    above = (each for base in model.__bases__ for each in vars(base).items())
    inherited = {name for name, held in above if isinstance(held, _WhileAbsent)}
    for name, info in model.model_fields.items():
        marks = (each.value for each in info.metadata if isinstance(each, ReadsAs))
        default = next(marks, None)
        if info.default is ABSENT or default is not None or name in inherited:
            absent = None if info.default is None else ABSENT
            setattr(model, name, _WhileAbsent(name, absent, default))
