"""Judges the messages of a log in order."""

from codegen.model.types import Json
from codegen.protocol import requirements
from codegen.traffic import calls, responses, results
from codegen.traffic.checks import prose
from codegen.traffic.checks.catalogue import Catalogue
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.findings import Finding, Remark, Rule, show, under
from codegen.traffic.members import JsonObject, identifier_at
from codegen.traffic.negotiation import Negotiation
from codegen.traffic.reading.entries import Entry
from codegen.traffic.session import Session

_ROLES = ("method", "result", "error")
_ENVELOPE_KEYS = frozenset(("jsonrpc", "id", "params", *_ROLES))
_MOST_HELD_BACK = 10

_Judged = tuple[Rulebook | None, list[Remark]]


class Conversation:
    """A log that is being read."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.messages = 0
        self.error_responses = 0
        self._negotiation = Negotiation(catalogue)
        self._session = Session()

    def judge(self, entry: Entry) -> list[Finding]:
        """Return the findings of the next entry, and any earlier ones that it has made certain."""
        if entry.fault:
            self.messages += 1
            if entry.is_broken_request:
                self._session.unread_requests += 1
            rulebook, remarks = self._negotiation.in_force, [entry.fault]
        elif isinstance(entry.value, list):
            rulebook, remarks = self._judge_batch(entry.value, entry)
        else:
            rulebook, remarks = self._judge_message(entry.value, entry)
        if not remarks and not self._session.held_back:
            return []
        if entry.position is not None:
            remarks = under(entry.position, remarks)
        revision = rulebook.name if rulebook else None
        findings = [Finding(entry.line, revision, remark) for remark in remarks]
        session = self._session
        session.held_back += [each for each in findings if each.remark.spares_older_server]
        is_decided = session.is_server_stateless or len(session.held_back) > _MOST_HELD_BACK
        released = self.finish() if is_decided else []
        return released + [each for each in findings if not each.remark.spares_older_server]

    def finish(self) -> list[Finding]:
        """Return the findings that waited for a handshake, which has not come."""
        findings, self._session.held_back = self._session.held_back, []
        return findings

    def _judge_batch(self, items: list[Json], entry: Entry) -> _Judged:
        if not items:
            self.messages += 1
            return self._negotiation.in_force, [Rule.JSON_RPC.violation("a batch cannot be empty")]
        about_items: list[Remark] = []
        for index, item in enumerate(items):
            rulebook, remarks = self._judge_message(item, entry)
            method = item.get("method") if isinstance(item, dict) else None
            if rulebook and method in rulebook.contract.never_batched:
                remarks.append(Rule.JSON_RPC.violation(f"{method} cannot be in a batch", "method"))
            about_items += under(index, remarks)
        rulebook = self._negotiation.for_batch()
        remarks = list(self._negotiation.take_remarks())
        if not rulebook.contract.batches:
            remarks.append(Rule.JSON_RPC.violation(f"{rulebook.name} has no batches"))
        elif len({"method" in item for item in items if isinstance(item, dict)}) > 1:
            remarks.append(
                Rule.JSON_RPC.violation("a batch holds either calls or responses, not both")
            )
        return rulebook, remarks + about_items

    def _judge_message(self, message: Json, entry: Entry) -> _Judged:
        self.messages += 1
        if not isinstance(message, dict):
            remark = Rule.JSON_RPC.violation(
                "a message is a JSON object", detail=f", not {show(message)}"
            )
            return self._negotiation.in_force, [remark]
        if entry.is_event and self._session.parties == "unknown":
            self._session.parties = "core"
        if "method" in message:
            rulebook, remarks = self._judge_call(message, entry.line)
        elif "result" in message or "error" in message:
            rulebook, remarks = self._judge_response(message, entry)
        else:
            return self._negotiation.in_force, [
                Rule.JSON_RPC.violation("a message needs method, result or error")
            ]
        if prose.is_fraction(message.get("id")):
            remarks += under("id", prose.check_identifier(message["id"]))
        if not message.keys() <= _ENVELOPE_KEYS:
            unknown = next(key for key in message if key not in _ENVELOPE_KEYS)
            remarks.append(
                Rule.JSON_RPC.note("JSON-RPC has no such key, and some peers refuse it", unknown)
            )
        if self._negotiation.remarks:
            remarks = [*self._negotiation.take_remarks(), *remarks]
        return rulebook, remarks

    def _judge_call(self, message: JsonObject, line: int) -> tuple[Rulebook, list[Remark]]:
        if "id" not in message:
            rulebook, remarks = calls.judge_notification(message, self._session, self._negotiation)
        else:
            if message["method"] == requirements.HANDSHAKE:
                self._session = self._session.following()
            rulebook, remarks = calls.judge_request(message, line, self._session, self._negotiation)
        for key in ("result", "error"):
            if key in message:
                remarks.append(
                    Rule.JSON_RPC.violation(f"a message with a method has no {key}", key)
                )
        return rulebook, remarks

    def _judge_response(self, message: JsonObject, entry: Entry) -> tuple[Rulebook, list[Remark]]:
        remarks = self._notice_one_side(message, entry)
        if "result" in message and "error" in message:
            unused = "result" if message["error"] is not None else "error"
            remarks.append(
                Rule.JSON_RPC.violation("a response has a result or an error, not both", unused)
            )
            message = {key: held for key, held in message.items() if key != unused}
        session, negotiation = self._session, self._negotiation
        if "result" in message:
            rulebook, more = responses.judge_result(message, entry.line, session, negotiation)
        else:
            self.error_responses += 1
            rulebook, more = responses.judge_error(message, session, negotiation)
        return rulebook, remarks + more

    def _notice_one_side(self, response: JsonObject, entry: Entry) -> list[Remark]:
        """Recognise a recording of the server alone, whose responses have no requests."""
        if self._session.sides == "both":
            return []
        identifier = identifier_at(response, "id")
        for request in self._session.requests.with_id(identifier) if identifier is not None else ():
            if request.rules and request.method not in request.rulebook.contract.methods:
                # The result of an extension's request may have the keys of a handshake's.
                return []
        opens_session = results.opening_method(response.get("result")) is not None
        if opens_session:
            self._session = self._session.following()
        if self._session.sides == "unknown" and (entry.is_event or opens_session):
            self._session.sides = "server"
            return [
                Rule.JSON_RPC.note("the log has no requests, so each result is judged by its keys")
            ]
        return []
