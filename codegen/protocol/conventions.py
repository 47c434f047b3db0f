"""The names and rules that only MCP's prose gives. No other module special-cases a type."""

import re
from typing import Literal, NamedTuple, TypeAlias

from codegen.model.schema import Schema, core_key
from codegen.model.types import Literal as Value

Kind: TypeAlias = Literal["request", "notification"]


class MessageUnion(NamedTuple):
    """What being an arm of a union says about a message."""

    kind: Kind
    sender: str
    embedded: bool = False


SENDERS = ("client", "server")
MESSAGE_UNIONS = {
    "ClientRequest": MessageUnion("request", "client"),
    "ClientNotification": MessageUnion("notification", "client"),
    "ServerRequest": MessageUnion("request", "server"),
    "ServerNotification": MessageUnion("notification", "server"),
    "InputRequest": MessageUnion("request", "server", embedded=True),
}
RESULT_UNIONS = ("ClientResult", "ServerResult", "InputResponse")
ANY_MESSAGE = "JSONRPCMessage"
ENVELOPES = {
    "request": "JSONRPCRequest",
    "notification": "JSONRPCNotification",
    "result": "JSONRPCResultResponse",
    "error": "JSONRPCErrorResponse",
}
"""The usual name for each role. A schema's own are found by shape, under `ANY_MESSAGE`."""
MESSAGE_SUFFIXES: dict[Kind, str] = {"request": "Request", "notification": "Notification"}
RESPONSE_SUFFIX = "ResultResponse"
RESULT_SUFFIX = "Result"
EMPTY_RESULTS = ("EmptyResult", "Result")

RESULT_TAG = "resultType"
COMPLETE = "complete"
TAGGED_RESULTS = {"InputRequiredResult": "input_required"}
RESULT_NEEDS_ONE_OF = {"InputRequiredResult": ("inputRequests", "requestState")}
NEGATIVE_IS_ZERO = {"ttlMs": "CacheableResult"}
"""Keys whose negative values a receiver reads as 0, by class (`server/utilities/caching.mdx`)."""
NEVER_BATCHED = ("initialize",)
"""Methods that must travel alone (`basic/lifecycle.mdx` of 2025-03-26)."""
ABSENT_MEANS: dict[str, str | bool] = {
    RESULT_TAG: COMPLETE,
    "CallToolResult.isError": False,
    "ToolResultContent.isError": False,
    "ToolAnnotations.readOnlyHint": False,
    "ToolAnnotations.destructiveHint": True,
    "ToolAnnotations.idempotentHint": False,
    "ToolAnnotations.openWorldHint": True,
    "ToolExecution.taskSupport": "forbidden",
    "ToolChoice.mode": "auto",
    "CreateMessageRequestParams.includeContext": "none",
    "PromptArgument.required": False,
    "hasMore": False,
    "listChanged": False,
    "subscribe": False,
    "toolsListChanged": False,
    "promptsListChanged": False,
    "resourcesListChanged": False,
}
"""What a peer takes an absent key to say, by the field's path or, for any class, by its key."""

META_KEY = "_meta"
BASE_PARAMS: dict[Kind, str] = {"request": "RequestParams", "notification": "NotificationParams"}
"""The types that give `_meta` to the params of every message (`basic/index.mdx`)."""
DEFERRED_RESULT = ("task", "CreateTaskResult")
"""A request with this key in its params may be answered with this type instead."""

# basic/index: every request names its revision and the client's capabilities in `_meta`.
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"

PROTOCOL_CODES = range(-32768, -31999)
"""The error codes that JSON-RPC keeps for itself and for the protocols on it."""
# basic/index: some error codes are the specification's to define, and earlier ones are retired.
RESERVED_CODES = range(-32099, -32019)
RETIRED_CODES = {-32002: -32602}
"""Each code that may no longer be sent, with the one that replaces it."""
RESERVED_CODES_SINCE = "2026-07-28"
UNSUPPORTED_VERSION = ("UNSUPPORTED_PROTOCOL_VERSION", -32022)
"""The constant for the error of an unknown revision, and its value where a schema lacks it."""

