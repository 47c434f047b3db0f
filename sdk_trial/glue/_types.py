"""The generated classes, and the SDK's public names that the schema has no type for."""

from typing import Any, Literal, TypeAlias

from pydantic import ConfigDict, TypeAdapter

from ._wire import unified
from ._wire.unified import *

# isort: split
from ._mixins import Base, Notification, Request  # noqa: F401

DEFAULT_NEGOTIATED_VERSION = "2025-03-26"
CORE_RESULT_TYPES = frozenset(["complete", "input_required"])
PROTOCOL_VERSION_META_KEY = "io.modelcontextprotocol/protocolVersion"
CLIENT_INFO_META_KEY = "io.modelcontextprotocol/clientInfo"
CLIENT_CAPABILITIES_META_KEY = "io.modelcontextprotocol/clientCapabilities"
LOG_LEVEL_META_KEY = "io.modelcontextprotocol/logLevel"
SERVER_INFO_META_KEY = "io.modelcontextprotocol/serverInfo"

MCPModel = Base
RequestParamsMeta: TypeAlias = dict[str, Any]
ElicitRequestedSchema: TypeAlias = dict[str, Any]
Meta: TypeAlias = dict[str, Any]

# A star import leaves out the aliases that are deprecated.
LoggingLevel = unified.LoggingLevel
SamplingMessageContentBlock = unified.SamplingMessageContentBlock
IconTheme = Literal["light", "dark"]
IncludeContext = Literal["none", "thisServer", "allServers"]
StopReason = str
SamplingContent = TextContent | ImageContent | AudioContent
CreateMessageResultWithTools = CreateMessageResult


class EmptyResult(unified.Result):
    result_type: str | None = None


# The SDK leaves core tasks out of these unions, and has a class for the empty result.
ServerRequest: TypeAlias = PingRequest | CreateMessageRequest | ListRootsRequest | ElicitRequest
ClientResult: TypeAlias = EmptyResult | CreateMessageResult | ListRootsResult | ElicitResult
ServerResult: TypeAlias = (
    EmptyResult
    | InitializeResult
    | DiscoverResult
    | CompleteResult
    | GetPromptResult
    | ListPromptsResult
    | ListResourcesResult
    | ListResourceTemplatesResult
    | ReadResourceResult
    | CallToolResult
    | ListToolsResult
    | SubscriptionsListenResult
    | InputRequiredResult
)

_LATER = ConfigDict(defer_build=True)
client_request_adapter = TypeAdapter(ClientRequest, config=_LATER)
client_notification_adapter = TypeAdapter(ClientNotification, config=_LATER)
client_result_adapter = TypeAdapter(ClientResult, config=_LATER)
server_request_adapter = TypeAdapter(ServerRequest, config=_LATER)
server_notification_adapter = TypeAdapter(ServerNotification, config=_LATER)
server_result_adapter = TypeAdapter(ServerResult, config=_LATER)
