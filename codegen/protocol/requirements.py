"""What the specification's prose demands of a conversation, beyond the rules of the parsers.

Those are in `conventions`, and reach each revision through its `Contract`. Each group here names
the page of the specification that it comes from, in 2026-07-28 unless it says otherwise.
"""

import re

from codegen.protocol import conventions

# basic/index: the keys of `_meta` are an optional prefix of labels, and a name.
_LABEL = "[A-Za-z]([A-Za-z0-9-]*[A-Za-z0-9])?"
META_KEY_SYNTAX = re.compile(
    rf"({_LABEL}(\.{_LABEL})*/)?([A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?)?"
)
META_KEY_SYNTAX_SINCE = "2025-06-18"

# JSON-RPC 2.0, section 5: these errors answer under `null`, since the id could not be read.
CODES_WITHOUT_ID = (-32700, -32600)

# basic/lifecycle of 2025-11-25: the answer to the handshake names the session's revision.
HANDSHAKE = conventions.HANDSHAKE_METHODS[0]
HANDSHAKE_VERSION = "protocolVersion"
CAPABILITIES = "capabilities"
EXPERIMENTAL_CAPABILITIES = "experimental"

# basic/versioning: a client may send this to any server, and shake hands if it gets an error.
PROBE = "server/discover"
PROBE_VERSIONS = "supportedVersions"

# basic/versioning, and basic/patterns/mrtr: a server asks only for what the client has declared.
CLIENT_CAPABILITY = {
    "roots/list": "roots",
    "sampling/createMessage": "sampling",
    "elicitation/create": "elicitation",
}
INPUT_REQUESTS = "inputRequests"

# basic/utilities/ping of 2025-11-25: the answer is empty.
PING = "ping"

# basic/patterns/cancellation: a cancelled request may or may not get its answer.
CANCELLED = "notifications/cancelled"
CANCELLED_ID = "requestId"

# basic/patterns/progress: a token is a string or an integer from an open request, and the
# progress grows with each notification.
PROGRESS = "notifications/progress"
PROGRESS_TOKEN = "progressToken"
PROGRESS_VALUE = "progress"

# server/utilities/logging: a server logs only for a request that gives a level.
LOG_MESSAGE = "notifications/message"
LOG_LEVEL_KEY = "io.modelcontextprotocol/logLevel"
SET_LOG_LEVEL = "logging/setLevel"
"""A revision that has this method lets a server log unasked."""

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

# basic/index: these fields hold a JSON Schema, which may use any keyword in any revision.
JSON_SCHEMA_FIELDS = (INPUT_SCHEMA, OUTPUT_SCHEMA, "requestedSchema")

# basic/utilities/tasks of 2025-11-25: this request gets the result of the one that began the task.
TASK_RESULT = "tasks/result"
TASK_ID = "taskId"

# client/roots: a root is a file.
REQUIRED_PREFIXES = {("Root", "uri"): "file://"}
