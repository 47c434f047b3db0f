"""Follows the requests that continue an earlier result: retries, and further pages of a list."""

from collections.abc import Hashable

from codegen.model.types import Json
from codegen.protocol import requirements
from codegen.traffic.findings import Remarks, Rule, show
from codegen.traffic.members import Identifier, JsonObject, object_at, text_at
from codegen.traffic.pairing import Request
from codegen.traffic.recent import Recent

_STATE = requirements.REQUEST_STATE


def fingerprint(method: str | None, params: JsonObject) -> int:
    """Return a number that a request shares with its retries, whatever the order of their keys."""
    return hash((method, *[_hashable(params.get(key)) for key in requirements.SUBJECT_KEYS]))


def _hashable(value: Json) -> Hashable:
    if isinstance(value, dict):
        return frozenset([(key, _hashable(held)) for key, held in value.items()]) or None
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


class Retries:
    """The results that asked for input.

    A retry does not say which request it repeats, so it has only to suit one that asked the same.
    """

    def __init__(self) -> None:
        self._asked = Recent[int, None]()
        """The fingerprints of the requests that got such a result."""
        self._ids = Recent[int, Identifier | None]()
        """By a hash of fingerprint and state, the id of the request. None if there were several."""

    def invited(self, request: Request, result: JsonObject) -> None:
        """Take a result that asks for a retry."""
        if request.fingerprint is not None:
            self._asked.remember(request.fingerprint, None)
            key = hash((request.fingerprint, text_at(result, _STATE)))
            is_only_id = self._ids.get(key, request.id) == request.id
            self._ids.remember(key, request.id if is_only_id else None)

    def check(self, request: Request, params: JsonObject) -> Remarks:
        """Judge a request, if it is a retry of one in the log."""
        state = text_at(params, _STATE)
        if state is None and not object_at(params, requirements.INPUT_RESPONSES):
            return ()
        key = hash((request.fingerprint, state))
        if key in self._ids:
            if request.id is not None and self._ids[key] == request.id:
                return [Rule.CONTINUATION.violation("a retry needs an id of its own", "id")]
            return ()
        doubt = self._ids.doubt(Rule.CONTINUATION, "retries", "params", _STATE)
        if doubt or request.fingerprint not in self._asked:
            return doubt
        if state is None:
            reason = f"a retry must return the {_STATE} that the server gave"
        else:
            reason = f"the server gave no such {_STATE} for this request"
        return [Rule.CONTINUATION.violation(reason, "params", _STATE)]


class Pages:
    """The cursors that lists have given."""

    def __init__(self) -> None:
        self._scopes = Recent[int, str | None]()
        """By a hash of method and cursor, the scope of the page before. None if that varied."""

    def check(self, request: Request, result: JsonObject) -> Remarks:
        """Judge a page by the one before it, and keep its scope for the next."""
        key = requirements.CACHE_SCOPE
        scope = text_at(result, key)
        if scope is None:
            return ()
        page = hash((request.method, request.subject))
        before = self._scopes.get(page)
        if (cursor := text_at(result, requirements.NEXT_CURSOR)) is not None:
            following = hash((request.method, cursor))
            is_only_scope = self._scopes.get(following, scope) == scope
            self._scopes.remember(following, scope if is_only_scope else None)
        if request.subject is not None and page not in self._scopes:
            return self._scopes.doubt(Rule.CONTINUATION, "cursors", key)
        if before in (None, scope):
            return ()
        reason, detail = (
            f"all pages of a list need the same {key}",
            f"; the last had {show(before)}",
        )
        return [Rule.CONTINUATION.violation(reason, key, detail=detail)]
