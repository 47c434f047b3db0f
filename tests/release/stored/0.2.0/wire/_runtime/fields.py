"""Field declarations: how a key may be absent, and which values a constructor fills in."""

import enum
import operator
from dataclasses import dataclass
from functools import partial
from typing import Any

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


def optional(alias: str | None = None) -> Any:
    """Declare a key that may be absent and is never `null`."""
    return Field(default=None, alias=alias, exclude_if=_is_none)


def optional_or_null(alias: str | None = None) -> Any:
    """Declare a key that may be absent or `null`, and remembers which it is."""
    return Field(default=ABSENT, alias=alias, exclude_if=_is_absent)


def tag(value: object, alias: str | None = None) -> Any:
    """Declare a key that validation demands and the constructor fills in."""
    info = Field(alias=alias)
    info.metadata.append(Tag(value))
    return info
