"""A client's side of one request, for any release."""

from collections.abc import Callable

from .wire import ProtocolError
from .wire import unified as mcp


def tool_names(exchange: Callable[[bytes], bytes | str], revision: str) -> list[str]:
    """List a server's tools. `exchange` sends a line and returns the answer.

    If `revision` starts with a handshake, the caller has already made it.
    """
    answer = exchange(mcp.encode_message("tools/list", id=1, revision=revision))
    response = mcp.parse_response("tools/list", answer, revision=revision)
    if isinstance(response, mcp.JSONRPCErrorResponse):
        error = response.error
        raise ProtocolError(int(error.code), error.message, error.data)
    return [tool.name for tool in response.result.tools]
