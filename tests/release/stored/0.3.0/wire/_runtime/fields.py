"""Field declarations: how a key may be absent, and which values a constructor fills in."""

import enum
import operator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Optional, TypeAlias, TypeVar

from pydantic import Field


class _Absent(enum.Enum):
    """An enum member, because those keep their identity through `deepcopy` and `pickle`."""

    ABSENT = None


ABSENT = _Absent.ABSENT

# Pydantic calls these for each optional field of each dump, so they stay in C.
_is_none = partial(operator.is_, None)
_is_absent = partial(operator.is_, ABSENT)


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


def renamed() -> Any:
    """Declare a required key that may be given under an earlier name, for type checkers too."""
    return Field()


def tag(
    value: object, alias: str | None = None, *, was: tuple[object, ...] = ()
) -> Any:
    """Declare a key that validation demands and the constructor fills in."""
    info = Field(alias=alias)
    info.metadata.append(Tag(value, was))
    return info
