"""The rules of the specification's prose that some releases have and others lack.

`validate` asks a rule whether it applies to a release, and the diff reports each rule that applies
to only one of its two sides. A rule that every release has needs no record here. Nor does a rule
about a method or a field that comes and goes with it, because the diff reports that already.
"""

from dataclasses import dataclass

from codegen.model.schema import Schema
from codegen.protocol import conventions


@dataclass(frozen=True, slots=True)
class ProseRule:
    """A MUST that no type shows."""

    path: str
    """The method, key or keyword that the rule is about. Accept files name the rule by this."""
    sides: tuple[str, ...]
    """The sides that have to keep the rule."""
    demand: str
    """What the rule asks for, as the diff says it."""
    since: str
    """The first release that has the rule."""

    def applies_to(self, schema: Schema) -> bool:
        """Tell whether a schema is a revision of MCP that has this rule."""
        return conventions.is_as_new_as(schema, self.since)


_BOTH, _SERVER = conventions.SENDERS, ("server",)

# basic/index
META_KEY_NAMES = ProseRule(
    "_meta",
    _BOTH,
    "a key of _meta is a name with an optional prefix, as in com.example/name",
    since="2025-06-18",
)
TRACE_PARENT = ProseRule(
    "_meta.traceparent",
    _BOTH,
    "traceparent in _meta has the form that W3C Trace Context gives it",
    since="2026-07-28",
)

# basic/lifecycle of 2025-06-18
DECLARED_CAPABILITIES = ProseRule(
    "capabilities",
    _BOTH,
    "each side uses only the capabilities that the other has declared",
    since="2025-06-18",
)

# client/elicitation and client/sampling
CAPABILITY_PARTS = ProseRule(
    "ClientCapabilities",
    _SERVER,
    "a server uses a mode of elicitation, or tools in sampling, only if the client declared it",
    since="2025-11-25",
)

# basic/transports/streamable-http
HEADER_KEYWORD = ProseRule(
    "x-mcp-header",
    _BOTH,
    "a tool's argument with this keyword is a plain string, integer or boolean, and a client on"
    " HTTP copies it into a header",
    since="2026-07-28",
)

# server/utilities/logging
LOGS_ON_REQUEST = ProseRule(
    "notifications/message",
    _SERVER,
    "a server logs only while it serves a request that gives a log level",
    since="2026-07-28",
)


def every_rule() -> list[ProseRule]:
    """Return the rules of this module. They are in no list, so that none can be left out of it."""
    return [value for value in globals().values() if isinstance(value, ProseRule)]
