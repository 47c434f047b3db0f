"""Template literals, as strings and as the keys of an index signature."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from codegen.model import patterns
from codegen.model.types import (
    NULL,
    Literal,
    Number,
    String,
    Type,
    Unknown,
)
from codegen.typescript import limits
from codegen.typescript.evaluate.assignability import cases
from codegen.typescript.evaluate.compiler_types import union
from codegen.typescript.evaluate.store import UNDEFINED, Store
from codegen.typescript.source import At
from codegen.typescript.syntax import literals

_BIGINT = r"-?(?:0|[1-9]\d*|0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+)"
_ANY_TEXT = r"[\s\S]*"
_NUMBER = r"\s*(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+)\s*"
NUMBER_KEY = r"^(?:0|-?(?:[1-9]\d*(?:\.\d*[1-9])?|0\.\d*[1-9]))$"
"""The keys that `[key: number]` speaks of."""


class _Choice(NamedTuple):
    """One thing that a hole can become. `text` is None where it can be many strings."""

    pattern: str
    text: str | None = None


def _fixed(text: str) -> _Choice:
    return _Choice(patterns.escape(text), text)


def _choice(store: Store, arm: Type, at: At) -> _Choice:
    match arm:
        case Literal(value):
            return _fixed(literals.as_text(value))
        case Number():
            return _Choice(_NUMBER)
        case String(patterns=[pattern]) if (inner := patterns.between_anchors(pattern)) is not None:
            return _Choice(f"(?:{inner})")
        case String(patterns=[]) | Unknown():
            return _Choice(_ANY_TEXT)
        case _ if store.is_builtin([arm], "bigint"):
            return _Choice(_BIGINT)
        case _ if arm in (NULL, UNDEFINED):
            return _fixed("null" if arm == NULL else "undefined")
        case _:
            raise at.error("a template can hold strings, numbers, booleans and null only")


def _joined(picked: Sequence[_Choice]) -> Type:
    texts = [choice.text for choice in picked if choice.text is not None]
    if len(texts) == len(picked):
        return Literal("".join(texts))
    if all(choice in (_Choice(_ANY_TEXT), _fixed("")) for choice in picked):
        return String()
    pattern = "".join(choice.pattern for choice in picked)
    return String(patterns=(f"^{pattern}$",))


def expand(store: Store, pieces: Sequence[str | Type], at: At) -> Type:
    """Expand a template literal into its strings, or into patterns where a hole is open."""
    holes = [Literal(piece) if isinstance(piece, str) else piece for piece in pieces]
    inside = (arm for hole in holes for arm in store.flatten(hole))
    if not_data := store.first_not_data(a for a in inside if not store.is_builtin([a], "bigint")):
        return not_data
    choices = [[_choice(store, arm, at) for arm in cases(store, hole)] for hole in holes]
    count = math.prod(map(len, choices))
    longest = sum(max((len(choice.pattern) for choice in each), default=0) for each in choices)
    if count > limits.ARMS or count * longest > limits.FILE_BYTES:
        raise at.error(
            f"this template expands to more than {limits.ARMS} strings or "
            f"{limits.FILE_BYTES >> 20} MiB, which is the limit"
        )
    return union(_joined(picked) for picked in itertools.product(*choices))


def key_pattern(key: Type, at: At) -> str | None:
    """Return the pattern of an index signature's keys; None if it takes every key."""
    match key:
        case String(patterns=[]) | Unknown():
            return None
        case String(patterns=[pattern]):
            return pattern
        case Number():
            return NUMBER_KEY
        case _:
            raise at.error("keys must be strings, numbers or template literals")
