"""An SDK that writes only the session and the transport. Its models are generated into `wire`."""

from .client import tool_names
from .session import Context, Server, Session
from .stdio import serve_stdio
from .tasks import Job, TaskRequest, TaskStore
from .wire import ProtocolError

__all__ = [
    "Context",
    "Job",
    "ProtocolError",
    "Server",
    "Session",
    "TaskRequest",
    "TaskStore",
    "serve_stdio",
    "tool_names",
]
