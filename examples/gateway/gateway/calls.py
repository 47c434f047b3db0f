"""Carries an older server's requests to a 2026-07-28 client, inside the results of its calls."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import Any

from .peer import Peer
from .wire import unified as mcp

SECONDS_TO_ANSWER = 600
QUESTION_KEY = "question"
CAPABILITY_FOR = {
    "elicitation/create": "elicitation",
    "roots/list": "roots",
    "sampling/createMessage": "sampling",
}


@dataclass
class Question:
    """A request of the server's, and the answer that the server is waiting for."""

    request: Any
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)

    def fail(self, message: str) -> None:
        if not self.answer.done():
            self.answer.set_exception(mcp.ProtocolError(mcp.INTERNAL_ERROR, message))


@dataclass
class Call:
    """One request to the server. For the client it is several, if questions come in between."""

    method: str
    work: asyncio.Task[Any]
    token: str
    """The progress token that the server knows. The client may give a new one with each retry."""


class Calls:
    """The client's requests that the server is working on.

    On stdio, a server's request does not say which call it is for. So it travels in the result of
    whichever call has waited longest, and its answer finds the server's request all the same.
    """

    def __init__(self, server: Peer) -> None:
        self._server = server
        self._questions: asyncio.Queue[Question] = asyncio.Queue()
        self._paused: dict[str, tuple[Call, Question, asyncio.TimerHandle]] = {}
        """The calls that wait for a retry, by their `requestState`."""
        self.progress_tokens: dict[object, mcp.ProgressToken] = {}
        """The client's current token for each token that the server knows."""

    async def ask(self, request: mcp.JSONRPCRequest) -> Any:
        """Return the client's answer to a request of the server's."""
        question = Question(request.model_copy(update={"id": None}))
        self._questions.put_nowait(question)
        try:
            return await asyncio.wait_for(question.answer, SECONDS_TO_ANSWER)
        except TimeoutError:
            raise mcp.ProtocolError(mcp.INTERNAL_ERROR, "The client did not answer") from None

    async def forward(self, request: mcp.JSONRPCRequest) -> Any:
        """Start a call or go on with one. Return its result, or a question of the server's."""
        params = request.params or mcp.RequestParams()
        meta = params.meta or mcp.RequestMetaObject()
        can_ask = isinstance(params, mcp.InputResponseRequestParams)
        if isinstance(params, mcp.InputResponseRequestParams) and params.request_state:
            call = self._resume(request.method, params.request_state, params.input_responses or {})
        else:
            call = self._start(request.method, params, meta)
        if meta.progress_token is not None:
            self.progress_tokens[call.token] = meta.progress_token
        try:
            while can_ask and (question := await self._next_question(call)):
                capability = CAPABILITY_FOR[question.request.method]
                if getattr(meta.client_capabilities, capability, None) is not None:
                    return self._pause(call, question)
                question.fail(f"The client has not declared the capability {capability}")
            return await call.work
        except asyncio.CancelledError:
            call.work.cancel()
            raise
        finally:
            self.progress_tokens.pop(call.token, None)

    def _start(self, method: str, params: mcp.RequestParams, meta: mcp.RequestMetaObject) -> Call:
        token = secrets.token_hex(8)
        if meta.progress_token is not None:
            meta = meta.model_copy(update={"progress_token": token})
        request = self._server.request(method, params.model_copy(update={"meta": meta}))
        return Call(method, asyncio.create_task(request), token)

    async def _next_question(self, call: Call) -> Question | None:
        """Wait for a question that is still open. Return None if the call ends first."""
        while not call.work.done():
            taking = asyncio.create_task(self._questions.get())
            try:
                await asyncio.wait([call.work, taking], return_when=asyncio.FIRST_COMPLETED)
            except asyncio.CancelledError:
                if taking.done():
                    self._questions.put_nowait(taking.result())
                raise
            finally:
                taking.cancel()
            if taking.done() and not taking.result().answer.done():
                return taking.result()
        return None

    def _pause(self, call: Call, question: Question) -> mcp.InputRequiredResult:
        state = secrets.token_urlsafe()

        def give_up() -> None:
            del self._paused[state]
            call.work.cancel()

        timer = asyncio.get_running_loop().call_later(SECONDS_TO_ANSWER, give_up)
        self._paused[state] = call, question, timer
        questions = {QUESTION_KEY: question.request}
        return mcp.InputRequiredResult(input_requests=questions, request_state=state)

    def _resume(self, method: str, state: str, answers: dict[str, Any]) -> Call:
        if state not in self._paused or self._paused[state][0].method != method:
            raise mcp.ProtocolError(mcp.INVALID_PARAMS, "Unknown or expired requestState")
        call, question, timer = self._paused.pop(state)
        timer.cancel()
        if QUESTION_KEY not in answers:
            self._questions.put_nowait(question)
        elif not question.answer.done():
            question.answer.set_result(answers[QUESTION_KEY])
        return call
