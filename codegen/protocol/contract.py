"""What the specification's prose adds to one revision's schema, as one frozen value.

`conventions` states each rule once. This module decides which of them apply to a revision. The
emitter prints the outcome, `validate` compiles it into checks, `impact` reads it, and the diff
compares two of them.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from codegen.model.schema import Schema
from codegen.model.types import Literal, Ref
from codegen.protocol import conventions, envelope
from codegen.protocol.methods import Method, methods, tags_results


@dataclass(frozen=True, slots=True)
class ResultTags:
    """How a result says which type it has."""

    key: str
    default: str
    """The tag of a result that has none."""
    needs_one_of: Mapping[str, tuple[str, ...]]
    """For a tag, the keys of which such a result must have at least one."""
    by_class: Mapping[str, tuple[str, ...]]
    """The tags under which each declaration is a result. The base of all results may have any."""


@dataclass(frozen=True, slots=True)
class DeferredResult:
    """A request with `key` in its params may be answered with the declaration `result` instead."""

    key: str
    result: str


@dataclass(frozen=True, slots=True)
class ErrorCodes:
    """The codes that an error may have."""

    constants: Mapping[str, int]
    """The codes that the schema names."""
    types: Mapping[int, str]
    """The declaration that an error with a code must fit."""
    retired: Mapping[int, int]
    """Each code that may no longer be sent, with the one that replaces it."""
    reserved: range
    """The codes that only the specification may define."""

    def is_undefined(self, code: int) -> bool:
        """Tell whether a code is reserved, and this revision gives it no meaning."""
        is_defined = code in self.types or code in self.constants.values()
        return code in self.reserved and not is_defined


@dataclass(frozen=True, slots=True)
class Subscriptions:
    """How notifications reach a client that has to ask for them."""

    listen: str
    """The request that opens a subscription."""
    filter: str
    """The key of its params that says what is wanted."""
    acknowledged: str
    """The notification that a subscription starts with."""
    filter_keys: Mapping[str, str]
    """For each notification that needs a subscription, the key of the filter that asks for it."""
    id_key: str
    """The key in `_meta` under which a notification names its subscription."""

    def needs_id(self, method: str) -> bool:
        """Tell whether a notification travels only on a subscription."""
        return method == self.acknowledged or method in self.filter_keys


@dataclass(frozen=True, slots=True)
class Contract:
    """The rules for single messages that have something to apply to in a revision."""

    methods: Mapping[str, Method]
    roles: Mapping[str, str]
    """The declaration for any request, notification, result response and error response."""
    responders: tuple[str, ...]
    """The sides that are sent requests, and so may send responses."""
    required_methods: tuple[str, ...]
    """The requests that whoever receives them must implement."""
    batches: bool
    never_batched: tuple[str, ...]
    result_tags: ResultTags | None
    deferred_result: DeferredResult | None
    negative_is_zero: Mapping[str, str]
    """The keys under which a negative number is read as 0, each with the declaration it is in."""
    error_codes: ErrorCodes
    subscriptions: Subscriptions | None


def contract(schema: Schema) -> Contract:
    """Return the contract of a revision."""
    table = methods(schema)
    envelopes = envelope.envelopes(schema, ())
    requests = [each for each in table.values() if each.kind == "request" and not each.embedded]
    askers = {sender for request in requests for sender in request.senders}
    return Contract(
        methods=table,
        roles=envelopes.roles,
        responders=tuple(side for side in conventions.SENDERS if askers - {side}),
        required_methods=_required_methods(schema, table),
        batches=envelopes.batches,
        never_batched=tuple(name for name in conventions.NEVER_BATCHED if name in table),
        result_tags=_result_tags(schema, table.values()),
        deferred_result=_deferred_result(schema),
        negative_is_zero={
            key: name
            for key, name in conventions.NEGATIVE_IS_ZERO.items()
            if schema.members(name).get(key)
        },
        error_codes=_error_codes(schema),
        subscriptions=_subscriptions(table),
    )


def error_types(schema: Schema) -> dict[int, str]:
    """Find the objects that have a message and one fixed code, by that code."""
    found: dict[int, str] = {}
    for name in schema.declarations:
        code = schema.members(name).get("code")
        if code and schema.members(name).get("message"):
            match schema.arms(code.type):
                case [Literal(int() as value)]:
                    found.setdefault(value, name)
    return found


def _required_methods(schema: Schema, table: Mapping[str, Method]) -> tuple[str, ...]:
    if not conventions.is_mcp(schema):
        return ()
    return tuple(name for name in conventions.REQUIRED_METHODS if name in table)


def _error_codes(schema: Schema) -> ErrorCodes:
    reserves = conventions.is_as_new_as(schema, conventions.RESERVED_CODES_SINCE)
    return ErrorCodes(
        constants={
            each.name: each.value
            for each in schema.constants
            if isinstance(each.value, int) and each.value in conventions.PROTOCOL_CODES
        },
        types=error_types(schema),
        retired=conventions.RETIRED_CODES if reserves else {},
        reserved=conventions.RESERVED_CODES if reserves else range(0),
    )


def _result_tags(schema: Schema, table: Collection[Method]) -> ResultTags | None:
    if not tags_results(schema):
        return None
    empty = (name for name in conventions.EMPTY_RESULTS if name in schema.declarations)
    bases = [schema.follow(Ref(name)) for name in empty]
    found: dict[str, set[str]] = {}
    for method in table:
        for tag, result in method.results.items():
            for arm in schema.arms(result):
                if isinstance(arm, Ref) and arm not in bases:
                    found.setdefault(arm.name, set()).add(tag)
    return ResultTags(
        key=conventions.RESULT_TAG,
        default=conventions.COMPLETE,
        needs_one_of={
            own_tag: keys
            for name, keys in conventions.RESULT_NEEDS_ONE_OF.items()
            if (own_tag := conventions.result_tag(schema, name))
            and all(map(schema.members(name).get, keys))
        },
        by_class={name: tuple(sorted(tags)) for name, tags in sorted(found.items())},
    )


def _deferred_result(schema: Schema) -> DeferredResult | None:
    key, name = conventions.DEFERRED_RESULT
    return DeferredResult(key, name) if schema.members(name).get(key) else None


def _subscriptions(table: Mapping[str, Method]) -> Subscriptions | None:
    if conventions.LISTEN not in table:
        return None
    return Subscriptions(
        listen=conventions.LISTEN,
        filter=conventions.LISTEN_FILTER,
        acknowledged=conventions.ACKNOWLEDGED,
        filter_keys=conventions.FILTER_KEYS,
        id_key=conventions.SUBSCRIPTION_KEY,
    )
