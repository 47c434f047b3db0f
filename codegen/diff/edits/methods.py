"""Edits to the method table, and to the errors that a peer can answer with."""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.protocol.methods import Method


@dataclass(frozen=True, slots=True)
class MethodAdded:
    """A method is new."""

    method: Method


@dataclass(frozen=True, slots=True)
class MethodRemoved:
    """A method is gone."""

    method: Method


@dataclass(frozen=True, slots=True)
class SenderAdded:
    """One more side may send a method."""

    method: Method
    sender: str


@dataclass(frozen=True, slots=True)
class SenderRemoved:
    """One side may no longer send a method."""

    method: Method
    sender: str


@dataclass(frozen=True, slots=True)
class MethodKindChanged:
    """A request became a notification, or the reverse."""

    old: Method
    new: Method


@dataclass(frozen=True, slots=True)
class MethodNowEmbedded:
    """A request now travels only inside a result. `method` is the old side's."""

    method: Method


@dataclass(frozen=True, slots=True)
class MethodNoLongerEmbedded:
    """A request that travelled inside results is now a message. `method` is the old side's."""

    method: Method


@dataclass(frozen=True, slots=True)
class ResultTypeAdded:
    """A request that had the empty result now has a result type of its own."""

    method: Method
    name: str


@dataclass(frozen=True, slots=True)
class ResultTypeRemoved:
    """A request that had a result type of its own now has the empty result."""

    method: Method
    name: str


@dataclass(frozen=True, slots=True)
class ErrorAdded:
    """An error code is new. `name` is the type that describes it."""

    name: str
    code: int


@dataclass(frozen=True, slots=True)
class ErrorRemoved:
    """An error code is no longer defined. `name` is the type that described it."""

    name: str
    code: int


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
