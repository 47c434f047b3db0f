"""Finds the request that a response answers, and judges the response as its answer."""

from dataclasses import replace

from codegen.model.types import Json
from codegen.protocol import requirements
from codegen.runtime.errors import METHOD_NOT_FOUND
from codegen.traffic import pairing, results
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.findings import Remark, Remarks, Rule, show, under
from codegen.traffic.members import (
    Identifier,
    JsonObject,
    identifier_at,
    object_at,
    text_at,
    with_other_type,
)
from codegen.traffic.negotiation import Negotiation
from codegen.traffic.pairing import Request
from codegen.traffic.session import Session


def judge_result(
    message: JsonObject, line: int, session: Session, negotiation: Negotiation
) -> tuple[Rulebook, list[Remark]]:
    """Judge a response that has a result. Returns the revision used, and the remarks."""
    result = message["result"]
    request, remarks = _pair(message, session, negotiation)
    request = request or _imagine_request(result, line, session, negotiation)
    if request.method == requirements.HANDSHAKE:
        negotiation.agree(text_at(object_at(message, "result"), requirements.HANDSHAKE_VERSION))
    elif request.method == requirements.PROBE:
        remarks += _probe_succeeded(request, session, negotiation)
    elif request.method == requirements.TASK_RESULT:
        if began := session.tasks.get(request.subject or ""):
            request = replace(began, defers=False)
        else:
            remarks += session.tasks.doubt(Rule.SCHEMA, "tasks", "result")
    rulebook = negotiation.for_answer(request)
    if not session.is_server_stateless and request.names_revision and isinstance(result, dict):
        session.is_server_stateless = rulebook.tag_of(result) is not None
    remarks += rulebook.check_result_envelope(message)
    remarks += under("result", results.check(result, request, rulebook, session))
    return rulebook, remarks


def judge_error(
    message: JsonObject, session: Session, negotiation: Negotiation
) -> tuple[Rulebook, list[Remark]]:
    """Judge a response that has an error. Returns the revision used, and the remarks."""
    request, remarks = _pair(message, session, negotiation)
    error = object_at(message, "error")
    answered = request.method if request else session.last_call
    if request and answered == requirements.HANDSHAKE:
        negotiation.end_handshake(then=request.rulebook)
    rulebook = negotiation.for_error(error.get("code"), request)
    if message.get("id") is None:
        if about_id := _check_missing_id(message, error.get("code"), session):
            remarks += about_id
            # The id has been judged, so the schema gets one that it has nothing to say about.
            message = {**message, "id": 0}
    if request and error.get("code") == METHOD_NOT_FOUND:
        remarks += _check_unknown_method(request, session, negotiation)
    remarks += rulebook.check_error_envelope(message)
    by_code = rulebook.error_codes.check(error, any_code=answered == requirements.PROBE)
    if request and request.names_revision:
        # A client may open with any request, and shake hands when an older server refuses it.
        by_code = [
            each._replace(spares_older_server=each.rule is Rule.ERROR_CODE) for each in by_code
        ]
    # The type of a code repeats what all errors share.
    return rulebook, list(dict.fromkeys([*remarks, *under("error", by_code)]))


def _check_unknown_method(request: Request, session: Session, negotiation: Negotiation) -> Remarks:
    """Judge an error that denies a method which no peer may lack."""
    if request.id is None or session.requests.with_id(request.id):
        # Another request has the id too, and the error may be for that.
        return ()
    if request.method == requirements.PING and negotiation.is_settled:
        reason = f"every peer must answer {requirements.PING} with an empty result"
        return [Rule.METHOD.violation(reason, "error", "code")]
    if request.method == requirements.PROBE and session.is_server_stateless:
        reason = f"a server that speaks {request.rulebook.name} must answer {requirements.PROBE}"
        return [Rule.METHOD.violation(reason, "error", "code")]
    return ()


def _pair(
    message: JsonObject, session: Session, negotiation: Negotiation
) -> tuple[Request | None, list[Remark]]:
    identifier = identifier_at(message, "id")
    if identifier is None:
        return None, []

    def misfit(request: Request) -> tuple[int, int]:
        return results.misfit(message["result"], request, negotiation.for_answer(request))

    measure = misfit if "result" in message else None
    if request := session.requests.take(identifier, measure):
        other = request.same_id_as
        return request, [pairing.reused_id(other)] if other and other.is_answered else []
    if request := session.requests.take(with_other_type(identifier), measure):
        detail = f": {show(identifier)} for {show(with_other_type(identifier))}"
        return request, [
            Rule.JSON_RPC.violation("the id has changed its type", "id", detail=detail)
        ]
    return None, _check_unpaired(identifier, session)


def _check_unpaired(identifier: Identifier, session: Session) -> list[Remark]:
    if session.requests.has_dropped:
        reason = f"more than {pairing.MOST_OPEN_IDS:,} requests were open"
        return [Rule.JSON_RPC.unchecked(reason, "id")]
    if session.sides == "server":
        return []
    if session.unread_requests:
        session.unread_requests -= 1
        return []
    detail = f": {show(identifier)}"
    if session.sides == "unknown":
        detail += "; does the log hold both directions?"
    return [Rule.JSON_RPC.violation("no open request has this id", "id", detail=detail)]


def _imagine_request(
    result: Json, line: int, session: Session, negotiation: Negotiation
) -> Request:
    """Stand in for a request that is not in the log. Only a one-sided log gets a guess."""
    if session.sides != "server":
        return Request(line, None, negotiation.for_lone_result(result), None, names_revision=True)
    method = results.opening_method(result)
    if method == requirements.HANDSHAKE:
        rulebook = negotiation.offer(None)
        return Request(line, method, rulebook, rulebook.methods.get(method))
    rulebook = (
        negotiation.for_request(method, {}) if method else negotiation.for_lone_result(result)
    )
    rules = results.likely_method(result, rulebook)
    method = rules.method.name if rules else None
    return Request(line, method, rulebook, rules, names_revision=True)


def _probe_succeeded(request: Request, session: Session, negotiation: Negotiation) -> Remarks:
    session.tools.forget()
    negotiation.end_handshake(then=request.rulebook)
    source = negotiation.in_force
    if source and source is not request.rulebook:
        return [
            Rule.REVISION.violation(
                f"{source.unknown_method(requirements.PROBE)}, so it has no result"
            )
        ]
    return ()


def _check_missing_id(message: JsonObject, code: Json, session: Session) -> Remarks:
    """Judge an error whose id is absent or null. The schema judges what this leaves."""
    could_not_read_id = code in requirements.CODES_WITHOUT_ID
    if not could_not_read_id and not session.last_call_had_id:
        if "id" not in message:
            return [Rule.JSON_RPC.note("only over HTTP may an error refuse a notification", "id")]
        return [
            Rule.JSON_RPC.violation("this answers a notification, which must get no response", "id")
        ]
    if "id" not in message:
        return ()
    if could_not_read_id or session.last_call == requirements.PROBE:
        return [
            Rule.JSON_RPC.note("JSON-RPC allows a null id here, but MCP's schema does not", "id")
        ]
    return [Rule.JSON_RPC.violation("expected the id of the request, found null", "id")]
