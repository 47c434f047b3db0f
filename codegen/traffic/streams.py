"""Follows the notifications that belong to an open request: progress and subscriptions."""

from dataclasses import dataclass
from typing import TypeVar

from codegen.protocol import contract, conventions, requirements
from codegen.traffic.findings import Remarks, note, show, violation
from codegen.traffic.members import (
    Identifier,
    JsonObject,
    identifier_at,
    object_at,
    with_other_type,
)
from codegen.traffic.pairing import Request

_MOST_STREAMS = 10_000
_Stream = TypeVar("_Stream")


def _remember(streams: dict[Identifier, _Stream], key: Identifier, stream: _Stream) -> None:
    """Add a stream. The older half is forgotten when there are too many."""
    streams.pop(key, None)
    streams[key] = stream
    if len(streams) > _MOST_STREAMS:
        for old in list(streams)[: _MOST_STREAMS // 2]:
            del streams[old]


@dataclass(slots=True)
class _Token:
    request: Request
    is_shared: bool
    """Whether another request has it too. Each side chooses its own tokens."""
    progress: float | None = None


class Progress:
    """The progress tokens of one session."""

    def __init__(self) -> None:
        self._tokens: dict[Identifier, _Token] = {}
        self._has_forgotten = False

    def opened(self, token: Identifier, request: Request) -> None:
        """Take the token of a request."""
        earlier = self._tokens.get(token)
        is_shared = earlier is not None and not earlier.request.is_answered
        self._has_forgotten = self._has_forgotten or len(self._tokens) == _MOST_STREAMS
        _remember(self._tokens, token, _Token(request, is_shared))

    def check(self, params: JsonObject, *, has_open_requests: bool) -> Remarks:
        """Judge the params of a progress notification."""
        key = requirements.PROGRESS_TOKEN
        token = identifier_at(params, key)
        if token is None:
            return ()
        known = self._tokens.get(token)
        if known is None:
            if with_other_type(token) in self._tokens:
                detail = f": {show(token)} for {show(with_other_type(token))}"
                return [violation("the token has changed its type", key, detail=detail)]
            if has_open_requests and not self._has_forgotten:
                return [violation("no request gave this token", key, detail=f": {show(token)}")]
            return ()
        if known.is_shared:
            return ()
        if known.request.is_answered and not known.request.defers:
            # Over HTTP, a notification that was sent in time can still be recorded late.
            return [note("the request with this token was already answered", key)]
        return _check_growth(known, params)


def _check_growth(token: _Token, params: JsonObject) -> Remarks:
    key = requirements.PROGRESS_VALUE
    before, now = token.progress, params.get(key)
    if not isinstance(now, (int, float)):
        return ()
    token.progress = now
    if before is not None and now <= before:
        detail = f", but {show(now)} follows {show(before)}"
        return [violation("progress must grow with each notification", key, detail=detail)]
    return ()


@dataclass(slots=True)
class _Subscription:
    request: Request
    wanted: frozenset[str]
    is_acknowledged: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.request.is_answered or self.request.is_cancelled)


class Subscriptions:
    """The streams of notifications that the client of one session has asked for."""

    def __init__(self) -> None:
        self._streams: dict[Identifier, _Subscription] = {}
        self._newest: _Subscription | None = None

    def opened(self, identifier: Identifier, request: Request, chosen: JsonObject) -> None:
        """Take a request for a stream, and its filter."""
        self._newest = _Subscription(request, frozenset(key for key in chosen if chosen[key]))
        _remember(self._streams, identifier, self._newest)

    def check(self, method: str, params: JsonObject, rules: contract.Subscriptions) -> Remarks:
        """Judge the params of a notification."""
        filter_key = rules.filter_keys.get(method)
        if self._newest is None or not rules.needs_id(method):
            return ()
        key = rules.id_key
        place = (conventions.META_KEY, key)
        meta = object_at(params, conventions.META_KEY)
        if key not in meta and self._newest.is_open:
            return [violation(f"a notification on a subscription needs {key}", *place)]
        identifier = identifier_at(meta, key)
        if identifier is None:
            return ()
        stream = self._streams.get(identifier)
        if stream is None:
            reason = f"no {rules.listen} request has this id"
            return [violation(reason, *place, detail=f": {show(identifier)}")]
        was_acknowledged, stream.is_acknowledged = stream.is_acknowledged, True
        if filter_key is None:
            return ()
        if not was_acknowledged:
            return [violation(f"a subscription starts with {rules.acknowledged}", *place)]
        if filter_key not in stream.wanted:
            return [violation(f"this subscription did not ask for {filter_key}", *place)]
        return ()
