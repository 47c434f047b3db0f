"""Edits to the method table, and to the errors that a peer can answer with."""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.protocol.methods import Method


@dataclass(frozen=True, slots=True)
class _OfMethod:
    """What every edit to a whole method says."""

    method: Method


class MethodAdded(_OfMethod):
    """A method is new."""


class MethodRemoved(_OfMethod):
    """A method is gone."""


@dataclass(frozen=True, slots=True)
class _OfSender:
    """What every edit to a method's senders says."""

    method: Method
    sender: str


class SenderAdded(_OfSender):
    """One more side may send a method."""


class SenderRemoved(_OfSender):
    """One side may no longer send a method."""


@dataclass(frozen=True, slots=True)
class MethodKindChanged:
    """A request became a notification, or the reverse."""

    old: Method
    new: Method


class MethodNowEmbedded(_OfMethod):
    """A request now travels only inside a result. `method` is the old side's."""


class MethodNoLongerEmbedded(_OfMethod):
    """A request that travelled inside results is now a message. `method` is the old side's."""


@dataclass(frozen=True, slots=True)
class _OfResult:
    """What every edit to a request's result type says."""

    method: Method
    name: str


class ResultTypeAdded(_OfResult):
    """A request that had the empty result now has a result type of its own."""


class ResultTypeRemoved(_OfResult):
    """A request that had a result type of its own now has the empty result."""


@dataclass(frozen=True, slots=True)
class _OfError:
    """What every edit to the errors says."""

    name: str
    code: int


class ErrorAdded(_OfError):
    """An error code is new. `name` is the type that describes it."""


class ErrorRemoved(_OfError):
    """An error code is no longer defined. `name` is the type that described it."""


MethodEdit: TypeAlias = (
    MethodAdded
    | MethodRemoved
    | SenderAdded
    | SenderRemoved
    | MethodKindChanged
    | MethodNowEmbedded
    | MethodNoLongerEmbedded
)
ResultEdit: TypeAlias = ResultTypeAdded | ResultTypeRemoved
ErrorEdit: TypeAlias = ErrorAdded | ErrorRemoved
