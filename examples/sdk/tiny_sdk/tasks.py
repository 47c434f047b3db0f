"""The Tasks extension: a tool's work goes on in a thread, and the client polls for its result."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

from .session import Context
from .wire import ProtocolError
from .wire import unified as mcp
from .wire.extensions import negotiate
from .wire.unified.extensions import tasks

LIFETIME_SECONDS = 3600
POLL_INTERVAL_MS = 200

TaskRequest = tasks.GetTaskRequest | tasks.UpdateTaskRequest | tasks.CancelTaskRequest

logger = logging.getLogger(__name__)


def has_tasks(context: Context) -> bool:
    """Tell whether both sides have the extension, in a release that it is for."""
    active = negotiate(context.client, context.server, enable=[tasks], revision=context.revision)
    return bool(active)


def require_tasks(context: Context) -> None:
    """Refuse a client that cannot follow a task."""
    negotiate(context.client, context.server, require=[tasks], revision=context.revision)


class _Cancelled(Exception):
    """Ends the work of a task that is no longer wanted."""


class Job:
    """A piece of work. It calls `sleep` and `ask`, and the store calls the other methods."""

    def __init__(self, context: Context) -> None:
        self.id = secrets.token_hex(16)
        self.expires = time.monotonic() + LIFETIME_SECONDS
        self._context = context
        self._changed = threading.Condition()
        self._created_at = self._updated_at = _now()
        self._is_cancelled = False
        self._outcome: mcp.CallToolResult | ProtocolError | None = None
        self._questions: mcp.InputRequests = {}
        self._answers: mcp.InputResponses = {}

    def sleep(self, seconds: float) -> None:
        """Wait for some time. If the task is cancelled meanwhile, the work ends here."""
        self._wait_for(lambda: False, seconds)

    def ask(self, questions: mcp.InputRequests) -> mcp.InputResponses:
        """Put questions to the client, and wait until it has answered them all."""
        require_tasks(self._context)
        with self._changed:
            self._questions, self._answers = dict(questions), {}
            self._note_change()
            self._wait_for(lambda: not self._questions, LIFETIME_SECONDS)
            if self._questions:
                raise _Cancelled
            return self._answers

    def _wait_for(self, is_ready: Callable[[], bool], seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_cancelled or is_ready(), seconds)
            if self._is_cancelled:
                raise _Cancelled

    def _note_change(self) -> None:
        self._updated_at = _now()
        self._changed.notify_all()

    def perform(self, work: "Work") -> None:
        """Do the work, and keep its outcome."""
        outcome: mcp.CallToolResult | ProtocolError
        try:
            outcome = work(self)
        except _Cancelled:
            return
        except ProtocolError as error:
            outcome = error
        except Exception:
            logger.exception("A task failed")
            outcome = ProtocolError(mcp.INTERNAL_ERROR, "Internal error")
        with self._changed:
            if not self._is_cancelled:
                self._outcome = outcome
                self._note_change()

    def answer(self, answers: Mapping[str, object], revision: str) -> None:
        """Take the answers to open questions. One under any other key is ignored."""
        with self._changed:
            typed = {
                key: mcp.parse_result(question.method, answers[key], revision=revision)
                for key, question in self._questions.items()
                if key in answers
            }
            for key, answer in typed.items():
                self._answers[key] = answer
                del self._questions[key]
                self._note_change()

    def cancel(self) -> None:
        """Stop the work, unless it is over."""
        with self._changed:
            if self._outcome is None and not self._is_cancelled:
                self._is_cancelled = True
                self._note_change()

    def details(self) -> dict[str, Any]:
        """Return the fields that every description of a task has."""
        return {
            "task_id": self.id,
            "created_at": self._created_at,
            "last_updated_at": self._updated_at,
            "ttl_ms": LIFETIME_SECONDS * 1000,
            "poll_interval_ms": POLL_INTERVAL_MS,
        }

    def state(self, revision: str) -> mcp.Result:
        """Return the answer to `tasks/get`."""
        with self._changed:
            details, outcome = self.details(), self._outcome
            if self._is_cancelled:
                return tasks.GetTaskResultCancelledTask(**details)
            if isinstance(outcome, ProtocolError):
                error = mcp.Error(code=outcome.code, message=outcome.message, data=outcome.data)
                return tasks.GetTaskResultFailedTask(error=error, **details)
            if outcome is not None:
                # The extension gives this field no type, so nothing would convert it later.
                result = mcp.convert(outcome, to=revision).value.model_dump()
                return tasks.GetTaskResultCompletedTask(result=result, **details)
            if self._questions:
                questions = dict(self._questions)
                return tasks.GetTaskResultInputRequiredTask(input_requests=questions, **details)
            return tasks.GetTaskResultWorkingTask(**details)


Work = Callable[[Job], mcp.CallToolResult]


class TaskStore:
    """A server's tasks. They belong to no session: whoever knows an id may ask for its task."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}

    def run(self, work: Work, context: Context) -> mcp.CallToolResult | tasks.CreateTaskResult:
        """Start work as a task. For a client without the extension, do it at once."""
        job = Job(context)
        if not has_tasks(context):
            return work(job)
        self._forget_expired()
        self._jobs[job.id] = job
        threading.Thread(target=job.perform, args=[work], daemon=True).start()
        return tasks.CreateTaskResult(status="working", **job.details())

    def handle(self, request: TaskRequest, context: Context) -> mcp.Result:
        """Answer one of the extension's requests."""
        require_tasks(context)
        job = self._jobs.get(request.params.task_id)
        if job is None:
            raise ProtocolError(mcp.INVALID_PARAMS, "Unknown task")
        match request:
            case tasks.GetTaskRequest():
                return job.state(context.revision)
            case tasks.UpdateTaskRequest():
                job.answer(request.params.input_responses, context.revision)
                return tasks.UpdateTaskResult()
            case tasks.CancelTaskRequest():
                job.cancel()
                return tasks.CancelTaskResult()

    def _forget_expired(self) -> None:
        for job in list(self._jobs.values()):
            if job.expires < time.monotonic():
                job.cancel()
                self._jobs.pop(job.id, None)


def _now() -> str:
    return datetime.now(UTC).isoformat()
