"""Tools for the scenarios of the Tasks extension."""

from tiny_sdk import Context, Job, ProtocolError, TaskStore
from tiny_sdk.tasks import require_tasks
from tiny_sdk.wire import unified as mcp

from ..questions import ask, form
from .dialogues import NAME_FORM
from .registry import Outcome, string_argument, text_result, tool

TASKS = TaskStore()
CONFIRMATION = form("Shall I go on?", {"confirm": mcp.BooleanSchema()})


def _ask_in_a_task(questions: mcp.InputRequests, context: Context) -> Outcome:
    def work(job: Job) -> mcp.CallToolResult:
        answers = job.ask(questions).values()
        return text_result("\n".join(answer.model_dump_json() for answer in answers))

    return TASKS.run(work, context)


@tool("greet", "name")
def greet(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Answer at once, whatever the client supports."""
    return f"Hello, {string_argument(params, 'name')}!"


@tool("slow_compute")
def wait(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Wait for as long as the argument `seconds` says."""
    seconds = (params.arguments or {}).get("seconds", 0)
    if not isinstance(seconds, int | float):
        raise ProtocolError(mcp.INVALID_PARAMS, "The argument seconds must be a number")

    def work(job: Job) -> mcp.CallToolResult:
        job.sleep(seconds)
        return text_result("The tea has steeped.")

    return TASKS.run(work, context)


@tool("failing_job")
def report_a_failure(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Run only as a task, and end with a result that reports an error."""
    require_tasks(context)
    return TASKS.run(lambda job: text_result("The kettle is empty.", is_error=True), context)


@tool("protocol_error_job")
def fail(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """End with an error of the protocol."""

    def work(job: Job) -> mcp.CallToolResult:
        raise ProtocolError(mcp.INTERNAL_ERROR, "The kettle has broken")

    return TASKS.run(work, context)


@tool("confirm_delete", "filename")
def ask_once(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for a confirmation from inside a task."""
    return _ask_in_a_task({"confirm": CONFIRMATION}, context)


@tool("multi_input")
def ask_two_things(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask two questions at once from inside a task."""
    return _ask_in_a_task({"name": NAME_FORM, "confirm": CONFIRMATION}, context)


@tool("test_tool_with_task")
def ask_and_then_start(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for a name first, and start a task once it has come."""
    require_tasks(context)
    answer = ask({"user_name": NAME_FORM}, params)
    if not isinstance(answer, str):
        return answer
    return TASKS.run(lambda job: text_result(answer), context)
