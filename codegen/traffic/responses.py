"""Judges a result or an error as the answer to its request."""

from codegen.model.types import Json
from codegen.protocol import conventions, requirements
from codegen.traffic import capabilities
from codegen.traffic.calls import reused_id
from codegen.traffic.checks.rulebook import MethodRules, Rulebook
from codegen.traffic.findings import (
    Remark,
    Remarks,
    count_violations,
    note,
    show,
    under,
    violation,
)
from codegen.traffic.members import (
    Identifier,
    JsonObject,
    identifier_at,
    object_at,
    text_at,
    with_other_type,
)
from codegen.traffic.negotiation import Negotiation
from codegen.traffic.pairing import MOST_OPEN_IDS, Request
from codegen.traffic.session import Session


class Responses:
    """Judges the responses of a log."""

    def __init__(self, negotiation: Negotiation) -> None:
        self._negotiation = negotiation
        self.expects_requests = True
        """False for a recording of the server's side alone."""

    def judge_result(
        self, message: JsonObject, line: int, session: Session
    ) -> tuple[Rulebook, list[Remark]]:
        """Judge a response that has a result. Returns the revision used, and the remarks."""
        result = message["result"]
        request, remarks = self._pair(message, session)
        request = request or self._likely_request(result, line)
        members = result if isinstance(result, dict) else {}
        if request.method == requirements.HANDSHAKE:
            version = text_at(members, requirements.HANDSHAKE_VERSION)
            request.rulebook = self._negotiation.agree(version)
        elif request.method == requirements.PROBE:
            remarks += self._probe_succeeded(request, session)
        elif request.method == requirements.TASK_RESULT and request.subject in session.tasks:
            request = session.tasks.pop(request.subject)
        rulebook = self._rulebook(request)
        remarks += rulebook.check_result_envelope(message)
        if about_result := self._check_result(result, request, rulebook, session):
            remarks += under("result", about_result)
        return rulebook, remarks

    def judge_error(self, message: JsonObject, session: Session) -> tuple[Rulebook, list[Remark]]:
        """Judge a response that has an error. Returns the revision used, and the remarks."""
        request, remarks = self._pair(message, session)
        error = object_at(message, "error")
        code = error.get("code")
        answered = request.method if request else session.last_call
        if request and request.method == requirements.HANDSHAKE:
            self._negotiation.end_handshake(then=request.rulebook)
        rulebook = self._negotiation.for_error(code, self._rulebook(request) if request else None)
        if message.get("id") is None:
            remarks += _check_missing_id(message, code, session)
            if "id" in message or remarks:
                message = {**message, "id": 0}
        remarks += rulebook.check_error_envelope(message)
        by_code = rulebook.error_codes.check(error, any_code=answered == requirements.PROBE)
        # The type of a code repeats what all errors share.
        return rulebook, list(dict.fromkeys([*remarks, *under("error", by_code)]))

    def _rulebook(self, request: Request) -> Rulebook:
        """A client may send requests before the handshake is answered, by another revision."""
        if request.names_revision:
            return request.rulebook
        return self._negotiation.agreed or request.rulebook

    def _rules(self, request: Request, rulebook: Rulebook) -> MethodRules | None:
        return rulebook.methods.get(request.rules.method.name) if request.rules else None

    def _pair(self, message: JsonObject, session: Session) -> tuple[Request | None, list[Remark]]:
        identifier = identifier_at(message, "id")
        if identifier is None:
            return None, []

        def misfit(request: Request) -> tuple[int, int]:
            return self._misfit(message["result"], request)

        measure = misfit if "result" in message else None
        if request := session.requests.take(identifier, measure):
            other = request.same_id_as
            return request, [reused_id(other)] if other and other.is_answered else []
        if request := session.requests.take(with_other_type(identifier), measure):
            detail = f": {show(identifier)} for {show(with_other_type(identifier))}"
            return request, [violation("the id has changed its type", "id", detail=detail)]
        return None, self._unpaired(identifier, message, session)

    def _unpaired(
        self, identifier: Identifier, message: JsonObject, session: Session
    ) -> list[Remark]:
        if session.requests.has_dropped:
            reason = f"more than {MOST_OPEN_IDS:,} requests were open, so the oldest are not paired"
            return [note(reason, "id")]
        if not self.expects_requests:
            return []
        return [violation("no open request has this id", "id", detail=f": {show(identifier)}")]

    def _misfit(self, result: Json, request: Request) -> tuple[int, int]:
        """Count the keys that a request's result does not declare, and then the violations."""
        rulebook = self._rulebook(request)
        shape = rulebook.result_shape(self._rules(request, rulebook), result, defers=request.defers)
        keys = result.keys() if isinstance(result, dict) else set[str]()
        if shape is None:
            return len(keys), 1
        return len(keys - shape.keys), count_violations(shape.check(result))

    def _likely_request(self, result: Json, line: int) -> Request:
        """Make up the request whose result declares most of the keys, if one stands out."""
        if is_handshake_result(result) and not self.expects_requests:
            rulebook = self._negotiation.offer(None)
            rules = rulebook.methods.get(requirements.HANDSHAKE)
            return Request(line, requirements.HANDSHAKE, rulebook, rules)
        rulebook = self._negotiation.for_lone_result(result)
        own_keys = result.keys() - rulebook.any_result.keys if isinstance(result, dict) else set()
        best, most_keys = None, 0
        for rules in rulebook.methods.values() if not self.expects_requests else ():
            shape = rulebook.result_shape(rules, result, defers=False)
            if shape and not rules.method.embedded and rules.method.senders != ("server",):
                if own_keys & shape.required_keys and len(own_keys & shape.keys) > most_keys:
                    best, most_keys = rules, len(own_keys & shape.keys)
        return Request(
            line, best.method.name if best else None, rulebook, best, names_revision=True
        )

    def _probe_succeeded(self, request: Request, session: Session) -> Remarks:
        session.tools.forget()
        self._negotiation.end_handshake(then=request.rulebook)
        source = self._negotiation.in_force
        if source and source is not request.rulebook:
            return [violation(f"{source.unknown_method(requirements.PROBE)}, so it has no result")]
        return ()

    def _check_result(
        self, result: Json, request: Request, rulebook: Rulebook, session: Session
    ) -> Remarks:
        rules = self._rules(request, rulebook)
        shape = rulebook.result_shape(rules, result, defers=request.defers)
        if not isinstance(result, dict):
            return rulebook.any_result.check(result)
        if shape is None:
            return _check_unknown_tag(result, rules, rulebook, session)
        remarks = rulebook.check_result(shape, result)
        if rules is None:
            return remarks
        if shape is rules.results.get(conventions.COMPLETE):
            return [*remarks, *_check_complete(result, request, rulebook, session, remarks)]
        task = object_at(result, conventions.DEFERRED_RESULT[0])
        if identifier := text_at(task, requirements.TASK_ID):
            session.began_task(identifier, request)
        return [*remarks, *capabilities.check_input_requests(result, request.client_capabilities)]


