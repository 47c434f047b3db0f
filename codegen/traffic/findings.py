"""What is wrong with a message, or worth knowing about it, and where."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple, Protocol, TypeAlias

from codegen.model.types import Json
from codegen.protocol.lifecycle import Deprecation
from codegen.runtime.errors import clip, json_path

Severity: TypeAlias = Literal["violation", "note", "unchecked"]
Step: TypeAlias = str | int

_LONGEST_TEXT = 80


class Rule(Enum):
    """What a remark is about. The names are permanent, since reports use them as ids."""

    TEXT = "A log holds messages, and each is strict JSON in UTF-8."
    JSON_RPC = "A message is framed as JSON-RPC demands, and a response answers one open request."
    SCHEMA = "A message has a method of its revision, and fits that revision's types."
    VALUE = "A value has the form that the specification's prose gives it, such as base64."
    ERROR_CODE = "An error has a code that its revision allows."
    REVISION = "The two sides name a revision that they can speak."
    CAPABILITY = "Each side uses only the capabilities that have been declared."
    METHOD = "A message follows the rules that the specification gives for its method."
    TOOL_SCHEMA = "A tool has schemas that clients can use."
    TOOL_OUTPUT = "The result of a tool fits the outputSchema that was listed for it."
    CONTINUATION = "A retry or a further page agrees with the result that it continues."
    PROGRESS = "Progress belongs to a request that asked for it, and grows."
    SUBSCRIPTION = "A notification of a change travels on a subscription that asked for it."
    EXTENSION = "A message of an extension is sent by the party that the extension names."
    IGNORED_KEY = "Peers ignore a key that their revision lacks, so what it says is lost."
    DEPRECATED = "A deprecated feature still works, but a later release may remove it."

    @property
    def id(self) -> str:
        """The name in reports."""
        return self.name.lower().replace("_", "-")

    def violation(self, reason: str, *steps: Step, detail: str = "") -> "Remark":
        """Say that the schema or a MUST of the protocol forbids something."""
        return Remark(self, "violation", reason, detail, steps)

    def note(self, reason: str, *steps: Step, detail: str = "") -> "Remark":
        """Say something that does not fail the run."""
        return Remark(self, "note", reason, detail, steps)

    def unchecked(self, reason: str, *steps: Step, detail: str = "") -> "Remark":
        """Say that a check was given up, so that the run cannot pass."""
        return Remark(self, "unchecked", reason, detail, steps)


class Remark(NamedTuple):
    """What there is to say about a place in a value."""

    rule: Rule
    severity: Severity
    reason: str
    """The same words whenever the same fault occurs, so that a report can count repeats."""
    detail: str = ""
    """What is particular to this occurrence. It continues the sentence of `reason`."""
    steps: tuple[Step, ...] = ()
    deprecation: Deprecation | None = None
    spares_older_server: bool = False
    """Whether it is no fault of a server that speaks only revisions with a handshake."""

    @property
    def message(self) -> str:
        """The whole sentence."""
        return self.reason + self.detail


Remarks: TypeAlias = Sequence[Remark]


@dataclass(frozen=True, slots=True)
class Finding:
    """A remark about one line of a log."""

    line: int | None
    """None if the remark is about the file as a whole."""
    revision: str | None
    """What the line was judged by. None if it is no message, and no revision was in force."""
    remark: Remark

    @property
    def path(self) -> str:
        """The place in the line's value, as a JSON path."""
        return json_path(self.remark.steps)


class Totals(NamedTuple):
    """How much of a log was read."""

    messages: int
    error_responses: int


class Report(Protocol):
    """Writes findings in one format."""

    def add(self, finding: Finding) -> str:
        """Take a finding, and return the text to print now, if any."""

    def finish(self, totals: Totals) -> Iterable[str]:
        """Return the rest of the text."""


def under(step: Step, remarks: Iterable[Remark]) -> list[Remark]:
    """Turn remarks about a member or an item into remarks about what holds it."""
    return [remark._replace(steps=(step, *remark.steps)) for remark in remarks]


def count_violations(remarks: Remarks) -> int:
    """Count the remarks that are violations."""
    return sum(1 for remark in remarks if remark.severity == "violation")


def show(value: Json) -> str:
    """Name a value briefly: a scalar by its JSON, and anything else by its kind."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list):
        return "an array"
    if isinstance(value, str):
        return json.dumps(clip(value, _LONGEST_TEXT), ensure_ascii=False)
    return clip(json.dumps(value), _LONGEST_TEXT)


def either(choices: Iterable[str]) -> str:
    """Join alternatives as a sentence does: `a, b or c`."""
    *others, last = dict.fromkeys(choices)
    return f"{', '.join(others)} or {last}" if others else last