# basic/patterns/subscriptions: a stream starts with its acknowledgment, carries only what was
# asked for, and marks each notification with the id of its request.
LISTEN = "subscriptions/listen"
LISTEN_FILTER = "notifications"
ACKNOWLEDGED = "notifications/subscriptions/acknowledged"
SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId"
FILTER_KEYS = {
    "notifications/tools/list_changed": "toolsListChanged",
    "notifications/prompts/list_changed": "promptsListChanged",
    "notifications/resources/list_changed": "resourcesListChanged",
    "notifications/resources/updated": "resourceSubscriptions",
}

HANDSHAKE_METHODS = ("initialize", "notifications/initialized")
"""What opens a session, in the revisions that have sessions (`basic/lifecycle.mdx`)."""

REQUIRED_METHODS = ("initialize", "ping", "server/discover")
"""The requests that a side must answer, whichever capabilities it has declared."""

EXTENSIONS_FIELD = "extensions"
CAPABILITIES_SUFFIX = "Capabilities"
MAPS_OF_CAPABILITIES = ("experimental", "extensions")
"""The keys of a capabilities object that are no capability, but hold others by name."""
VERSION_CONSTANT = "LATEST_PROTOCOL_VERSION"
DRAFT = "draft"

POLICY_STARTS_AFTER = "2026-07-28"
DEPRECATION_MONTHS = 12

_SITE = "https://modelcontextprotocol.io/specification"
_PROPOSALS = "https://github.com/modelcontextprotocol/modelcontextprotocol/issues"
_MARK_OF_MCP = "CallToolRequest"


def find(schema: Schema, name: str) -> str | None:
    """Return the declaration with a conventional name: the schema's own, or its core's."""
    return next((each for each in (name, core_key(name)) if each in schema.declarations), None)


def result_tag(schema: Schema, name: str) -> str | None:
    """Return the tag that a result has by its name, as `incomplete` is `IncompleteResult`'s."""
    field = schema.members(name).get(RESULT_TAG)
    if field is None:
        return None
    listed = [arm.value for arm in schema.arms(field.type) if isinstance(arm, Value)]
    others = [value for value in listed if isinstance(value, str) and value != COMPLETE]
    written = schema.declarations[name].written_name
    by_name = re.sub(r"(?<=.)([A-Z])", r"_\1", written.removesuffix(RESULT_SUFFIX)).lower()
    if by_name in others:
        return by_name
    # A release may rename the tag or the class, and leave the class its keys.
    keys = {member.name for member in schema.members(name).fields}
    is_known = written in TAGGED_RESULTS or any(map(keys.issuperset, RESULT_NEEDS_ONE_OF.values()))
    return others[0] if is_known and others else TAGGED_RESULTS.get(written)


def is_mcp(schema: Schema) -> bool:
    """Tell whether a schema is some version of MCP's own, and not another protocol's."""
    return _MARK_OF_MCP in schema.declarations


def specification_url(schema: Schema, page: str = "") -> str | None:
    """Return the address of a page of the specification, if the schema is a revision of it."""
    if not is_mcp(schema) or not (schema.date or schema.name == DRAFT):
        return None
    return f"{_SITE}/{schema.name}/{page}".rstrip("/")


def sep_url(sep: str) -> str:
    """Return the address of the discussion of a proposal, such as `SEP-2575`."""
    return f"{_PROPOSALS}/{sep.removeprefix('SEP-')}"


def declared_version(schema: Schema) -> str | None:
    """Return the version that the schema's own constant states."""
    values = (c.value for c in schema.constants if c.name == VERSION_CONSTANT)
    return next((value for value in values if isinstance(value, str)), None)


def is_as_new_as(schema: Schema, since: str) -> bool:
    """Tell whether a schema is a revision of MCP that is as new as a rule."""
    return is_mcp(schema) and (schema.date or declared_version(schema) or "") >= since
