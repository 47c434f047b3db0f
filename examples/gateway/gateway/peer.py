"""One end of the gateway: it reads and writes unified messages in the release of one peer."""

import asyncio
import itertools
import json
import logging
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from pydantic import ValidationError

from .wire import unified as mcp

HANDSHAKE_REVISIONS = mcp.METHODS["initialize"].revisions
SECONDS_TO_FINISH = 0.3

OnRequest = Callable[[mcp.JSONRPCRequest], Awaitable[Any]]
"""Returns the result of a request, or raises `ProtocolError`."""
OnNotification = Callable[[mcp.JSONRPCNotification], None]

logger = logging.getLogger(__name__)


class Peer:
    """The gateway's connection to the client or to the server.

    Each request from the peer runs as a task. Cancelling that request cancels the task, and a task
    that is cancelled while it waits in `request` cancels its own request in turn.
    """

    def __init__(
        self, side: Literal["client", "server"], revision: str, write: Callable[[bytes], None]
    ) -> None:
        self.side = side
        self.revision = revision
        self._write = write
        self._ids = itertools.count(1)
        self._awaited: dict[object, asyncio.Future[object]] = {}
        """The response to each open request of the gateway's, by its id."""
        self._serving: dict[mcp.RequestId, asyncio.Task[bytes]] = {}
        """The task that makes the response to each open request of the peer's, by its id."""
        self._replies: set[asyncio.Task[None]] = set()
        self._closed: mcp.ProtocolError | None = None

    def new_id(self) -> int:
        """Return an id for a request. The gateway has its own, so they never clash with a peer's."""
        return next(self._ids)

    async def request(self, method: str, params: Any = None, *, id: int | None = None) -> Any:
        """Send a request and return its result. An error response is raised as `ProtocolError`."""
        if self._closed:
            raise self._closed
        id = id or self.new_id()
        self._send(method, params, id)
        self._awaited[id] = asyncio.get_running_loop().create_future()
        try:
            data = await self._awaited[id]
        except asyncio.CancelledError:
            if method != "initialize":
                self.notify("notifications/cancelled", {"requestId": id})
            raise
        finally:
            del self._awaited[id]
        return self._result(method, data)

    def notify(self, method: str, params: Any = None, fill: dict[str, Any] | None = None) -> None:
        """Send a notification."""
        self._send(method, params, None, fill)

    def _send(
        self, method: str, params: Any, id: int | None, fill: dict[str, Any] | None = None
    ) -> None:
        if method in mcp.METHODS:
            if method == "elicitation/create":
                # 2025-11-25 wants an id for a visit to a URL, and 2026-07-28 has none to pass on.
                fill = {"elicitationId": str(id)}
            line = mcp.encode_message(method, params, id=id, revision=self.revision, fill=fill)
        else:
            message = (
                mcp.JSONRPCNotification(method=method, params=params)
                if id is None
                else mcp.JSONRPCRequest(id=id, method=method, params=params)
            )
            line = mcp.convert(message, to=self.revision).value.model_dump_json().encode()
        self._write(line + b"\n")

    def _result(self, method: str, data: object) -> Any:
        response: object
        try:
            if method in mcp.METHODS:
                response = mcp.parse_response(method, data, revision=self.revision)
            else:
                response = mcp.parse_message(data, revision=self.revision)
        except mcp.ProtocolError as error:
            message = f"The {self.side} sent a bad response to {method}: {error}"
            raise mcp.ProtocolError(mcp.INTERNAL_ERROR, message) from None
        if isinstance(response, mcp.JSONRPCErrorResponse):
            failure = response.error
            raise mcp.ProtocolError(int(failure.code), failure.message, failure.data)
        assert isinstance(response, mcp.JSONRPCResultResponse)
        return response.result

    async def read(
        self, lines: asyncio.StreamReader, on_request: OnRequest, on_notification: OnNotification
    ) -> None:
        """Handle the peer's messages until it closes its output."""
        async for line in lines:
            try:
                data = json.loads(line)
            except (ValueError, RecursionError):
                logger.warning("The %s sent a line that is not JSON: %.100r", self.side, line)
                if self.side == "client":
                    error = mcp.ProtocolError(mcp.PARSE_ERROR, "Parse error")
                    self._write(mcp.encode_response(None, error, revision=self.revision) + b"\n")
                continue
            batch = data if isinstance(data, list) else [data]
            started = [self._receive(each, on_request, on_notification) for each in batch]
            tasks = [task for task in started if task]
            if tasks:
                reply = asyncio.create_task(self._reply(tasks, as_batch=batch is data))
                self._replies.add(reply)
                reply.add_done_callback(self._replies.discard)
            # Let a new task start, so that the other side gets the messages in the same order.
            await asyncio.sleep(0)

    def _receive(
        self, data: Any, on_request: OnRequest, on_notification: OnNotification
    ) -> asyncio.Task[bytes] | None:
        """Take one message. For a request, return the task that makes its response."""
        id = data.get("id") if isinstance(data, dict) else None
        has_id = isinstance(id, str | int | float)
        if has_id and "method" in data:
            assert id is not None
            self._serving[id] = asyncio.create_task(self._serve(id, data, on_request))
            return self._serving[id]
        if has_id:
            if id in self._awaited and not self._awaited[id].done():
                self._awaited[id].set_result(data)
            return None
        try:
            message = self._parse(data, mcp.JSONRPCNotification)
            if isinstance(message, mcp.CancelledNotification):
                self._cancel(message.params.request_id if message.params else None)
            elif isinstance(message, mcp.JSONRPCNotification):
                on_notification(message)
            else:
                logger.warning("The %s reported an error: %.300r", self.side, data)
        except mcp.ProtocolError as error:
            logger.warning("Dropped a notification from the %s: %s", self.side, error)
        return None

    def _cancel(self, id: mcp.RequestId | None) -> None:
        if self.side == "server" and self.revision not in HANDSHAKE_REVISIONS:
            # Such a server has no requests of its own, and ends a subscription this way.
            if id in self._awaited and not self._awaited[id].done():
                error = mcp.ProtocolError(mcp.INTERNAL_ERROR, "The server ended the request")
                self._awaited[id].set_exception(error)
        elif id is not None and id in self._serving:
            self._serving[id].cancel()

    def _parse(
        self, data: Any, envelope: type[mcp.JSONRPCRequest | mcp.JSONRPCNotification]
    ) -> Any:
        """Parse a message. Of one whose method no release has, only the envelope is checked."""
        method = data.get("method") if isinstance(data, dict) else None
        if not isinstance(method, str) or method in mcp.METHODS:
            return mcp.parse_message(data, revision=self.revision, sender=self.side)
        try:
            return envelope.model_validate(data, by_name=False)
        except ValidationError:
            raise mcp.ProtocolError(mcp.INVALID_REQUEST, f"Invalid message for {method}") from None

    async def _serve(self, id: mcp.RequestId, data: Any, on_request: OnRequest) -> bytes:
        try:
            request = self._parse(data, mcp.JSONRPCRequest)
            result = await on_request(request)
            return mcp.encode_response(id, result, revision=self.revision, method=request.method)
        except mcp.ProtocolError as error:
            failure = error
        except asyncio.CancelledError:
            if self._closed is None:
                raise
            failure = self._closed
        except Exception:
            logger.exception("The gateway failed on a request from the %s", self.side)
            failure = mcp.ProtocolError(mcp.INTERNAL_ERROR, "Internal error in the gateway")
        finally:
            self._serving.pop(id, None)
        return mcp.encode_response(id, failure, revision=self.revision)

    async def _reply(self, tasks: list[asyncio.Task[bytes]], *, as_batch: bool) -> None:
        """Write the responses to one line's requests. One that was cancelled gets none."""
        await asyncio.wait(tasks)
        responses = b",".join(task.result() for task in tasks if not task.cancelled())
        if responses:
            self._write(b"[" + responses + b"]\n" if as_batch else responses + b"\n")

    async def close(self, error: mcp.ProtocolError) -> None:
        """Fail the open requests in both directions, but first pass on the answers that came."""
        self._closed = error
        for response in self._awaited.values():
            if not response.done():
                response.set_exception(error)
        if self._replies:
            await asyncio.wait(self._replies, timeout=SECONDS_TO_FINISH)
        for task in self._serving.values():
            task.cancel()
        await asyncio.gather(*self._replies)
