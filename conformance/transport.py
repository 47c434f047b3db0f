"""Streamable HTTP on loopback, with a session for each handshake and none for other requests."""

import contextlib
import json
import secrets
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from tiny_sdk import Server
from tiny_sdk.session import HANDSHAKE_REVISIONS, error_reply
from tiny_sdk.wire import unified as mcp

from .headers import VERSION_HEADER, header_mismatch
from .session import FullSession

PATH = "/mcp"
SESSION_HEADER = "Mcp-Session-Id"
LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


class HttpServer(ThreadingHTTPServer):
    """Serves on a free port, with a thread for each request."""

    def __init__(self, mcp_server: Server) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.mcp_server = mcp_server
        self.sessions: dict[str, FullSession] = {}
        self.url = f"http://127.0.0.1:{self.server_port}{PATH}"


class Exchange(BaseHTTPRequestHandler):
    """One HTTP request. The reply is plain JSON, unless other messages have to precede it."""

    server: HttpServer
    is_streaming = False

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not self._admit():
            return
        version = self.headers.get(VERSION_HEADER, HANDSHAKE_REVISIONS[-1])
        if SESSION_HEADER in self.headers:
            self._post_in_session(body)
        elif version in HANDSHAKE_REVISIONS and mcp.revision_of(body) is None:
            self._post_handshake(body)
        else:
            self._post_without_session(body, version)

    def do_DELETE(self) -> None:
        if self._admit():
            ended = self.server.sessions.pop(self.headers.get(SESSION_HEADER, ""), None)
            self._respond(HTTPStatus.OK if ended else HTTPStatus.NOT_FOUND)

    def do_GET(self) -> None:
        """Decline to open a stream that belongs to no request, as the protocol allows."""
        if self._admit():
            self._respond(HTTPStatus.METHOD_NOT_ALLOWED, headers={"Allow": "POST, DELETE"})

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the access log out of the suite's report."""

    def _admit(self) -> bool:
        """Refuse other paths, and what a web page sends after pointing its own name at us."""
        host = f"//{self.headers.get('Host', '')}"
        origin = self.headers.get("Origin", host)
        if not (_is_local(host) and _is_local(origin)):
            self._respond(HTTPStatus.FORBIDDEN)
            return False
        if self.path != PATH:
            self._respond(HTTPStatus.NOT_FOUND)
            return False
        return True

    def _post_handshake(self, body: bytes) -> None:
        session = FullSession(self.server.mcp_server)
        reply = session.receive(body, self._send_event)
        if session.revision is None:
            self._finish(reply, _status_without_session(reply))
            return
        session_id = secrets.token_hex(16)
        self.server.sessions[session_id] = session
        self._respond(HTTPStatus.OK, reply or b"", {SESSION_HEADER: session_id})

    def _post_in_session(self, body: bytes) -> None:
        session = self.server.sessions.get(self.headers[SESSION_HEADER])
        if session is None:
            self._respond(HTTPStatus.NOT_FOUND)
            return
        reply = session.receive(body, self._send_event)
        # Here 404 would mean that the session is over, so only unreadable input is an HTTP error.
        is_unreadable = _error_code(reply) in (mcp.PARSE_ERROR, mcp.INVALID_REQUEST)
        self._finish(reply, HTTPStatus.BAD_REQUEST if is_unreadable else HTTPStatus.OK)

    def _post_without_session(self, body: bytes, version: str) -> None:
        mismatch = header_mismatch(self.headers, body)
        if mismatch is None:
            reply = FullSession(self.server.mcp_server, version).receive(body, self._send_event)
        else:
            reply = error_reply(mismatch.request_id, mismatch, version)
        self._finish(reply, _status_without_session(reply))

    def _finish(self, reply: bytes | None, status: HTTPStatus) -> None:
        if reply is None:
            self._respond(HTTPStatus.ACCEPTED)
        elif self.is_streaming:
            self._send_event(reply)
        else:
            self._respond(status, reply)

    def _send_event(self, message: bytes) -> None:
        if not self.is_streaming:
            self.is_streaming = True
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
        # A client cancels a request by closing its stream. What follows has no reader.
        with contextlib.suppress(ConnectionError):
            self.wfile.write(b"data: " + message + b"\n\n")

    def _respond(
        self, status: HTTPStatus, body: bytes = b"", headers: dict[str, str] | None = None
    ) -> None:
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        if body:
            self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _is_local(url: str) -> bool:
    try:
        return urlsplit(url).hostname in LOCAL_HOSTS
    except ValueError:
        return False


def _error_code(reply: bytes | None) -> int | None:
    match json.loads(reply or "null"):
        case {"error": {"code": int(code)}}:
            return code
    return None


def _status_without_session(reply: bytes | None) -> HTTPStatus:
    match _error_code(reply):
        case None:
            return HTTPStatus.OK
        case mcp.METHOD_NOT_FOUND:
            return HTTPStatus.NOT_FOUND
        case mcp.INTERNAL_ERROR:
            return HTTPStatus.INTERNAL_SERVER_ERROR
    return HTTPStatus.BAD_REQUEST
