"""What the example's session leaves out: logging, client capabilities, and asking the client.

Handlers are written for the newest release. They find the client's capabilities and log level in
`_meta`, and ask for input by returning an `InputRequiredResult`. This session makes both work on
the releases that have a handshake.
"""

import itertools
import queue
from dataclasses import replace

from tiny_sdk import Context, ProtocolError, Server, Session
from tiny_sdk.session import HANDSHAKE_REVISIONS
from tiny_sdk.wire import unified as mcp

ANSWER_TIMEOUT_SECONDS = 60
CAPABILITY_OF_METHOD = {
    "elicitation/create": "elicitation",
    "roots/list": "roots",
    "sampling/createMessage": "sampling",
}

Response = mcp.JSONRPCResultResponse | mcp.JSONRPCErrorResponse


def client_supports(request: mcp.InputRequest, context: Context) -> bool:
    """Tell whether the client has declared the capability that a request needs."""
    return context.client.has_field(CAPABILITY_OF_METHOD[request.method])


class FullSession(Session):
    """A session whose `receive` is called from several threads, one for each HTTP request."""

    def __init__(self, server: Server, revision: str | None = None) -> None:
        super().__init__(server, revision)
        self._capabilities: mcp.ClientCapabilities | None = None
        self._log_level: mcp.LoggingLevel | None = None
        self._request_ids = itertools.count(1)
        self._waiting: dict[mcp.RequestId | None, queue.SimpleQueue[Response]] = {}

    def handle(self, request: mcp.JSONRPCRequest, context: Context) -> mcp.Result:
        if isinstance(request, mcp.InitializeRequest):
            self._capabilities = request.params.capabilities
        if isinstance(request, mcp.SetLevelRequest):
            self._log_level = request.params.level
            return mcp.Result()

        has_handshake = context.revision in HANDSHAKE_REVISIONS
        if has_handshake:
            remembered = {"client_capabilities": self._capabilities, "log_level": self._log_level}
            context = replace(context, meta=context.meta.model_copy(update=remembered))
        while True:
            result = super().handle(request, context)
            if not isinstance(result, mcp.InputRequiredResult):
                return result
            _check_capabilities(result, context)
            if not has_handshake:
                return result
            self._add_answers(request, result, context)

    def observe(self, message: mcp.Message) -> None:
        if isinstance(message, Response):
            inbox = self._waiting.get(message.id)
            if inbox is not None:
                inbox.put(message)

    def _add_answers(
        self, request: mcp.JSONRPCRequest, needed: mcp.InputRequiredResult, context: Context
    ) -> None:
        """Make a request into the retry that a client of the newest release would send."""
        if not isinstance(request.params, mcp.InputResponseRequestParams):
            raise TypeError(f"the handler of {request.method} cannot ask for input")
        questions = needed.input_requests or {}
        answers = {key: self._ask(question, context) for key, question in questions.items()}
        request.params.input_responses = answers
        request.params.request_state = needed.request_state

    def _ask(self, question: mcp.InputRequest, context: Context) -> mcp.InputResponse:
        """Send a real request, and wait until another thread has received its response."""
        id = next(self._request_ids)
        revision = context.revision
        message = mcp.encode_message(question.method, question.params, id=id, revision=revision)
        self._waiting[id] = queue.SimpleQueue()
        try:
            context.send(message)
            response = self._waiting[id].get(timeout=ANSWER_TIMEOUT_SECONDS)
        except queue.Empty:
            reason = f"The client did not answer {question.method}"
            raise ProtocolError(mcp.INTERNAL_ERROR, reason) from None
        finally:
            del self._waiting[id]
        if isinstance(response, mcp.JSONRPCErrorResponse):
            reason = f"The client refused {question.method}: {response.error.message}"
            raise ProtocolError(mcp.INTERNAL_ERROR, reason)
        return mcp.parse_result(question.method, response.result, revision=revision)


def _check_capabilities(result: mcp.InputRequiredResult, context: Context) -> None:
    missing: mcp.JSONObject = {}
    for request in (result.input_requests or {}).values():
        if not client_supports(request, context):
            missing[CAPABILITY_OF_METHOD[request.method]] = {}
    if missing:
        raise ProtocolError(
            mcp.MISSING_REQUIRED_CLIENT_CAPABILITY,
            f"The client has not declared {' or '.join(missing)}",
            {"requiredCapabilities": missing},
        )
