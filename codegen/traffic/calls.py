"""Judges a request or a notification, and records what later messages depend on."""

from codegen.protocol import conventions, prose_rules, requirements
from codegen.traffic import apps, capabilities, continuations, results
from codegen.traffic.checks.rulebook import MethodRules, Rulebook
from codegen.traffic.findings import Remark, Remarks, Rule, either, show, under
from codegen.traffic.members import Identifier, JsonObject, identifier_at, object_at, text_at
from codegen.traffic.negotiation import Negotiation
from codegen.traffic.pairing import Request, reused_id
from codegen.traffic.session import Session

_SUBJECT_KEYS = {requirements.CALL_TOOL: "name", requirements.TASK_RESULT: requirements.TASK_ID}


def judge_request(
    message: JsonObject, line: int, session: Session, negotiation: Negotiation
) -> tuple[Rulebook, list[Remark]]:
    """Judge a call that has an id, and open it. Returns the revision used, and the remarks."""
    method, params = text_at(message, "method"), object_at(message, "params")
    meta = object_at(params, conventions.META_KEY)
    if method == requirements.HANDSHAKE:
        rulebook = negotiation.offer(text_at(params, requirements.HANDSHAKE_VERSION))
    else:
        rulebook = negotiation.for_request(method, meta)
    declared = session.capabilities.of_request(method, params, rulebook)
    rules, remarks = _judge_call(message, method, rulebook, session)
    remarks += capabilities.check_asked(message, declared, rulebook)
    if declared and requirements.APPS in declared:
        remarks += apps.check_declaration(method, params)
    if rules is None or "server" not in rules.method.senders:
        session.sides = "both"

    deferred, subscriptions = rulebook.contract.deferred_result, rulebook.contract.subscriptions
    identifier = identifier_at(message, "id")
    request = Request(
        line,
        method if rules or method == requirements.HANDSHAKE else None,
        rulebook,
        rules if rules and not rules.method.embedded else None,
        identifier,
        names_revision=_names_revision(method, meta),
        defers=deferred is not None and deferred.key in params,
        subject=text_at(params, _SUBJECT_KEYS.get(method or "", requirements.CURSOR)),
        client_capabilities=declared,
    )
    if session.parties == "unknown" and request.names_revision:
        session.parties = "core"
    if rules and requirements.INPUT_REQUIRED in rules.results:
        request.fingerprint = continuations.fingerprint(method, params)
        remarks += session.retries.check(request, params)
    if identifier is not None:
        remarks += _open(identifier, request, session, has_handshake=negotiation.agreed is not None)
        if subscriptions and method == subscriptions.listen:
            session.subscriptions.opened(
                identifier, request, object_at(params, subscriptions.filter)
            )
    if (token := identifier_at(meta, requirements.PROGRESS_TOKEN)) is not None:
        about_token = session.progress.opened(token, request)
        # A host's log has the requests of its views too, and each chooses its own tokens.
        if about_token and session.parties != "others":
            remarks += under("params", under(conventions.META_KEY, about_token))
    if requirements.LOG_LEVEL_KEY in meta:
        session.log_levels.opened(request)
    return rulebook, remarks


def _names_revision(method: str | None, meta: JsonObject) -> bool:
    if method == requirements.HANDSHAKE:
        return False
    return method == requirements.PROBE or conventions.VERSION_KEY in meta


def _open(
    identifier: Identifier, request: Request, session: Session, *, has_handshake: bool
) -> Remarks:
    earlier = session.requests.add(identifier, request)
    if earlier is None or not has_handshake or request.names_revision or earlier.names_revision:
        # Only a handshake shows where a session starts. Without one, a reused id may be a new
        # session's, so it is a fault only once both requests have been answered.
        return ()
    request.same_id_as = earlier.same_id_as = None
    return [reused_id(earlier)]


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
        about_params = session.progress.check(
            params, rulebook.contract.subscriptions, has_open_requests=session.is_waiting
        )
        remarks += under("params", about_params)
    elif method == requirements.LOG_MESSAGE:
        remarks += _check_log_message(params, session, rulebook)
    elif method == requirements.CANCELLED:
        remarks += under("params", _cancel(params, session))
    elif subscriptions := rulebook.contract.subscriptions:
        may_be_older = negotiation.agreed not in (None, rulebook)
        about_params = session.subscriptions.check(
            method, params, subscriptions, may_be_older=may_be_older
        )
        remarks += under("params", about_params)
    if method == requirements.TOOLS_CHANGED:
        session.tools.changed()
    elif method == requirements.TASK_CHANGED:
        streams = rulebook.contract.subscriptions
        asker = session.subscriptions.request_of(params, streams) if streams else None
        remarks += under("params", results.check_task(params, asker, rulebook, session))
    return rulebook, remarks


def _cancel(params: JsonObject, session: Session) -> Remarks:
    key = requirements.CANCELLED_ID
    identifier = identifier_at(params, key)
    requests = session.requests.with_id(identifier) if identifier is not None else []
    for request in requests:
        request.is_cancelled = True
    if {request.method for request in requests} == {requirements.HANDSHAKE}:
        return [Rule.METHOD.violation(f"{requirements.HANDSHAKE} cannot be cancelled", key)]
    return ()


def _check_log_message(params: JsonObject, session: Session, rulebook: Rulebook) -> Remarks:
    if session.parties == "others":
        # A view logs to its host, and needs no permission.
        return ()
    subscriptions = rulebook.contract.subscriptions
    if subscriptions and subscriptions.id_key in object_at(params, conventions.META_KEY):
        place = ("params", conventions.META_KEY, subscriptions.id_key)
        return [Rule.SUBSCRIPTION.violation("a server must not log on a subscription", *place)]
    is_unasked = session.is_waiting and not session.log_levels.may_be_open
    if is_unasked and prose_rules.LOGS_ON_REQUEST.applies_to(rulebook.schema):
        reason = f"no open request gave {requirements.LOG_LEVEL_KEY}, so a server must not log"
        return [Rule.METHOD.violation(reason)]
    if session.capabilities.server_lacks_logging:
        reason = f"the server has not declared the capability {requirements.LOGGING_CAPABILITY}"
        return [Rule.CAPABILITY.note(reason, "method")]
    return ()


def _check_parties(message: JsonObject, rules: MethodRules, session: Session) -> Remarks:
    """Judge a call that neither a client nor a server sends. A handshake shows other parties."""
    is_handshake = requirements.HANDSHAKE_VERSION in object_at(message, "params")
    if is_handshake or rules.method.name.startswith(requirements.SANDBOX_METHODS):
        session.parties = "others"
    if session.parties != "core":
        return ()
    senders = either(rules.method.senders)
    reason = f"only the {senders} sends {rules.method.name}, and never a client or a server"
    return [Rule.EXTENSION.violation(reason, "method")]


def _judge_call(
    message: JsonObject, method: str | None, rulebook: Rulebook, session: Session
) -> tuple[MethodRules | None, list[Remark]]:
    session.last_call, session.last_call_had_id = method, "id" in message
    rules = rulebook.methods.get(method) if method is not None else None
    remarks = list(rulebook.check_call(message, rules))
    if rules and rules.method.is_between_others:
        remarks += _check_parties(message, rules, session)
    if rules is None and method is not None:
        source = session.capabilities.possible_source(method, rulebook)
        if source and not rulebook.is_of_another_release(method):
            reason = f"{show(method)} is not checked; it may belong to {show(source)}"
            remarks.append(Rule.EXTENSION.note(reason, "method"))
        else:
            remarks.append(Rule.SCHEMA.violation(rulebook.unknown_method(method), "method"))
    return rules, remarks
