"""The vocabulary of the generated tables. Classes go by their unified names.

`_classes.py` says what holds for a class in every release, and each `_to_*.py` says how one
release differs. As with attributes, what a table says of a key also holds in the class's heirs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from ..errors import Steps
from .history import Change, Move
from .outcome import Journal

Json: TypeAlias = dict[str, Any]
Rewrite: TypeAlias = Callable[[Json, str, Steps, Journal], None]
"""Changes an object in place, given one of its keys and the object's own place."""


@dataclass(frozen=True)
class Holds:
    """What a field holds besides scalars."""

    layout: Literal["one", "list", "map", "json", "mixed"]
    """An object, a list or a map of objects, any JSON, or anything else that nests."""
    classes: Sequence[str] = ()
    values: Sequence[object] = ()
    """The only items of a list that holds no objects."""


ANY_JSON = Holds("json")
HoldsTable: TypeAlias = Mapping[str, Mapping[str, Holds | str]]
"""What the fields of each class hold. A name stands for one object of that class."""


@dataclass(frozen=True)
class Class:
    """What holds for a class in every release."""

    since: str | None = None
    """The first release that has it. An extension's classes come and go with the extension."""
    until: str | None = None
    without: Sequence[str] = ()
    """The releases in between that lack it."""
    instead: Callable[[Any], Any] | None = None
    """Makes what a release gets that lacks the class."""
    is_lossless: bool = False
    """Whether `instead` says all that the object said."""
    question: str | None = None
    """The open question of what such a release should get."""
    changes: Mapping[str, Sequence[Change]] = field(default_factory=dict)
    """How releases have renamed a key or changed its values, oldest first."""
    moves: Sequence[Move] = ()


@dataclass(frozen=True)
class Key:
    """How one release differs from a unified class in one key."""

    absent: Literal["lossy", "quiet", "refused"] | None = None
    """What it means to leave the key out, if the release lacks it."""
    implied: object = None
    """The value that such a release takes for granted, so that nothing is lost."""
    required: bool = False
    fill: object = None
    """The value for a required key that nobody gave."""
    fill_as: str | None = None
    """The name that the key had when `fill` was chosen, if it has another now."""
    offered: bool = False
    """Whether the caller's `fill` gives the key, although it is not required."""
    equals: object = None
    """The only value that the release takes."""
    only: Sequence[type] | None = None
    """If the release takes fewer values: a type that is sure to fit, and those of its items.

    Whatever else is there, the release's own class has to judge.
    """
    no_null: bool = False
    as_map: bool = False
    """Whether the release takes any object here, and so demands none of a class's keys."""
    stand_ins: Mapping[str, str | None] = field(default_factory=dict[str, str | None])
    """Classes that the release lacks here, each with the one that reads the same JSON."""
    rewrite: Rewrite | None = None
    question: str | None = None
    """An open question. A conversion that depends on its answer fails with this text."""
    doubtful: Sequence[object] = ()
    """The values that the question is about."""

    @property
    def is_narrower(self) -> bool:
        """Whether the release takes fewer values than the unified class."""
        return self.only is not None or self.equals is not None


SAME = Key()
DROP = Key(absent="lossy")
DROP_QUIETLY = Key(absent="quiet")
REFUSE = Key(absent="refused")
REQUIRED = Key(required=True)


@dataclass(frozen=True)
class Table:
    """How one release differs from the unified classes."""

    keys: Mapping[str, Mapping[str, Key]]
    names: Mapping[str, str] = field(default_factory=dict[str, str])
    """The release's own name for a class, if it is another."""
    other_indexes: Sequence[str] = ()
    """The classes in which the release takes fewer values under undeclared keys."""
    not_in_results: Sequence[str] = ()
    """The keys that many results have in other releases. A result of no class loses them too."""
    extensions: Mapping[str, str] = field(default_factory=dict[str, str])
    """The module of each extension that the release has, by identifier."""
    result_tag: str | None = None
    """The key by which a result says which type it has."""
    deferred: tuple[str, str] | None = None
    """A key of a request's params, and the class that may answer a request which has it."""
