"""An SDK that writes only the transport."""

from collections.abc import Callable

from . import wire


def tool_names(exchange: Callable[[str], str], version: str) -> list[str]:
    """List a server's tools. `exchange` sends a line and returns the answer."""
    models = wire.revision(version)
    params = None
    if hasattr(models, "RequestMetaObject"):
        offered = models.ClientCapabilities()
        meta = models.RequestMetaObject(protocol_version=version, client_capabilities=offered)
        params = models.PaginatedRequestParams(meta=meta)
    request = models.build_message("tools/list", params, id=1)
    response = models.parse_message(exchange(request.model_dump_json()), sender="server")
    if hasattr(response, "error"):
        raise wire.ProtocolError(response.error.code, response.error.message)
    return [tool.name for tool in models.parse_result("tools/list", response.result).tools]
