"""Judges a result by its type and by the rules of its method, and records what it tells."""

from codegen.model.types import Json
from codegen.protocol import conventions, requirements
from codegen.traffic import apps, capabilities, tasks
from codegen.traffic.checks.containers import wrong_length
from codegen.traffic.checks.rulebook import MethodRules, Rulebook
from codegen.traffic.findings import Remarks, Rule, count_violations, show, under
from codegen.traffic.members import JsonObject, object_at, text_at
from codegen.traffic.pairing import Request
from codegen.traffic.session import Session


def check(result: Json, request: Request, rulebook: Rulebook, session: Session) -> Remarks:
    """Judge the result that answers a request."""
    if not isinstance(result, dict):
        return rulebook.any_result.check(result)
    rules = request.rules_in(rulebook)
    if rules is None:
        return rulebook.check_result(rulebook.any_result, result)
    shape = rulebook.result_shape(rules, result, defers=request.defers)
    if shape is None:
        return _check_unknown_tag(result, rules, rulebook, session)
    remarks = rulebook.check_result(shape, result)
    if shape is rules.results.get(conventions.COMPLETE):
        if requirements.CACHE_SCOPE in shape.keys:
            remarks = [*remarks, *session.pages.check(request, result)]
        if requirements.APPS in rulebook.extensions:
            remarks = [*remarks, *apps.check_result(request.method, result, rulebook)]
        return [*remarks, *_check_complete(result, request, rulebook, session, remarks)]
    deferred = rulebook.contract.deferred_result
    task = object_at(result, deferred.key) if deferred else result
    if identifier := text_at(task, requirements.TASK_ID):
        session.tasks.remember(identifier, request)
    if rulebook.tag_of(result) == requirements.INPUT_REQUIRED:
        session.retries.invited(request, result)
    return [*remarks, *capabilities.check_result(result, request, rulebook)]


def check_task(
    task: JsonObject, asker: Request | None, rulebook: Rulebook, session: Session
) -> Remarks:
    """Judge a task of the Tasks extension. `asker` is the request that polls or subscribes."""
    origin = session.tasks.get(text_at(task, requirements.TASK_ID) or "")
    return [
        *tasks.check_questions(task, asker, origin, rulebook),
        *_check_task_result(task, origin, rulebook, session),
    ]


def _check_task_result(
    task: JsonObject, origin: Request | None, rulebook: Rulebook, session: Session
) -> Remarks:
    """Judge the result inside a completed task of the Tasks extension, where tools run."""
    result, tags = task.get("result"), rulebook.contract.result_tags
    if task.get("status") != requirements.TASK_COMPLETED or not isinstance(result, dict):
        return ()
    rules = rulebook.methods.get(requirements.CALL_TOOL)
    if rules is None or tags is None:
        return ()
    # Servers differ on whether this inner result has a tag.
    result = {tags.key: tags.default, **result}
    if result[tags.key] != tags.default:
        reason = "a completed task holds the finished result of its tool"
        detail = f", not one of type {show(result[tags.key])}"
        return [Rule.METHOD.violation(reason, "result", tags.key, detail=detail)]
    remarks = list(rules.results[tags.default].check(result))
    if origin:
        remarks += _check_complete(result, origin, rulebook, session, remarks)
    else:
        remarks += session.tasks.doubt(Rule.TOOL_OUTPUT, "tasks")
    return under("result", remarks)


def misfit(result: Json, request: Request, rulebook: Rulebook) -> tuple[int, int]:
    """Count the keys that a request's result does not declare, and then the violations."""
    shape = rulebook.result_shape(request.rules_in(rulebook), result, defers=request.defers)
    keys = result.keys() if isinstance(result, dict) else set[str]()
    if shape is None:
        return len(keys), 1
    return len(keys - shape.keys), count_violations(shape.check(result))


def likely_method(result: Json, rulebook: Rulebook) -> MethodRules | None:
    """Guess which request of a client a result answers: the one that declares most of its keys."""
    if not isinstance(result, dict):
        return None
    telling_keys = result.keys() - rulebook.any_result.keys
    likeliest, most_keys = None, 0
    for rules in rulebook.methods.values():
        shape = rulebook.result_shape(rules, result, defers=False)
        if shape is None or rules.sender == "server":
            continue
        declared = len(telling_keys & shape.keys)
        if telling_keys & shape.required_keys and declared > most_keys:
            likeliest, most_keys = rules, declared
    return likeliest


def opening_method(result: Json) -> str | None:
    """Return the method, if a result is plainly the answer to a handshake or to a probe."""
    if isinstance(result, dict) and requirements.CAPABILITIES in result:
        if requirements.HANDSHAKE_VERSION in result:
            return requirements.HANDSHAKE
        if requirements.PROBE_VERSIONS in result:
            return requirements.PROBE
    return None


def _check_unknown_tag(
    result: JsonObject, rules: MethodRules, rulebook: Rulebook, session: Session
) -> Remarks:
    tag = str(result[conventions.RESULT_TAG])
    source = session.capabilities.possible_source(tag, rulebook)
    if source is None or tag in conventions.TAGGED_RESULTS.values():
        return rulebook.unknown_result_tag(rules, result)
    reason = f"a result of type {show(tag)} is not checked; it may belong to {show(source)}"
    return [Rule.EXTENSION.note(reason, conventions.RESULT_TAG)]


def _check_complete(
    result: JsonObject, request: Request, rulebook: Rulebook, session: Session, said: Remarks
) -> Remarks:
    """Apply the rules of particular methods. `said` is what the result's type has already found."""
    if request.method == requirements.CALL_TOOL and request.subject is not None:
        if _is_reported(said, requirements.STRUCTURED_CONTENT):
            return ()
        return session.tools.check_result(request.subject, result)
    if request.method == requirements.LIST_TOOLS:
        return session.tools.listed(result, rulebook.schema)
    if (
        request.method in requirements.TASK_METHODS
        and request.method in rulebook.extensions_of_method
    ):
        if request.method == requirements.GET_TASK:
            about_result = check_task(result, request, rulebook, session)
        else:
            about_result = _check_empty(result, request, rulebook, said)
        return [*tasks.check_served(request, rulebook), *about_result]
    if request.method in (requirements.HANDSHAKE, requirements.PROBE):
        session.capabilities.server_declares(object_at(result, requirements.CAPABILITIES), rulebook)
    elif request.method == requirements.COMPLETE:
        return _check_completion(result, said)
    elif request.method == requirements.PING:
        return _check_empty(result, request, rulebook, said)
    return ()


def _check_empty(
    result: JsonObject, request: Request, rulebook: Rulebook, said: Remarks
) -> Remarks:
    known = rulebook.any_result.keys | {remark.steps[0] for remark in said if remark.steps}
    if extra := next((key for key in result if key not in known), None):
        return [Rule.METHOD.violation(f"the result of {request.method} must be empty", extra)]
    return ()


def _check_completion(result: JsonObject, said: Remarks) -> Remarks:
    outer, inner = requirements.COMPLETION_VALUES
    values, most = object_at(result, outer).get(inner), requirements.MOST_COMPLETION_VALUES
    if not isinstance(values, list) or len(values) <= most or _is_reported(said, outer, inner):
        return ()
    return under(outer, under(inner, [wrong_length(f"at most {most} items", values)]))


def _is_reported(said: Remarks, *steps: str) -> bool:
    return any(remark.steps == steps and remark.severity == "violation" for remark in said)
