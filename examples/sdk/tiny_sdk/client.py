"""A client's side of one request, for any release."""

from collections.abc import Callable

from .wire import ProtocolError
from .wire import unified as mcp


def tool_names(exchange: Callable[[str], str], revision: str) -> list[str]:
    """List a server's tools. `exchange` sends a line and returns the answer.

    If `revision` starts with a handshake, the caller has already made it.
    """
    request = mcp.build_message("tools/list", id=1, revision=revision)
    answer = exchange(request.model_dump_json())
    match mcp.parse_message(answer, revision=revision, sender="server"):
        case mcp.JSONRPCResultResponse(result=result):
            listed = mcp.parse_result("tools/list", result, revision=revision)
            return [tool.name for tool in listed.tools]
        case mcp.JSONRPCErrorResponse(error=error):
            raise ProtocolError(int(error.code), error.message, error.data)
        case _:
            raise ProtocolError(mcp.INVALID_REQUEST, "The server's answer is not a response")
