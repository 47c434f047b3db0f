"""What is wrong with a message, or worth knowing about it, and where."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from codegen.model.types import Json
from codegen.protocol.lifecycle import Deprecation
from codegen.runtime.errors import clip, json_path

Severity: TypeAlias = Literal["violation", "note"]
Step: TypeAlias = str | int

_LONGEST_TEXT = 80


class Remark(NamedTuple):
    """A violation or a note about a place in a value."""

    severity: Severity
    reason: str
    """The same words whenever the same fault occurs, so that a report can count repeats."""
    detail: str = ""
    """What is particular to this occurrence. It continues the sentence of `reason`."""
    steps: tuple[Step, ...] = ()
    deprecation: Deprecation | None = None

    @property
    def message(self) -> str:
        """The whole sentence."""
        return self.reason + self.detail


Remarks: TypeAlias = Sequence[Remark]


@dataclass(frozen=True, slots=True)
class Finding:
    """A remark about one line of a log."""

    line: int
    revision: str | None
    """What the line was judged by. None if it is no message, and no revision was in force."""
    remark: Remark

    @property
    def path(self) -> str:
        """The place in the line's value, as a JSON path."""
        return json_path(self.remark.steps)


def violation(reason: str, *steps: Step, detail: str = "") -> Remark:
    """Say that the schema or a MUST of the protocol forbids something."""
    return Remark("violation", reason, detail, steps)


def note(reason: str, *steps: Step, detail: str = "") -> Remark:
    """Say something that does not fail the run."""
    return Remark("note", reason, detail, steps)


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