def is_handshake_result(result: Json) -> bool:
    """Tell whether a result looks like the answer to a handshake."""
    keys = (requirements.HANDSHAKE_VERSION, requirements.CAPABILITIES)
    return isinstance(result, dict) and all(key in result for key in keys)


def _check_unknown_tag(
    result: JsonObject, rules: MethodRules | None, rulebook: Rulebook, session: Session
) -> Remarks:
    tag = str(result[conventions.RESULT_TAG])
    source = session.capabilities.possible_source(tag, rulebook)
    if rules and (source is None or tag in conventions.TAGGED_RESULTS.values()):
        return rulebook.unknown_result_tag(rules, result)
    reason = f"a result of type {show(tag)} is not checked; it may belong to {show(source)}"
    return [note(reason, conventions.RESULT_TAG)]


def _check_complete(
    result: JsonObject, request: Request, rulebook: Rulebook, session: Session, said: Remarks
) -> Remarks:
    """Apply the rules of particular methods. `said` is what the result's type has already found."""
    if request.method == requirements.CALL_TOOL and request.subject is not None:
        is_reported = any(
            remark.steps == (requirements.STRUCTURED_CONTENT,) and remark.severity == "violation"
            for remark in said
        )
        return () if is_reported else session.tools.check_result(request.subject, result)
    if request.method == requirements.LIST_TOOLS:
        return session.tools.listed(result, rulebook.schema)
    if request.method in (requirements.HANDSHAKE, requirements.PROBE):
        session.capabilities.server_declares(object_at(result, requirements.CAPABILITIES))
    elif request.method == requirements.PING:
        known = rulebook.any_result.keys | {remark.steps[0] for remark in said if remark.steps}
        if extra := next((key for key in result if key not in known), None):
            return [violation(f"the result of {requirements.PING} must be empty", extra)]
    return ()


def _check_missing_id(message: JsonObject, code: Json, session: Session) -> Remarks:
    """Judge an error whose id is absent or null. The schema judges what this leaves."""
    could_not_read_id = code in requirements.CODES_WITHOUT_ID
    if not could_not_read_id and not session.last_call_had_id:
        return [violation("this answers a notification, which must get no response", "id")]
    if "id" not in message:
        return ()
    if could_not_read_id or session.last_call == requirements.PROBE:
        return [note("JSON-RPC allows a null id here, but MCP's schema does not", "id")]
    return [violation("expected the id of the request, found null", "id")]
