"""Builds what a handler asks of the client, and reads the answers that come back."""

import hmac
import secrets

from tiny_sdk import ProtocolError
from tiny_sdk.wire import unified as mcp

_STATE_KEY = secrets.token_bytes(32)


def form(
    message: str, fields: dict[str, mcp.PrimitiveSchemaDefinition], *, required: bool = True
) -> mcp.ElicitRequest:
    """Ask the user to fill in some fields."""
    schema = mcp.ElicitRequestFormParamsRequestedSchema(
        properties=fields, required=list(fields) if required else None
    )
    params = mcp.ElicitRequestFormParams(message=message, requested_schema=schema)
    return mcp.ElicitRequest(params=params)


def sample(prompt: str) -> mcp.CreateMessageRequest:
    """Ask the client's language model."""
    message = mcp.SamplingMessage(role="user", content=mcp.TextContent(text=prompt))
    params = mcp.CreateMessageRequestParams(messages=[message], max_tokens=100)
    return mcp.CreateMessageRequest(params=params)


def ask(
    questions: mcp.InputRequests, params: mcp.InputResponseRequestParams, state: str | None = None
) -> str | mcp.InputRequiredResult:
    """Return the answers as text, or the result that asks for them if any is missing."""
    answers = params.input_responses or {}
    if all(key in answers for key in questions):
        return "\n".join(f"{key}: {answers[key].model_dump_json()}" for key in questions)
    signed = None if state is None else _sign(state)
    return mcp.InputRequiredResult(input_requests=questions, request_state=signed)


def returned_state(params: mcp.InputResponseRequestParams) -> str | None:
    """Return the state that `ask` gave to the client. Refuses one that was altered."""
    if params.request_state is None:
        return None
    state = params.request_state.rpartition(".")[0]
    if not hmac.compare_digest(params.request_state.encode(), _sign(state).encode()):
        raise ProtocolError(mcp.INVALID_PARAMS, "This server did not issue that requestState")
    return state


def _sign(state: str) -> str:
    return f"{state}.{hmac.digest(_STATE_KEY, state.encode(), 'sha256').hex()}"
