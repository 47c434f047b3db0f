"""Edits to the rules that the specification's prose gives, and no type shows."""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.protocol.prose_rules import ProseRule


@dataclass(frozen=True, slots=True)
class RetiredCode:
    """An error code may not be sent, because another replaces it."""

    code: int
    replacement: int


@dataclass(frozen=True, slots=True)
class ReservedCodes:
    """Only the specification may define the error codes from `first` to `last`."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class MandatoryMethod:
    """Whoever can receive a request must implement it."""

    method: str


@dataclass(frozen=True, slots=True)
class NeedsSubscription:
    """A notification travels only on a subscription whose filter has this key."""

    method: str
    filter_key: str


@dataclass(frozen=True, slots=True)
class DeprecatedTransport:
    """A transport is deprecated, which no tag in a schema can say."""

    name: str


ContractRule: TypeAlias = (
    RetiredCode
    | ReservedCodes
    | MandatoryMethod
    | NeedsSubscription
    | DeprecatedTransport
    | ProseRule
)


@dataclass(frozen=True, slots=True)
class RuleAdded:
    """Only the new side has a rule."""

    rule: ContractRule


@dataclass(frozen=True, slots=True)
class RuleRemoved:
    """Only the old side has a rule."""

    rule: ContractRule


ContractEdit: TypeAlias = RuleAdded | RuleRemoved
