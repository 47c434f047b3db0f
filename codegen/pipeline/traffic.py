"""Checks a recorded conversation with the models that an SDK would use."""

import importlib
import json
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import IO, Any

from codegen import text
from codegen.errors import InputError, Problem, Span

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
        self._open: dict[object, list[str | None]] = {}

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
        faults = self._faults(self._revision.parse_message, line)
        try:
            value = json.loads(line)
        except (ValueError, RecursionError):
            value = None
        batch = isinstance(value, list) and value
        for at, item in enumerate(value if batch else [value]):
            self.messages += 1
            prefix = f"$[{at}]" if batch else "$"
            if batch and any(path != "$" for path, _ in faults):
                faults += [
                    (prefix + p[1:], r) for p, r in self._faults(self._revision.parse_message, item)
                ]
            if isinstance(item, dict) and type(item.get("id")) in (str, int, float):
                faults += [(prefix + path, reason) for path, reason in self._pair(item)]
        return list(dict.fromkeys(faults))

    def _faults(self, parse: Any, *arguments: object) -> list[tuple[str, str]]:
        try:
            parse(*arguments, extensions=self._extensions)
        except self._root.ProtocolError as error:
            return list(error.violations)
        return []

    def _pair(self, message: dict[str, Any]) -> list[tuple[str, str]]:
        key = message["id"]
        if "method" in message:
            tables = (each.METHODS for each in (self._revision, *self._extensions))
            name = str(message["method"])
            answerable = any(name in table and table[name].results for table in tables)
            self._open.setdefault(key, []).append(name if answerable else None)
            return []
        if key not in self._open:
            return [(".id", f"no open request has the id {json.dumps(key):.80}")]
        waiting, result = self._open[key], message.get("result")
        attempts = []
        for method in reversed(waiting):
            known = method is not None and isinstance(result, dict)
            attempts.append(
                self._faults(self._revision.parse_result, method, result) if known else []
            )
            if not attempts[-1] or len(attempts) == 2:
                break
        best = 0 if attempts[-1] else len(attempts) - 1
        del waiting[-1 - best]
        if not waiting:
            del self._open[key]
        return [(f".result{path[1:]}", reason) for path, reason in attempts[best]]
