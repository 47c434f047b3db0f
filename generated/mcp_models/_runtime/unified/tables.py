"""The records in the generated `_classes.py`. Classes go by their unified names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Class:
    """The releases that have a class. An extension's classes come and go with it."""

    since: str | None = None
    until: str | None = None
    without: Sequence[str] = ()
    """The releases in between that lack it."""


@dataclass(frozen=True)
class Table:
    """What the parsers and the builders need to know of one release."""

    names: Mapping[str, str] = field(default_factory=dict[str, str])
    """The release's own name for a class, if it is another."""
    extensions: Mapping[str, str] = field(default_factory=dict[str, str])
    """The module of each extension that the release has, by identifier."""
    in_core: Sequence[str] = ()
    """The module of each extension that the release's core has taken in."""
    has_lookalikes: bool = False
    """Whether a unified union could take one of the release's objects for another release's."""
    errors_need_an_id: bool = False
    """Whether an error that answers no known request has `"id": null`, and not no id."""
    result_tag: str | None = None
    """The key by which a result says which type it has."""
    deferred: tuple[str, str] | None = None
    """A key of a request's params, and the class that may answer a request which has it."""
