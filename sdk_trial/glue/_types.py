"""The generated classes, and the SDK's public names that the schema has no type for."""

from typing import Any, Generic, Literal, TypeVar, get_args

from pydantic import ConfigDict, TypeAdapter

from ._wire import unified
from ._wire.unified import *

DEFAULT_NEGOTIATED_VERSION = "2025-03-26"
CORE_RESULT_TYPES = frozenset(["complete", "input_required"])
PROTOCOL_VERSION_META_KEY = "io.modelcontextprotocol/protocolVersion"
CLIENT_INFO_META_KEY = "io.modelcontextprotocol/clientInfo"
CLIENT_CAPABILITIES_META_KEY = "io.modelcontextprotocol/clientCapabilities"
LOG_LEVEL_META_KEY = "io.modelcontextprotocol/logLevel"
SERVER_INFO_META_KEY = "io.modelcontextprotocol/serverInfo"

# The schema gives these no keys of their own, so they are plain dicts.
RequestParamsMeta = ElicitRequestedSchema = dict[str, Any]
CompletionsCapability = LoggingCapability = dict
FormElicitationCapability = UrlElicitationCapability = dict
SamplingContextCapability = SamplingToolsCapability = dict
TasksCallCapability = TasksCancelCapability = TasksListCapability = dict
TasksCreateElicitationCapability = TasksCreateMessageCapability = dict

# The SDK reads the members of this union.
ContentBlock = get_args(unified.ContentBlock)[0]
# A star import leaves out the aliases that are deprecated.
LoggingLevel = unified.LoggingLevel
SamplingMessageContentBlock = unified.SamplingMessageContentBlock
IconTheme = Literal["light", "dark"]
IncludeContext = Literal["none", "thisServer", "allServers"]
StopReason = str
SamplingContent = TextContent | ImageContent | AudioContent
CreateMessageResultWithTools = CreateMessageResult
_Params, _Method = TypeVar("_Params"), TypeVar("_Method")


class EmptyResult(unified.Result):
    pass


class Request(unified.Request, Generic[_Params, _Method]):
    method: _Method
    params: _Params


class Notification(unified.Notification, Generic[_Params, _Method]):
    method: _Method
    params: _Params


_LATER = ConfigDict(defer_build=True)
client_request_adapter = TypeAdapter(ClientRequest, config=_LATER)
client_notification_adapter = TypeAdapter(ClientNotification, config=_LATER)
client_result_adapter = TypeAdapter(ClientResult, config=_LATER)
server_request_adapter = TypeAdapter(ServerRequest, config=_LATER)
server_notification_adapter = TypeAdapter(ServerNotification, config=_LATER)
server_result_adapter = TypeAdapter(ServerResult, config=_LATER)
