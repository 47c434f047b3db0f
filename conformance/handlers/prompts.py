"""The prompts, and completion of their arguments."""

from tiny_sdk import ProtocolError
from tiny_sdk.wire import unified as mcp

from . import subscriptions
from .media import PIXEL
from .questions import ask, form

SUGGESTIONS = ("assam", "darjeeling", "sencha")


def _prompt(name: str, description: str, *argument_names: str) -> mcp.Prompt:
    arguments = [mcp.PromptArgument(name=each, required=True) for each in argument_names]
    return mcp.Prompt(name=name, description=description, arguments=arguments)


PROMPTS = [
    _prompt("test_simple_prompt", "One text."),
    _prompt("test_prompt_with_arguments", "Repeats its arguments.", "arg1", "arg2"),
    _prompt("test_prompt_with_embedded_resource", "Embeds a resource.", "resourceUri"),
    _prompt("test_prompt_with_image", "Shows a picture."),
    _prompt("test_input_required_result_prompt", "Asks the user first."),
]


def list_prompts() -> mcp.ListPromptsResult:
    return mcp.ListPromptsResult(prompts=PROMPTS)


def add_prompt() -> None:
    """Change the list of prompts."""
    PROMPTS.append(_prompt(f"added_{len(PROMPTS)}", "One text, added while the server ran."))
    subscriptions.announce(subscriptions.PROMPTS_CHANGED)


def get_prompt(params: mcp.GetPromptRequestParams) -> mcp.Result:
    prompt = next((each for each in PROMPTS if each.name == params.name), None)
    if prompt is None:
        raise ProtocolError(mcp.INVALID_PARAMS, "Unknown prompt", {"name": params.name})
    arguments = params.arguments or {}
    for argument in prompt.arguments or []:
        if argument.name not in arguments:
            raise ProtocolError(mcp.INVALID_PARAMS, f"The argument {argument.name} is missing")

    match prompt.name:
        case "test_prompt_with_arguments":
            text = f"Compare {arguments['arg1']} with {arguments['arg2']}."
            return _messages(mcp.TextContent(text=text))
        case "test_prompt_with_embedded_resource":
            note = mcp.TextResourceContents(uri=arguments["resourceUri"], text="Warm the pot.")
            return _messages(mcp.EmbeddedResource(resource=note), mcp.TextContent(text="Why?"))
        case "test_prompt_with_image":
            return _messages(PIXEL, mcp.TextContent(text="Which tea has this colour?"))
        case "test_input_required_result_prompt":
            question = form("What is the occasion?", {"context": mcp.StringSchema()})
            answer = ask({"user_context": question}, params)
            return _messages(mcp.TextContent(text=answer)) if isinstance(answer, str) else answer
    return _messages(mcp.TextContent(text="Suggest a tea."))


def complete(params: mcp.CompleteRequestParams) -> mcp.CompleteResult:
    values = [each for each in SUGGESTIONS if each.startswith(params.argument.value)]
    return mcp.CompleteResult(completion=mcp.CompleteResultCompletion(values=values))


def _messages(*blocks: mcp.ContentBlock) -> mcp.GetPromptResult:
    messages = [mcp.PromptMessage(role="user", content=block) for block in blocks]
    return mcp.GetPromptResult(messages=messages)
