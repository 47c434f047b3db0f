"""What the specification's prose demands of a conversation, beyond the rules of the parsers.

The parsers' rules are in `conventions`, and reach each revision through its `Contract`. This module
has the names and values that `validate` needs besides, and `prose_rules` says which releases have
a rule. Each group names its page of the specification, in 2026-07-28 unless it says otherwise.
"""

import re

from codegen.protocol import conventions

# basic/index: the keys of `_meta` are an optional prefix of labels, and a name.
_LABEL = "[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?"
META_KEY_SYNTAX = re.compile(
    rf"({_LABEL}(\.{_LABEL})*/)?([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?"
)

# basic/index: this key of `_meta` has the W3C's form. Only a later version may have more parts.
TRACE_PARENT = "traceparent"
TRACE_PARENT_SYNTAX = re.compile(
    r"(?!ff|00.{54})[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-.*)?"
)

# JSON-RPC 2.0, section 5: these errors answer under `null`, since the id could not be read.
CODES_WITHOUT_ID = (-32700, -32600)

# basic/lifecycle of 2025-11-25: the answer to the handshake names the session's revision.
HANDSHAKE = conventions.HANDSHAKE_METHODS[0]
HANDSHAKE_VERSION = "protocolVersion"
CAPABILITIES = "capabilities"
EXPERIMENTAL_CAPABILITIES = "experimental"

# basic/versioning: a client may send this to any server, and shake hands if it gets an error.
# A server that speaks a revision with this method must answer it.
PROBE = "server/discover"
PROBE_VERSIONS = "supportedVersions"

# basic/versioning, and basic/patterns/mrtr: a server asks only for what the client has declared.
SAMPLE = "sampling/createMessage"
ELICIT = "elicitation/create"
CLIENT_CAPABILITY = {"roots/list": "roots", SAMPLE: "sampling", ELICIT: "elicitation"}

# client/elicitation and client/sampling: each mode, and the use of tools, is declared by itself.
# A request or a capability that names no mode means the first.
ELICITATION_MODES = ("form", "url")
SAMPLING_TOOLS = "tools"
SAMPLING_TOOL_KEYS = ("tools", "toolChoice")

# client/sampling: a message that holds a tool result holds nothing else.
SAMPLING_CONTENT = ("SamplingMessage", "content")
TOOL_RESULT_TAG = "tool_result"

# client/sampling: the message after the assistant's tool use is the user's, and has its result.
SAMPLING_MESSAGES = ("CreateMessageRequestParams", "messages")
TOOL_USE_TAG = "tool_use"
TOOL_USE_ID = "toolUseId"

# client/elicitation: this is a valid URL. Other URIs may be relative, for all that the prose says.
ELICITATION_URL = ("ElicitRequestURLParams", "url")

# server/prompts: an image or audio in a prompt has a valid MIME type. No page says so of a tool's
# result. The pattern asks only for a type and a subtype, and lets any parameters follow.
PROMPT_CONTENT = ("PromptMessage", "content")
MEDIA_TAGS = ("image", "audio")
MIME_TYPE_START = re.compile(r"[^/;]+/[^/;]+")

# server/utilities/caching: this is in whole milliseconds.
TIME_TO_LIVE = "ttlMs"
# No prose demands an integer of these counts, but upstream's JSON Schema and the official SDK do.
COUNTS = ("maxTokens", "size")

# basic/patterns/mrtr: a retry has a new id, and the very state that the server gave, if any.
INPUT_REQUIRED = conventions.TAGGED_RESULTS["InputRequiredResult"]
INPUT_REQUESTS = "inputRequests"
INPUT_RESPONSES = "inputResponses"
REQUEST_STATE = "requestState"
SUBJECT_KEYS = ("name", "uri", "arguments")
"""The params that say what is asked for, which a retry repeats."""

# server/utilities/caching: all pages of a list have one scope.
CURSOR = "cursor"
NEXT_CURSOR = "nextCursor"
CACHE_SCOPE = "cacheScope"

# basic/utilities/ping of 2025-11-25: each side answers it, and the answer is empty.
PING = "ping"

# basic/patterns/cancellation: a cancelled request may or may not get its answer.
# The handshake is never cancelled (2025-11-25).
CANCELLED = "notifications/cancelled"
CANCELLED_ID = "requestId"

# basic/patterns/progress: a token is a string or an integer that one open request has, and the
# progress grows with each notification.
PROGRESS = "notifications/progress"
PROGRESS_TOKEN = "progressToken"
PROGRESS_VALUE = "progress"

# server/utilities/logging: a server logs only for a request that gives a level.
LOG_MESSAGE = "notifications/message"
LOGGING_CAPABILITY = "logging"
LOG_LEVEL_KEY = "io.modelcontextprotocol/logLevel"

# server/utilities/completion: an answer has at most so many values. Older schemas have no tag for it.
COMPLETE = "completion/complete"
COMPLETION_VALUES = ("completion", "values")
MOST_COMPLETION_VALUES = 100

# server/tools: a tool with an output schema returns structured content that fits it.
LIST_TOOLS = "tools/list"
CALL_TOOL = "tools/call"
TOOLS_CHANGED = "notifications/tools/list_changed"
TOOL = "Tool"
INPUT_SCHEMA = "inputSchema"
OUTPUT_SCHEMA = "outputSchema"
STRUCTURED_CONTENT = "structuredContent"
IS_ERROR = "isError"

# basic/transports/streamable-http: this keyword copies an argument into a header. It names a header
# that no other does, and stands on a simple property that only `properties` lead to.
HEADER_KEYWORD = "x-mcp-header"
HEADER_SYNTAX = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
HEADER_TYPES = ("string", "integer", "boolean")

# basic/index: these fields hold a JSON Schema, which may use any keyword in any revision.
JSON_SCHEMA_FIELDS = (INPUT_SCHEMA, OUTPUT_SCHEMA, "requestedSchema")
DEFAULT_DIALECT = "2020-12"
"""The one dialect that every peer must know."""

# basic/utilities/tasks of 2025-11-25: this request gets the result of the one that began the task.
TASK_RESULT = "tasks/result"
TASK_ID = "taskId"

# The Tasks extension: these messages show a task, and a completed one holds its tool's result.
# The notification travels on a subscription with this key in its filter.
GET_TASK = "tasks/get"
TASK_CHANGED = "notifications/tasks"
TASK_FILTER_KEY = "taskIds"
TASK_COMPLETED = "completed"

# The Tasks extension: only a request that declares it is served these methods, or such a
# subscription. Any other gets this error. The last two methods have an empty result.
TASKS = "io.modelcontextprotocol/tasks"
TASK_METHODS = (GET_TASK, "tasks/update", "tasks/cancel")
MISSING_CAPABILITY = -32021

# MCP Apps: the methods with this prefix load a view, so they come before its handshake.
SANDBOX_METHODS = "ui/notifications/sandbox-"

# MCP Apps: a tool names its view by a URI of this scheme, and the view is read with this type.
APPS = "io.modelcontextprotocol/ui"
APPS_META_KEY = "ui"
VIEW_URI = "resourceUri"
VIEW_SCHEME = "ui://"
VIEW_TYPE = "text/html;profile=mcp-app"
READ_RESOURCE = "resources/read"

# MCP Apps: a client that declares the extension lists the types of view that it can show.
APPS_MIME_TYPES = "mimeTypes"

# client/roots and MCP Apps: a root is a file, and a view has its scheme.
REQUIRED_PREFIXES = {("Root", "uri"): "file://", ("McpUiToolMeta", VIEW_URI): VIEW_SCHEME}
