"""Checks a recorded conversation with the models that an SDK would use."""

import contextlib
import importlib
import json
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import IO, Any, NamedTuple

from codegen import text
from codegen.errors import InputError, Problem, Span
from codegen.protocol import conventions

LINE_BYTES = 64 << 20


@dataclass(frozen=True, slots=True)
class Violation:
    """A fault in one line of the traffic."""

    line: int
    path: str
    reason: str


@dataclass(slots=True)
class Use:
    """How much the traffic uses a deprecated feature."""

    message: str
    first_line: int


class _Asked(NamedTuple):
    """An open request. It has no method if nothing is known of its result."""

    method: str | None
    instead: Any
    """A class that may answer it in place of its own result."""


class _Fit(NamedTuple):
    """How well a result answers a request. The best sorts first."""

    broken: bool
    unknown_keys: int
    faults: list[tuple[str, str]]


class Conversation:
    """Pairs responses with requests. It keeps only the requests that are still open."""

    def __init__(self, root: ModuleType, name: str, *, extensions: bool) -> None:
        self.messages = 0
        self.uses: dict[str, Use] = {}
        self.counts: Counter[str] = Counter()
        self._root, self._revision = root, root.revision(name)
        if not hasattr(self._revision, "parse_message"):
            raise InputError(
                f"{name} declares no methods, so there is no traffic to check against it"
            )
        home = f"{self._revision.__name__}.extensions"
        modules = importlib.import_module(home).MODULES.values() if extensions else ()
        self._extensions = [importlib.import_module(f"{home}.{module}") for module in modules]
        # Each side numbers its own requests, so an id can be open twice.
        self._open: dict[object, list[_Asked]] = {}

    def check(self, stream: IO[bytes], file: str) -> Iterator[Violation]:
        """Yield the violations of each line as it is read."""
        for number, raw in enumerate(iter(lambda: stream.readline(LINE_BYTES + 1), b""), 1):
            text.check_size(len(raw), LINE_BYTES, f"line {number} of {file}")
            if line := text.decode(raw, file, number).strip():
                if line in ("[", "{") and not self.messages:
                    cause = "this is indented JSON; put each message on one line, as `jq -c` does"
                    raise InputError(Problem(cause, Span(file, number, 1, line)))
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always", self._root.MCPDeprecationWarning)
                    faults = self._line(line)
                records = (getattr(warning.message, "deprecation", None) for warning in caught)
                for record in dict.fromkeys(filter(None, records)):
                    self.uses.setdefault(record.feature, Use(record.message, number))
                    self.counts[record.feature] += 1
                yield from (Violation(number, path, reason) for path, reason in faults)

    def _line(self, line: str) -> list[tuple[str, str]]:
        faults = self._faults(line)
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        batch = isinstance(value, list) and value
        for at, item in enumerate(value if batch else [value]):
            self.messages += 1
            prefix = f"$[{at}]" if batch else "$"
            if batch and any(path != "$" for path, _ in faults):
                faults += [(prefix + p[1:], r) for p, r in self._faults(item)]
            if isinstance(item, dict) and type(item.get("id")) in (str, int, float):
                faults += [(prefix + path, reason) for path, reason in self._pair(item)]
        return list(dict.fromkeys(faults))

    def _faults(self, message: object) -> list[tuple[str, str]]:
        try:
            self._revision.parse_message(message, extensions=self._extensions)
        except self._root.ProtocolError as error:
            return list(error.violations)
        return []

    def _pair(self, message: dict[str, Any]) -> list[tuple[str, str]]:
        key = message["id"]
        if "method" in message:
            self._open.setdefault(key, []).append(self._asked(message))
            return []
        if key not in self._open:
            return [(".id", f"no open request has the id {json.dumps(key):.80}")]
        waiting, result = self._open[key], message.get("result")
        with warnings.catch_warnings(action="ignore"):
            rivals = waiting[-2:] if len(waiting) > 1 else []
            fits = [self._answer(each, result) for each in reversed(rivals)]
        best = min(range(len(fits)), key=fits.__getitem__, default=0)
        answered = waiting.pop(-1 - best)
        if not waiting:
            del self._open[key]
        return [(f".result{path[1:]}", why) for path, why in self._answer(answered, result).faults]

    def _asked(self, request: dict[str, Any]) -> _Asked:
        name, params = str(request["method"]), request.get("params")
        tables = (each.METHODS for each in (self._revision, *self._extensions))
        answerable = any(name in table and table[name].results for table in tables)
        key, deferred = conventions.DEFERRED_RESULT
        defers = isinstance(params, dict) and key in params
        instead = getattr(self._revision, deferred, None) if defers else None
        return _Asked(name if answerable else None, instead)

    def _answer(self, asked: _Asked, result: object) -> _Fit:
        if asked.method is None or not isinstance(result, dict):
            return _Fit(False, sys.maxsize, [])
        with contextlib.suppress(ValueError):
            if asked.instead is not None:
                return _Fit(False, len(asked.instead.model_validate(result).model_extra), [])
        try:
            made = self._revision.parse_result(asked.method, result, extensions=self._extensions)
        except self._root.ProtocolError as error:
            return _Fit(True, 0, list(error.violations))
        return _Fit(False, len(getattr(made, "model_extra", made)), [])
