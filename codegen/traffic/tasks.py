"""Judges who is served the methods of the Tasks extension, and what a task holds."""

from codegen.protocol import requirements
from codegen.traffic import capabilities
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.findings import Remarks, Rule
from codegen.traffic.members import JsonObject
from codegen.traffic.pairing import Request


def check_served(request: Request, rulebook: Rulebook) -> Remarks:
    """Remark on a server that serves tasks to a request which does not declare the extension."""
    declared = request.client_capabilities
    providers = rulebook.extensions_of_method.get(requirements.GET_TASK, {requirements.TASKS})
    if declared is None or not declared.isdisjoint(providers):
        return ()
    reason = (
        f"the request did not declare {min(providers)}, "
        f"so it must be refused with {requirements.MISSING_CAPABILITY}"
    )
    return [Rule.CAPABILITY.violation(reason)]


def check_questions(
    task: JsonObject, asker: Request | None, origin: Request | None, rulebook: Rulebook
) -> Remarks:
    """Judge the requests inside a task.

    A capability counts if the request that asks for the task declares it, or the one that began it.
    """
    declarations = [each.client_capabilities for each in (asker, origin) if each]
    known = [each for each in declarations if each is not None]
    declared = frozenset[str]().union(*known) if known else None
    return capabilities.check_input_requests(task, declared, rulebook)
