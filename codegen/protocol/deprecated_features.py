"""What MCP deprecates, feature by feature, with what to use instead.

The facts are those of the specification's registry (`deprecated.mdx`) and of the SEPs that it
names. A schema's tags tell only some of them, and its snapshot has none of their words.
"""

from dataclasses import dataclass

from codegen.model.schema import Schema
from codegen.protocol import conventions

REGISTRY_SINCE = "2026-07-28"
"""The first release whose specification has a registry of deprecated features."""
_MARK_OF_APPS = "McpUiToolMeta"


@dataclass(frozen=True, slots=True)
class Feature:
    """A feature as its users know it, which may take many types and fields."""

    title: str
    migration: str
    """What to use instead, as a whole sentence."""
    since: str | None = None
    sep: str | None = None
    earliest_removal: str | None = None
    """A date, or the words for one that is not fixed."""
    tagged: tuple[str, ...] = ()
    """The wire paths that carry a `@deprecated` tag."""
    untagged: tuple[str, ...] = ()
    """The wire paths that only the SEP names, because its release had already removed them."""
    undeclared: tuple[str, ...] = ()
    """The keys that only the prose names, and no type declares."""


HTTP_SSE = Feature(
    "The HTTP+SSE transport",
    "Instead, use the Streamable HTTP transport.",
    since="2025-03-26",
    sep="SEP-2596",
    earliest_removal="three months after SEP-2596 is final",
)

OF_THE_CORE = (
    Feature(
        "Roots",
        "Instead, take the paths from a tool's arguments, a resource's URI or the server's"
        " settings.",
        since="2026-07-28",
        sep="SEP-2577",
        earliest_removal="2027-07-28",
        tagged=("ClientCapabilities.roots", "ListRootsRequest", "ListRootsResult", "Root"),
        untagged=("RootsListChangedNotification",),
    ),
    Feature(
        "Sampling",
        "Instead, let the server call the API of an LLM provider itself.",
        since="2026-07-28",
        sep="SEP-2577",
        earliest_removal="2027-07-28",
        tagged=(
            "ClientCapabilities.sampling",
            "CreateMessageRequest",
            "CreateMessageRequestParams",
            "CreateMessageResult",
            "ModelHint",
            "ModelPreferences",
            "SamplingMessage",
            "SamplingMessageContentBlock",
            "ToolChoice",
            "ToolResultContent",
            "ToolUseContent",
        ),
        untagged=("ClientCapabilities.tasks.requests.sampling",),
    ),
    Feature(
        "Logging",
        "Instead, write logs to stderr if the server runs on stdio, or export them with"
        " OpenTelemetry.",
        since="2026-07-28",
        sep="SEP-2577",
        earliest_removal="2027-07-28",
        tagged=(
            "LoggingLevel",
            "LoggingMessageNotification",
            "LoggingMessageNotificationParams",
            "RequestMetaObject.io.modelcontextprotocol/logLevel",
            "ServerCapabilities.logging",
        ),
        untagged=("SetLevelRequest", "SetLevelRequestParams"),
    ),
    Feature(
        "Dynamic client registration",
        "Instead, identify the client by the URL of a Client ID Metadata Document.",
        since="2026-07-28",
        sep="PR #2858",
        earliest_removal="2027-07-28",
    ),
    Feature(
        'includeContext "thisServer" and "allServers"',
        "Instead, leave includeContext out, or give 'none'.",
        since="2025-11-25",
        sep="SEP-2596",
        earliest_removal="2027-07-28",
        tagged=("CreateMessageRequestParams.includeContext",),
    ),
    HTTP_SSE,
)

FLAT_RESOURCE_URI = "_meta.ui/resourceUri"
"""Where a tool named its view before Apps had the object `_meta.ui`. No type declares it."""

OF_APPS = (
    Feature(
        "The flat key ui/resourceUri",
        "Instead, give resourceUri inside the object _meta.ui of the tool.",
        sep="SEP-1865",
        undeclared=(FLAT_RESOURCE_URI,),
    ),
    Feature(
        "Display modes in an app's capabilities",
        "Instead, list the modes in _meta.ui of the resource, and here only for older hosts.",
        tagged=("McpUiAppCapabilities.availableDisplayModes",),
    ),
)


def features_of(schema: Schema) -> tuple[Feature, ...]:
    """Return the features that a schema's wire paths may belong to. Other protocols have none."""
    if _MARK_OF_APPS in schema.declarations:
        return OF_APPS
    return OF_THE_CORE if conventions.is_mcp(schema) else ()


def flat_keys(schema: Schema) -> dict[str, tuple[str, str]]:
    """Return an extension's older keys of `_meta`, each with the path that has replaced it."""
    return {"ui/resourceUri": ("ui", "resourceUri")} if features_of(schema) is OF_APPS else {}


def migration_for(schema: Schema, path: str) -> str | None:
    """Return what to use instead of a tagged type or field, if that is known."""
    return next((each.migration for each in features_of(schema) if path in each.tagged), None)
