"""Follows the notifications that belong to an open request: progress, logs and subscriptions."""

from dataclasses import dataclass

from codegen.protocol import contract, conventions, requirements
from codegen.traffic import tasks
from codegen.traffic.findings import Remarks, Rule, show
from codegen.traffic.members import (
    Identifier,
    JsonObject,
    identifier_at,
    object_at,
    with_other_type,
)
from codegen.traffic.pairing import Request, clash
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

    def opened(self, token: Identifier, request: Request) -> Remarks:
        """Take the token of a request, and remark on one that its sender has in use."""
        earlier = self._tokens.get(token)
        is_shared = earlier is not None and not earlier.request.is_answered
        self._tokens.remember(token, _Token(request, is_shared))
        # With the same id too, this may be a new session. The check of ids decides that.
        if earlier and is_shared and clash(earlier.request, request):
            if earlier.request.id != request.id:
                reason = "two requests of one side are open with this token"
                detail = f"; the other is on line {earlier.request.line}"
                return [Rule.PROGRESS.violation(reason, requirements.PROGRESS_TOKEN, detail=detail)]
        return ()

    def check(
        self, params: JsonObject, rules: contract.Subscriptions | None, *, has_open_requests: bool
    ) -> Remarks:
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
        is_on_subscription = rules and rules.id_key in object_at(params, conventions.META_KEY)
        if rules and is_on_subscription and known.request.method != rules.listen:
            reason = "a subscription must not carry the progress of a task or of another request"
            return [Rule.SUBSCRIPTION.violation(reason, conventions.META_KEY, rules.id_key)]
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


class LogLevels:
    """The requests that gave a log level. A log message does not say which request it is for."""

    def __init__(self) -> None:
        self._requests = Recent[Request, None]()

    def opened(self, request: Request) -> None:
        """Take a request that gives a level."""
        self._drop_answered()
        self._requests.remember(request, None)

    @property
    def may_be_open(self) -> bool:
        """Whether one of the requests may still wait for its answer."""
        self._drop_answered()
        return bool(self._requests) or self._requests.has_forgotten

    def _drop_answered(self) -> None:
        while self._requests and next(reversed(self._requests)).is_answered:
            self._requests.popitem()


@dataclass(slots=True)
class _Subscription:
    request: Request
    wanted: frozenset[str]
    is_acknowledged: bool = False
    serves_tasks: bool = False


class Subscriptions:
    """The streams of notifications that the client of one session has asked for."""

    def __init__(self) -> None:
        self._streams = Recent[Identifier, _Subscription]()

    def opened(self, identifier: Identifier, request: Request, chosen: JsonObject) -> None:
        """Take a request for a stream, and its filter."""
        wanted = frozenset(key for key in chosen if chosen[key])
        self._streams.remember(identifier, _Subscription(request, wanted))

    def request_of(self, params: JsonObject, rules: contract.Subscriptions) -> Request | None:
        """Return the request that opened the subscription which a notification names."""
        identifier = identifier_at(object_at(params, conventions.META_KEY), rules.id_key)
        stream = None if identifier is None else self._streams.get(identifier)
        return stream.request if stream else None

    def check(
        self, method: str, params: JsonObject, rules: contract.Subscriptions, *, may_be_older: bool
    ) -> Remarks:
        """Judge the params of a notification.

        `may_be_older` says that the log also has a session of a revision without subscriptions.
        """
        filter_key = rules.filter_keys.get(method)
        if method == requirements.TASK_CHANGED:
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
            return _check_tasks_served(method, params, stream, rules)
        return [Rule.SUBSCRIPTION.violation(reason, *place)]


def _check_tasks_served(
    method: str, params: JsonObject, stream: _Subscription, rules: contract.Subscriptions
) -> Remarks:
    """Judge the first sign that a server follows tasks for a subscription."""
    accepted = object_at(params, rules.filter).get(requirements.TASK_FILTER_KEY)
    is_sign = method == requirements.TASK_CHANGED or (method == rules.acknowledged and accepted)
    if not is_sign or stream.serves_tasks:
        return ()
    stream.serves_tasks = True
    return tasks.check_served(stream.request, stream.request.rulebook)
