"""A server's side of one connection. Only this module knows which release the client speaks."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_core import from_json

from .wire import ProtocolError
from .wire import unified as mcp
from .wire.extensions import negotiate
from .wire.unified.extensions import tasks

HANDSHAKE_REVISIONS = mcp.METHODS["initialize"].revisions
"""The releases that agree on a version once. In the others, every request names its own."""
BATCH_REVISION = "2025-03-26"
"""The one release in which a line may hold several messages."""

Send = Callable[[bytes], None]
"""Writes one message to the client."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Context:
    """A handler's way to reach the client while it works on a request."""

    revision: str
    meta: mcp.RequestMetaObject
    server: mcp.ServerCapabilities
    send: Send

    @property
    def client(self) -> mcp.ClientCapabilities:
        """What the client has declared for this request."""
        return self.meta.client_capabilities or mcp.ClientCapabilities()

    def notify(
        self,
        method: str,
        params: mcp.NotificationParams | None = None,
        fill: Mapping[str, Any] | None = None,
    ) -> None:
        """Send a notification, as the client's release says it."""
        self.send(mcp.encode_message(method, params, revision=self.revision, fill=fill))

    def report_progress(self, progress: float, total: float, message: str | None = None) -> None:
        """Say how far the work is, if the client asked to be told."""
        token = self.meta.progress_token
        if token is not None:
            params = mcp.ProgressNotificationParams(
                progress_token=token, progress=progress, total=total, message=message
            )
            self.notify("notifications/progress", params)


@dataclass(frozen=True)
class Server:
    """What the SDK's user writes."""

    info: mcp.Implementation
    capabilities: mcp.ServerCapabilities
    handle: Callable[[mcp.JSONRPCRequest, Context], mcp.Result]
    """Returns a request's result, or raises `ProtocolError`."""


class Session:
    """Reads each message by the client's release, and writes each result for that release."""

    def __init__(self, server: Server, revision: str | None = None) -> None:
        self.server = server
        self.revision = revision
        """The release of messages that name none. `initialize` sets it."""

    def receive(self, line: bytes, send: Send) -> bytes | None:
        """Return the reply to a line, if it needs one. `send` takes what precedes the reply."""
        members = _batch_members(line) if self.revision == BATCH_REVISION else []
        if not members:
            return self._reply(line, send)
        replies = [self._reply(member, send) for member in members]
        joined = b",".join(reply for reply in replies if reply is not None)
        return b"[" + joined + b"]" if joined else None

    def handle(self, request: mcp.JSONRPCRequest, context: Context) -> mcp.Result:
        """Answer the protocol's own requests, and pass the others to the server."""
        match request:
            case mcp.InitializeRequest():
                return self._initialize(request.params)
            case mcp.PingRequest():
                return mcp.Result()
            case mcp.DiscoverRequest():
                return mcp.DiscoverResult(
                    supported_versions=list(mcp.REVISIONS),
                    capabilities=self.server.capabilities,
                    meta=mcp.ResultMetaObject(server_info=self.server.info),
                )
        if self.revision is None and context.meta.protocol_version is None:
            advice = "Send initialize first, or name a protocol version in _meta"
            raise ProtocolError(mcp.INVALID_PARAMS, advice)
        return self.server.handle(request, context)

    def observe(self, message: mcp.Message) -> None:
        """Take a notification or a response. This SDK has no use for any, but a subclass may."""

    def _initialize(self, params: mcp.InitializeRequestParams) -> mcp.InitializeResult:
        offer = params.protocol_version
        self.revision = offer if offer in HANDSHAKE_REVISIONS else HANDSHAKE_REVISIONS[-1]
        return mcp.InitializeResult(
            protocol_version=self.revision,
            capabilities=_offered(self.server.capabilities, self.revision),
            server_info=self.server.info,
        )

    def _revision_of(self, message: object = None) -> str:
        """Return the release that a message names, or else the session's."""
        return mcp.revision_of(message) or self.revision or HANDSHAKE_REVISIONS[-1]

    def _reply(self, data: object, send: Send) -> bytes | None:
        try:
            message = mcp.parse_message(
                data, default_revision=self._revision_of(), sender="client", extensions=[tasks]
            )
            if isinstance(message, list):
                raise ProtocolError(mcp.INVALID_REQUEST, "A batch cannot hold another batch")
        except ProtocolError as error:
            if not error.needs_response:
                logger.warning("Ignored a bad message: %s", error)
                return None
            return error_reply(error.request_id, error, self._revision_of(data))
        if not isinstance(message, mcp.JSONRPCRequest):
            self.observe(message)
            return None

        revision = self._revision_of(message)
        meta = message.params.meta if message.params else None
        context = Context(revision, meta or mcp.RequestMetaObject(), self.server.capabilities, send)
        try:
            result = self.handle(message, context)
            # The answer to `initialize` is already in the release that it agrees on.
            return mcp.encode_response(message.id, result, revision=self._revision_of(message))
        except ProtocolError as error:
            # This includes `ConversionError`, for a result that the release cannot say.
            return error_reply(message.id, error, revision)
        except Exception:
            logger.exception("The handler of %s failed", message.method)
            failure = ProtocolError(mcp.INTERNAL_ERROR, "Internal error")
            return error_reply(message.id, failure, revision)


def _offered(capabilities: mcp.ServerCapabilities, revision: str) -> mcp.ServerCapabilities:
    """Leave out the extensions that are not for a release."""
    # A client that offered the same would agree on all that the release can have.
    enable = list(capabilities.extensions or {})
    possible = negotiate(capabilities, capabilities, enable=enable, revision=revision)
    offers = {identifier: each.server for identifier, each in possible.items()}
    return capabilities.model_copy(update={"extensions": offers or None})


def error_reply(id: mcp.RequestId | None, error: ProtocolError, revision: str) -> bytes:
    """Return an error response. An unknown id is written as `null`, as JSON-RPC asks."""
    return mcp.encode_response(id, error, revision=revision, null_id=True)


def _batch_members(line: bytes) -> list[object]:
    """Split a batch, so that one bad member does not fail the others. Other lines have none."""
    try:
        value = from_json(line)
    except ValueError:
        return []
    return value if isinstance(value, list) else []
