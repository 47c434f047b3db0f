"""What a schema cannot say about converting: a maintainer's answers, and MCP's own rewrites."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass, field

from codegen.errors import Span
from codegen.model.schema import Schema
from codegen.model.types import UNKNOWN, Array, Json, Map, Scalar, Type
from codegen.protocol import conventions

QUESTIONS_FILE = "open-questions.txt"
"""The file of `unified` that holds the open questions, so that a rerun can list them too."""


class Verdict(enum.Enum):
    """What an answer says. The value is the key of the entry that says it."""

    SAME = "same"
    RESHAPE = "was"
    SAME_VALUES = "same-values"
    UNRELATED = "unrelated"
    FILL = "fill"
    REFIT = "up"
    DROP = "drop"
    KEEP = "keep"
    INSTEAD = "instead"
    REFUSE = "refuse"


@dataclass(frozen=True, slots=True)
class Answer:
    """One statement of `[[tool.mcp-typegen.conversions]]`."""

    verdict: Verdict
    names: tuple[str, ...]
    """The earlier and the later name for `same`, any number for `unrelated`, and else one."""
    span: Span | None = field(default=None, compare=False, repr=False)
    """Where the user wrote it. MCP's own answers have none, and may match nothing."""
    values: tuple[Scalar, ...] = ()
    fill: Json = field(default=None, hash=False)
    up: str | None = None
    down: str | None = None
    instead: str | None = None
    was: tuple[str, ...] = ()
    now: tuple[str, ...] = ()


NAMES_SETTLED_IN = "2026-07-28"
"""Up to this release of MCP, a name has its newest meaning, as it has in the official SDK.

So `JSONRPCResponse` and `EnumSchema` are unions, although they began as classes.
"""
VERSION = f"RequestMetaObject.{conventions.VERSION_KEY}"
BOOKKEEPING = (
    VERSION,
    f"RequestMetaObject.{conventions.CAPABILITIES_KEY}",
    "RequestMetaObject.io.modelcontextprotocol/clientInfo",
    "ResultMetaObject.io.modelcontextprotocol/serverInfo",
    f"NotificationMetaObject.{conventions.SUBSCRIPTION_KEY}",
    f"SubscriptionsListenResultMetaObject.{conventions.SUBSCRIPTION_KEY}",
    "CacheableResult.ttlMs",
    "CacheableResult.cacheScope",
    "ElicitRequestFormParams.mode",
)
"""The keys that go without the peer learning less. Older releases have a handshake for most."""
FREE_FORM = ("Tool.inputSchema", "Tool.outputSchema")
"""The types in which every key is the user's own, whichever of them a release declares."""
LOSSLESS = ("TitledSingleSelectEnumSchema",)
"""The types whose `instead` says all that they say."""
WHERE_ABSENT = {
    "CallToolResult.structuredContent": "structured_as_text",
    "CreateMessageRequestParams.tools": "drop_if_empty",
    "CreateMessageRequestParams.toolChoice": "demand_no_tool",
    "InputResponseRequestParams.inputResponses": "drop_if_empty",
}
"""The function of `runtime/unified/mcp_rules.py` that sees a key before it is left out."""
WHERE_PRESENT = {
    "Tool.inputSchema": "add_object_type",
    "CacheableResult.ttlMs": "whole_milliseconds",
    "Task.ttl": "whole_milliseconds",
    "Task.pollInterval": "whole_milliseconds",
    "TaskMetadata.ttl": "whole_milliseconds",
    "tasks.Task.ttlMs": "whole_milliseconds",
    "tasks.Task.pollIntervalMs": "whole_milliseconds",
    "CreateMessageRequestParams.maxTokens": "whole_number",
    "CompleteResult.completion.total": "whole_number",
    "Error.code": "whole_number",
    "Resource.size": "whole_number",
    "StringSchema.minLength": "whole_number",
    "StringSchema.maxLength": "whole_number",
    "TitledMultiSelectEnumSchema.minItems": "whole_number",
    "TitledMultiSelectEnumSchema.maxItems": "whole_number",
    "UntitledMultiSelectEnumSchema.minItems": "whole_number",
    "UntitledMultiSelectEnumSchema.maxItems": "whole_number",
}
"""The function that sees a key in every release which has it.

TypeScript has only `number`, but the official clients refuse a fraction under these keys.
"""
CHANGE_THE_OBJECT = ("structured_as_text", "wrap_structured")
"""The functions that are given the finished object, because they change other keys too."""
MAY_DROP = ("drop_if_empty", "offer_only_forms")
"""The functions that may answer that the key is to be left out."""
ADVICE = {
    "task": "core tasks of 2025-11-25 and the Tasks extension do not convert into each other, "
    "because no whole flow can without a session"
}
"""What to add to the refusal of a class, a key or a method that has a certain word in its name."""


def rewrites(schema: Schema) -> Iterator[tuple[str, str]]:
    """Yield each key that a revision takes in fewer forms, with the function that rewrites it."""

    def arms(path: str) -> list[Type]:
        owner, _, key = path.rpartition(".")
        names = (each.name for each in schema.own() if each.path == owner)
        member = schema.members(next(names, "")).get(key)
        return schema.arms(member.type) if member else []

    for path in ("CallToolResult.structuredContent", "ToolResultContent.structuredContent"):
        if arms(path) not in ([], [UNKNOWN]):
            yield path, "wrap_structured"
    if arms("Tool.outputSchema.type"):
        yield "Tool.outputSchema", "wrap_output_schema"
    for path in ("Tool.inputSchema.properties", "Tool.outputSchema.properties"):
        if arms(path):
            yield path, "spell_out_booleans"
    content = arms("SamplingMessage.content")
    if content and not any(isinstance(arm, Array) for arm in content):
        yield "SamplingMessage.content", "only_block"
    if any(isinstance(arm, Map) for arm in arms("ClientCapabilities.elicitation")):
        yield "ClientCapabilities.elicitation", "offer_only_forms"
