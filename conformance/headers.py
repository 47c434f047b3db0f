"""Checks the HTTP headers that repeat parts of a message, for requests outside a session."""

import base64
import json
from email.message import Message

from tiny_sdk import ProtocolError
from tiny_sdk.wire import unified as mcp
from tiny_sdk.wire.unified.extensions import tasks

VERSION_HEADER = "MCP-Protocol-Version"


def header_mismatch(headers: Message, body: bytes) -> ProtocolError | None:
    """Return the error for a header that is missing or says something else than the request."""
    version = mcp.revision_of(body)
    if version is None:
        return None
    message = json.loads(body)
    if type(message.get("id")) not in (str, int):
        # Not a valid request, so the session will ignore it or say what is wrong with it.
        return None

    expected = {VERSION_HEADER: version, "Mcp-Method": message.get("method")}
    match message:
        case {"method": "tools/call" | "prompts/get", "params": {"name": name}}:
            expected["Mcp-Name"] = name
        case {"method": "resources/read", "params": {"uri": uri}}:
            expected["Mcp-Name"] = uri
        case {"method": str(method), "params": {"taskId": task_id}} if method in tasks.METHODS:
            expected["Mcp-Name"] = task_id
    for header, value in expected.items():
        if not _says(headers.get(header, "").strip(), str(value)):
            error = ProtocolError(mcp.HEADER_MISMATCH, f"{header} does not match the request")
            error.request_id = message["id"]
            return error
    return None


def _says(header_value: str, text: str) -> bool:
    """A client may send any text in Base64, and must if a header cannot hold it."""
    return header_value in (text, f"=?base64?{base64.b64encode(text.encode()).decode()}?=")
