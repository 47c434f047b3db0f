"""What is remembered of one session between a client and a server."""

from dataclasses import dataclass, field
from typing import Literal

from codegen.protocol import requirements
from codegen.traffic.capabilities import Capabilities
from codegen.traffic.continuations import Pages, Retries
from codegen.traffic.findings import Finding
from codegen.traffic.pairing import OpenRequests, Request
from codegen.traffic.recent import Recent
from codegen.traffic.streams import LogLevels, Progress, Subscriptions
from codegen.traffic.tools import Flaws, Tools


@dataclass(slots=True)
class Session:
    """The state of a session. Each part has a limit on its size."""

    requests: OpenRequests = field(default_factory=OpenRequests)
    capabilities: Capabilities = field(default_factory=Capabilities)
    tools: Tools = field(default_factory=lambda: Tools(Flaws()))
    progress: Progress = field(default_factory=Progress)
    log_levels: LogLevels = field(default_factory=LogLevels)
    subscriptions: Subscriptions = field(default_factory=Subscriptions)
    retries: Retries = field(default_factory=Retries)
    pages: Pages = field(default_factory=Pages)
    tasks: Recent[str, Request] = field(default_factory=Recent)
    """The request that began each task."""
    sides: Literal["unknown", "both", "server"] = "unknown"
    """Whose messages the log holds."""
    parties: Literal["unknown", "core", "others"] = "unknown"
    """Whether the log is between a client and a server, or has other parties too, such as a view."""
    last_call: str | None = None
    """The method of the latest request or notification."""
    last_call_had_id: bool = True
    is_server_stateless: bool = False
    """Whether the server has answered in a revision that has no handshake."""
    held_back: list[Finding] = field(default_factory=list)
    """Findings that hold only for such a server. A handshake shows an older one, and drops them."""
    unread_requests: int = 0
    """How many requests could not be read, and may still get an answer."""

    def following(self) -> "Session":
        """Start the next session. A probe that timed out may still get its answer there."""
        session = Session(tools=Tools(self.tools.flaws), sides=self.sides)
        # A host's views stay open while it connects to another server.
        session.parties = "others" if self.parties == "others" else "core"
        for identifier, request in self.requests:
            if request.method == requirements.PROBE:
                request.is_cancelled = True
                session.requests.add(identifier, request)
        return session

    @property
    def is_waiting(self) -> bool:
        """Whether the log holds the client's requests, and one is open."""
        return self.sides == "both" and len(self.requests) > 0
