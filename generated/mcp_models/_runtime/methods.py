"""The records in a method table, and what an extension adds to one."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

from .deprecation import Deprecation

Sender: TypeAlias = Literal["client", "server"]
SIDES = ("client", "server")
Extensions: TypeAlias = Sequence["ExtensionModule"]
_Method = TypeVar("_Method", bound="Method")


@dataclass(frozen=True)
class Method:
    """One request or notification of a revision."""

    name: str
    kind: Literal["request", "notification"]
    senders: frozenset[str]
    """The client, the server, or an extension's other parties."""
    message: Any
    """The schema's type for the message."""
    results: Mapping[str, Any] = field(default_factory=dict[str, Any], hash=False)
    """The type of a request's result, for each `resultType`."""
    whole: Any = None
    """The message with its JSON-RPC envelope, where `message` leaves that out."""
    deprecation: Deprecation | None = None
    embedded: bool = False
    """Whether the message travels only inside a result."""
    base_params: Any = None
    """The type that all params of its kind have, where `message` is less strict."""
    untagged: tuple[tuple[str, ...], ...] = ()
    """The paths in the message at which a result of the core may lack its tag."""

    @property
    def is_between_others(self) -> bool:
        """Whether neither a client nor a server sends it, so that the core's rules do not apply."""
        return self.senders.isdisjoint(SIDES)

    @property
    def result(self) -> Any:
        """The type of a request's result, or a union of them. None for a notification."""
        return reduce(operator.or_, self.results.values()) if self.results else None

    def results_with(self, extensions: Extensions) -> dict[str, Any]:
        """Return `results`, and those that extensions add. The first type for a tag applies."""
        types = dict(self.results)
        for module in extensions:
            for tag, type_ in module.EXTENSION.results.get(self.name, {}).items():
                types.setdefault(tag, type_)
        return types


@dataclass(frozen=True)
class Rules:
    """What the protocol's prose demands, beyond its schema."""

    responders: tuple[Sender, ...]
    """The sides that are sent requests, and so may send responses."""
    batches: bool = False
    never_batched: tuple[str, ...] = ()
    result_tag: str | None = None
    """The key by which a result says which type it has."""
    default_tag: str = ""
    needs_one_of: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For a tag, the keys of which such a result must have at least one."""
    tags_by_class: Mapping[type, tuple[str, ...]] = field(default_factory=dict)
    """The tags that an instance of a result's class may carry."""
    negative_is_zero: Mapping[str, type] = field(default_factory=dict)
    """The keys under which a negative number is read as 0, in results of a class."""


@dataclass(frozen=True)
class Extension:
    """What an extension adds to the revision that it was generated against."""

    identifier: str
    revision: str
    methods: Mapping[str, Method]
    results: Mapping[str, Mapping[str, Any]]
    """Further results of the core's methods, by method and `resultType`."""
    settings: Any = None
    meta: Mapping[tuple[type, str], Any] = field(default_factory=dict)
    """The type of each of its keys in `_meta`, by the core's class and the key."""
    declared_at: tuple[str, ...] = ()
    """The path in a request's params at which a client lists its extensions, if it does."""
    client_settings: dict[str, Any] = field(default_factory=dict)
    """The JSON that a client declares under the identifier. Copy it before changing it."""
    flat_keys: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Deprecated keys of `_meta` that peers still send, each with the path that replaced it."""

    @property
    def parties(self) -> frozenset[str]:
        """Those who send its methods, other than the client and the server."""
        senders = (sender for each in self.methods.values() for sender in each.senders)
        return frozenset(senders).difference(SIDES)


class ExtensionModule(Protocol):
    """A generated extension's module."""

    @property
    def EXTENSION(self) -> Extension: ...


def method_named(
    name: str, core: Mapping[str, _Method], extensions: Sequence[Any]
) -> _Method | None:
    """Return the method of the first extension that has it, or else the core's."""
    for module in extensions:
        found: _Method | None = module.EXTENSION.methods.get(name)
        if found is not None:
            return found
    return core.get(name)
