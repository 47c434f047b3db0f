"""Follows the notifications that belong to an open request: progress and subscriptions."""

from dataclasses import dataclass

from codegen.protocol import contract, conventions, requirements
from codegen.traffic.findings import Remarks, Rule, show
from codegen.traffic.members import (
    Identifier,
    JsonObject,
    identifier_at,
    object_at,
    with_other_type,
)
from codegen.traffic.pairing import Request
from codegen.traffic.recent import Recent


@dataclass(slots=True)
class _Token:
    request: Request
    is_shared: bool
    """Whether another request has it too. Each side chooses its own tokens."""
    progress: float | None = None


class Progress:
    """The progress tokens of one session."""

    def __init__(self) -> None:
        self._tokens = Recent[Identifier, _Token]()

    def opened(self, token: Identifier, request: Request) -> None:
        """Take the token of a request."""
        earlier = self._tokens.get(token)
        is_shared = earlier is not None and not earlier.request.is_answered
        self._tokens.remember(token, _Token(request, is_shared))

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
                return [
                    Rule.PROGRESS.violation("the token has changed its type", key, detail=detail)
                ]
            if not has_open_requests:
                return ()
            return self._tokens.doubt(Rule.PROGRESS, "progress tokens", key) or [
                Rule.PROGRESS.violation(
                    "no request gave this token", key, detail=f": {show(token)}"
                )
            ]
        if known.is_shared:
            return ()
        if known.request.is_answered and not known.request.defers:
            # Over HTTP, a notification that was sent in time can still be recorded late.
            return [Rule.PROGRESS.note("the request with this token was already answered", key)]
        return _check_growth(known, params)


def _check_growth(token: _Token, params: JsonObject) -> Remarks:
    key = requirements.PROGRESS_VALUE
    before, now = token.progress, params.get(key)
    if not isinstance(now, (int, float)):
        return ()
    token.progress = now
    if before is not None and now <= before:
        detail = f", but {show(now)} follows {show(before)}"
        return [
            Rule.PROGRESS.violation("progress must grow with each notification", key, detail=detail)
        ]
    return ()


@dataclass(slots=True)
class _Subscription:
    request: Request
    wanted: frozenset[str]
    is_acknowledged: bool = False


class Subscriptions:
    """The streams of notifications that the client of one session has asked for."""

    def __init__(self) -> None:
        self._streams = Recent[Identifier, _Subscription]()
        self._wants_tasks = False

    def opened(self, identifier: Identifier, request: Request, chosen: JsonObject) -> None:
        """Take a request for a stream, and its filter."""
        wanted = frozenset(key for key in chosen if chosen[key])
        self._streams.remember(identifier, _Subscription(request, wanted))
        self._wants_tasks = self._wants_tasks or requirements.TASK_FILTER_KEY in wanted

    def check(
        self, method: str, params: JsonObject, rules: contract.Subscriptions, *, may_be_older: bool
    ) -> Remarks:
        """Judge the params of a notification.

        `may_be_older` says that the log also has a session of a revision without subscriptions.
        """
        filter_key = rules.filter_keys.get(method)
        if method == requirements.TASK_CHANGED and self._wants_tasks:
            filter_key = requirements.TASK_FILTER_KEY
        elif not rules.needs_id(method):
            return ()
        place = (conventions.META_KEY, rules.id_key)
        meta = object_at(params, conventions.META_KEY)
        if rules.id_key not in meta and not may_be_older:
            reason = f"{method} travels only on a subscription, so it needs {rules.id_key}"
            return [Rule.SUBSCRIPTION.violation(reason, *place)]
        identifier = identifier_at(meta, rules.id_key)
        if identifier is None or not self._streams:
            # The recording may have begun after the subscription did.
            return ()
        stream = self._streams.get(identifier)
        if stream is None:
            reason = f"no {rules.listen} request has this id"
            return self._streams.doubt(Rule.SUBSCRIPTION, "subscriptions", *place) or [
                Rule.SUBSCRIPTION.violation(reason, *place, detail=f": {show(identifier)}")
            ]
        was_acknowledged, stream.is_acknowledged = stream.is_acknowledged, True
        if stream.request.is_answered:
            reason = "the answer to its request has ended this subscription"
        elif filter_key and not was_acknowledged:
            reason = f"a subscription starts with {rules.acknowledged}"
        elif filter_key and filter_key not in stream.wanted:
            reason = f"this subscription did not ask for {filter_key}"
        else:
            return ()
        return [Rule.SUBSCRIPTION.violation(reason, *place)]
