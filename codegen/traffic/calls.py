"""Judges a request or a notification, and records what later messages depend on."""

from codegen.protocol import conventions, requirements
from codegen.traffic import capabilities
from codegen.traffic.checks.rulebook import MethodRules, Rulebook
from codegen.traffic.findings import Remark, note, show, under, violation
from codegen.traffic.members import JsonObject, identifier_at, object_at, text_at
from codegen.traffic.negotiation import Negotiation
from codegen.traffic.pairing import Request
from codegen.traffic.session import Session

_SUBJECT_KEYS = {requirements.CALL_TOOL: "name", requirements.TASK_RESULT: requirements.TASK_ID}


def judge_request(
    message: JsonObject, line: int, session: Session, negotiation: Negotiation
) -> tuple[Rulebook, list[Remark]]:
    """Judge a call that has an id, and open it. Returns the revision used, and the remarks."""
    method, params = text_at(message, "method"), object_at(message, "params")
    meta = object_at(params, requirements.META)
    named = text_at(meta, requirements.VERSION_KEY)
    declared = session.capabilities.of_handshake
    if method == requirements.HANDSHAKE:
        rulebook = negotiation.offer(text_at(params, requirements.HANDSHAKE_VERSION))
        offered = object_at(params, requirements.CAPABILITIES)
        session.capabilities.of_handshake = session.capabilities.client_declares(offered, rulebook)
    else:
        rulebook = negotiation.for_request(method, named)
        if requirements.CAPABILITIES_KEY in meta:
            offered = object_at(meta, requirements.CAPABILITIES_KEY)
            declared = session.capabilities.client_declares(offered, rulebook)
    rules, remarks = _judge_call(message, method, rulebook, session)
    remarks += capabilities.check_asked(method, declared)

    identifier = identifier_at(message, "id")
    if identifier is None:
        return rulebook, remarks
    subject_key = _SUBJECT_KEYS.get(method or "")
    request = Request(
        line,
        method if rules or method == requirements.HANDSHAKE else None,
        rulebook,
        rules if rules and not rules.method.embedded else None,
        names_revision=named is not None or method == requirements.PROBE,
        defers=conventions.DEFERRED_RESULT[0] in params,
        subject=text_at(params, subject_key) if subject_key else None,
        client_capabilities=declared,
    )
    earlier = session.requests.add(identifier, request)
    # Without a handshake, nothing says where a session ends, so the id may be a new session's.
    if earlier and negotiation.agreed and not (request.names_revision or earlier.names_revision):
        remarks.append(reused_id(earlier))
        request.same_id_as = earlier.same_id_as = None
    if (token := identifier_at(meta, requirements.PROGRESS_TOKEN)) is not None:
        session.progress.opened(token, request)
    if request.method == requirements.LISTEN:
        session.subscriptions.opened(identifier, request, params)
    return rulebook, remarks


def reused_id(other: Request) -> Remark:
    """Report that one side had two requests open under one id."""
    detail = f"; the other is on line {other.line}"
    return violation("two requests of one side are open with this id", "id", detail=detail)


def judge_notification(
    message: JsonObject, session: Session, negotiation: Negotiation
) -> tuple[Rulebook, list[Remark]]:
    """Judge a call that has no id. Returns the revision used, and the remarks."""
    method, params = text_at(message, "method"), object_at(message, "params")
    rulebook = negotiation.for_notification(method)
    rules, remarks = _judge_call(message, method, rulebook, session)
    if rules is None or method is None:
        return rulebook, remarks
    if method == requirements.PROGRESS:
        is_waiting = len(session.requests) > 0 and not session.requests.has_dropped
        remarks += under("params", session.progress.check(params, has_open_requests=is_waiting))
    elif method == requirements.CANCELLED:
        identifier = identifier_at(params, requirements.CANCELLED_ID)
        for request in session.requests.with_id(identifier) if identifier is not None else ():
            request.is_cancelled = True
    elif requirements.LISTEN in rulebook.methods:
        remarks += under("params", session.subscriptions.check(method, params))
    if method == requirements.TOOLS_CHANGED:
        session.tools.forget()
    return rulebook, remarks


def _judge_call(
    message: JsonObject, method: str | None, rulebook: Rulebook, session: Session
) -> tuple[MethodRules | None, list[Remark]]:
    session.last_call, session.last_call_had_id = method, "id" in message
    rules = rulebook.methods.get(method) if method is not None else None
    remarks = list(rulebook.check_call(message, rules))
    if rules is None and method is not None:
        source = session.capabilities.possible_source(method, rulebook)
        if source and not rulebook.is_of_another_release(method):
            reason = f"{show(method)} is not checked; it may belong to {show(source)}"
            remarks.append(note(reason, "method"))
        else:
            remarks.append(violation(rulebook.unknown_method(method), "method"))
    return rules, remarks
