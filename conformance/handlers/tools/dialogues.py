"""Tools that need input from the client. Each runs again when the answers have come."""

from tiny_sdk import Context
from tiny_sdk.wire import unified as mcp

from ...session import client_supports
from ..questions import ask, form, returned_state, sample
from .registry import Outcome, string_argument, tool

NAME_FORM = form("Whose tea is this?", {"name": mcp.StringSchema()})
ONE_OF_EACH_KIND: mcp.InputRequests = {
    "user_name": NAME_FORM,
    "greeting": sample("Welcome a guest to tea."),
    "client_roots": mcp.ListRootsRequest(),
}
TEA_TITLES = {"assam": "Assam", "darjeeling": "Darjeeling", "sencha": "Sencha"}


@tool("test_sampling", "prompt")
def sample_prompt(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Pass a prompt to the client's language model."""
    return ask({"reply": sample(string_argument(params, "prompt"))}, params)


@tool("test_elicitation", "message")
def ask_for_account(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Show a message, and ask for a user name and an address."""
    message = string_argument(params, "message")
    question = form(message, {"username": mcp.StringSchema(), "email": mcp.StringSchema()})
    return ask({"account": question}, params)


@tool("test_elicitation_sep1034_defaults")
def ask_with_defaults(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for a field of each simple type, all with defaults."""
    states = ["active", "inactive", "pending"]
    fields: dict[str, mcp.PrimitiveSchemaDefinition] = {
        "name": mcp.StringSchema(default="John Doe"),
        "age": mcp.NumberSchema(type="integer", default=30),
        "score": mcp.NumberSchema(type="number", default=95.5),
        "status": mcp.UntitledSingleSelectEnumSchema(enum=states, default="active"),
        "verified": mcp.BooleanSchema(default=True),
    }
    return ask({"profile": form("Correct what is wrong.", fields, required=False)}, params)


@tool("test_elicitation_sep1330_enums")
def ask_with_choices(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Offer the same choices in each of the five ways that a form can."""
    teas = list(TEA_TITLES)
    titled = [{"const": tea, "title": title} for tea, title in TEA_TITLES.items()]
    fields: dict[str, mcp.PrimitiveSchemaDefinition] = {
        "untitledSingle": mcp.UntitledSingleSelectEnumSchema(enum=teas),
        "titledSingle": mcp.TitledSingleSelectEnumSchema.model_validate(
            {"type": "string", "oneOf": titled}
        ),
        "legacyEnum": mcp.LegacyTitledEnumSchema(enum=teas, enum_names=list(TEA_TITLES.values())),
        "untitledMulti": mcp.UntitledMultiSelectEnumSchema(
            items=mcp.UntitledMultiSelectEnumSchemaItems(enum=teas)
        ),
        "titledMulti": mcp.TitledMultiSelectEnumSchema(
            items=mcp.TitledMultiSelectEnumSchemaItems.model_validate({"anyOf": titled})
        ),
    }
    return ask({"choices": form("Choose your teas.", fields, required=False)}, params)


@tool("test_streaming_elicitation")
@tool("test_input_required_result_elicitation")
def ask_for_name(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for the user's name."""
    return ask({"user_name": NAME_FORM}, params)


@tool("test_missing_capability")
@tool("test_input_required_result_sampling")
def ask_the_model(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Put a question to the client's language model."""
    return ask({"capital_question": sample("Name the capital of Assam.")}, params)


@tool("test_input_required_result_list_roots")
def ask_for_roots(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for the client's roots."""
    return ask({"client_roots": mcp.ListRootsRequest()}, params)


@tool("test_input_required_result_tampered_state")
@tool("test_input_required_result_request_state")
def ask_with_state(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for a confirmation, and check that the state comes back unchanged."""
    state = returned_state(params)
    question = form("Shall I pour?", {"ok": mcp.BooleanSchema()})
    answer = ask({"confirm": question}, params, state="asked")
    if isinstance(answer, str) and state == "asked":
        return f"state-ok\n{answer}"
    return answer


@tool("test_input_required_result_multiple_inputs")
def ask_three_things(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask the user, the model and the client at once."""
    returned_state(params)
    return ask(ONE_OF_EACH_KIND, params, state="asked")


@tool("test_input_required_result_capabilities")
def ask_what_is_supported(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask only what the client has declared that it can answer."""
    questions = {
        key: question
        for key, question in ONE_OF_EACH_KIND.items()
        if client_supports(question, context)
    }
    return ask(questions, params)


@tool("test_input_required_result_multi_round")
def ask_twice(params: mcp.CallToolRequestParams, context: Context) -> Outcome:
    """Ask for a name and then for a colour. The state carries the first answer."""
    first = returned_state(params) or ask({"step1": NAME_FORM}, params, state="")
    if not isinstance(first, str):
        return first
    question = form("Which cup would you like?", {"color": mcp.StringSchema()})
    second = ask({"step2": question}, params, state=first)
    return f"{first}\n{second}" if isinstance(second, str) else second
