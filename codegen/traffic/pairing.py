"""Keeps the requests that wait for an answer, and finds the one that a response belongs to."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from codegen.traffic.checks.rulebook import MethodRules, Rulebook
from codegen.traffic.findings import Remark, Rule
from codegen.traffic.members import Identifier

MOST_OPEN_IDS = 50_000
# Each side numbers its own requests, and an earlier session may have left the id open too.
_MOST_WITH_ONE_ID = 3


@dataclass(slots=True, eq=False)
class Request:
    """What is needed of a request to judge its answer."""

    line: int
    method: str | None
    rulebook: Rulebook
    rules: MethodRules | None
    id: Identifier | None = None
    names_revision: bool = False
    """Whether it carries its own revision, and so does not depend on a handshake."""
    defers: bool = False
    """Whether it asks to be run as a task."""
    subject: str | None = None
    """The tool that it calls, the task whose result it asks for, or the cursor of its page."""
    fingerprint: int | None = None
    """What it shares with its retries, if its method has those."""
    client_capabilities: frozenset[str] | None = None
    is_cancelled: bool = False
    is_answered: bool = False
    same_id_as: "Request | None" = None
    """A request of the same sender that was open under the same id."""
    alternative: "Request | None" = None
    """A request that an error was taken to answer, though it may have answered this one."""

    @property
    def sender(self) -> str | None:
        """The side that sent it, if its method says."""
        return self.rules.sender if self.rules else None

    def rules_in(self, rulebook: Rulebook) -> MethodRules | None:
        """Return its method's rules in the revision that judges the answer."""
        return rulebook.methods.get(self.rules.method.name) if self.rules else None


class OpenRequests:
    """The requests of one session that have no answer yet, by id."""

    def __init__(self) -> None:
        self._by_id: OrderedDict[Identifier, list[Request]] = OrderedDict()
        self.has_dropped = False
        """Whether the oldest requests were forgotten, because too many were open."""

    def __iter__(self) -> Iterator[tuple[Identifier, Request]]:
        for identifier, waiting in self._by_id.items():
            for request in waiting:
                yield identifier, request

    def __len__(self) -> int:
        return len(self._by_id)

    def with_id(self, identifier: Identifier) -> list[Request]:
        """Return the open requests that have an id, oldest first."""
        return self._by_id.get(identifier, [])

    def add(self, identifier: Identifier, request: Request) -> Request | None:
        """Open a request. Returns the one that its sender already has open under the id."""
        waiting = self._by_id.get(identifier)
        if waiting is None:
            self._by_id[identifier] = [request]
            if len(self._by_id) > MOST_OPEN_IDS:
                self._by_id.popitem(last=False)
                self.has_dropped = True
            return None
        earlier = next((each for each in reversed(waiting) if clash(each, request)), None)
        waiting.append(request)
        if len(waiting) > _MOST_WITH_ONE_ID:
            waiting.pop(0).same_id_as = None
        if earlier:
            earlier.same_id_as, request.same_id_as = request, earlier
        return earlier

    def take(
        self, identifier: Identifier, misfit: Callable[[Request], tuple[int, int]] | None
    ) -> Request | None:
        """Close the request that a response answers.

        Of several, a result answers the one with the least `misfit`, and an error the newest.
        """
        waiting = self._by_id.get(identifier)
        if waiting is None:
            return None
        if len(waiting) == 1:
            request = waiting.pop()
        elif misfit is None:
            request = waiting.pop()
            waiting[-1].alternative, request.alternative = request, None
        else:
            request = min(reversed(waiting), key=misfit)
            waiting.remove(request)
        if not waiting:
            del self._by_id[identifier]
        request.is_answered = True
        if request.alternative and misfit:
            return min(request, request.alternative, key=misfit)
        return request


def reused_id(other: Request) -> Remark:
    """Report that one side had two requests open under one id."""
    detail = f"; the other is on line {other.line}"
    return Rule.JSON_RPC.violation(
        "two requests of one side are open with this id", "id", detail=detail
    )


def clash(earlier: Request, later: Request) -> bool:
    """Tell whether one side sent both requests, and has not cancelled the earlier."""
    same_sender = earlier.sender is not None and earlier.sender == later.sender
    return same_sender and not earlier.is_cancelled
