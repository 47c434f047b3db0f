"""Three fixed resources and a template."""

import json
import re

from tiny_sdk import ProtocolError
from tiny_sdk.wire import unified as mcp

from .media import PIXEL

Contents = mcp.TextResourceContents | mcp.BlobResourceContents

FIXED: dict[str, Contents] = {
    "A text": mcp.TextResourceContents(
        uri="test://static-text", mime_type="text/plain", text="Tea is ready."
    ),
    "A picture": mcp.BlobResourceContents(
        uri="test://static-binary", mime_type=PIXEL.mime_type, blob=PIXEL.data
    ),
    "A text to subscribe to": mcp.TextResourceContents(
        uri="test://watched-resource", mime_type="text/plain", text="A watched pot never boils."
    ),
}
"""The contents of each resource, by its name."""

TEMPLATE = mcp.ResourceTemplate(
    name="A record", uri_template="test://template/{id}/data", mime_type="application/json"
)
TEMPLATE_URI = re.compile(r"test://template/(?P<id>[^/]+)/data")


def list_resources() -> mcp.ListResourcesResult:
    resources = [
        mcp.Resource(name=name, description=name, uri=contents.uri, mime_type=contents.mime_type)
        for name, contents in FIXED.items()
    ]
    return mcp.ListResourcesResult(resources=resources)


def list_templates() -> mcp.ListResourceTemplatesResult:
    return mcp.ListResourceTemplatesResult(resource_templates=[TEMPLATE])


def read(uri: str) -> Contents:
    for contents in FIXED.values():
        if contents.uri == uri:
            return contents
    record = TEMPLATE_URI.fullmatch(uri)
    if record is None:
        raise ProtocolError(mcp.INVALID_PARAMS, "Unknown resource", {"uri": uri})
    text = json.dumps({"id": record["id"]})
    return mcp.TextResourceContents(uri=uri, mime_type=TEMPLATE.mime_type, text=text)
