"""Tuples and template literals: types that are built from a sequence of others."""

import itertools
import math
from collections.abc import Sequence

from codegen.model import patterns
from codegen.model.types import (
    NULL,
    Array,
    Literal,
    Number,
    String,
    Tuple,
    Type,
    Unknown,
    union,
)
from codegen.typescript import limits
from codegen.typescript.evaluate.assignability import members
from codegen.typescript.evaluate.store import UNDEFINED, Store
from codegen.typescript.source import At
from codegen.typescript.syntax import literals

_BIGINT = r"-?(?:0|[1-9]\d*|0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+)"
_ANY_TEXT = r"[\s\S]*"
_NUMBER = r"\s*(?:[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+)\s*"


def tuple_of(store: Store, written: Sequence[tuple[str, Type]], at: At) -> Type:
    """Build a tuple from items marked `?` or `...`, spreading the tuples among them."""
    items: list[tuple[str, Type]] = []
    for mark, type_ in written:
        match store.arms(type_) if mark == "..." else None:
            case None:
                items.append((mark, type_))
            case [Array(item)]:
                items.append(("...", item))
            case [Tuple(inner, optional, rest) as spread]:
                items += [
                    ("..." if i == rest else "?" * (optional > 0 and i >= spread.shortest), item)
                    for i, item in enumerate(inner)
                ]
            case arms if obstacle := store.obstacle(arms):
                return obstacle
            case _:
                raise at.error("a rest item must be one array or tuple type")
        if len(items) > limits.ARMS:
            raise at.error(f"this tuple has more than {limits.ARMS} items, which is the limit")
    marks = [mark for mark, _ in items]
    ranks = [("", "?", "...").index(mark) for mark in marks]
    if marks.count("...") > 1 or ("?" in marks and ranks != sorted(ranks)):
        raise at.error("a tuple lists required items, then optional ones, and has one rest at most")
    if marks == ["..."]:
        return Array(items[0][1])
    rest = marks.index("...") if "..." in marks else None
    return Tuple(tuple(item for _, item in items), marks.count("?"), rest)


def _choices(store: Store, hole: Type, at: At) -> list[tuple[str | None, str]]:
    """List what a hole can become: its text if that is fixed, and its pattern."""
    found: list[tuple[str | None, str]] = []
    for arm in members(store, hole):
        match arm:
            case Literal(value):
                text = literals.as_text(value)
                found.append((text, patterns.escape(text)))
            case Number():
                found.append((None, _NUMBER))
            case String(patterns=[inner]) if inner[0] + inner[-1] == "^$":
                found.append((None, f"(?:{inner[1:-1]})"))
            case String(patterns=[]) | Unknown():
                found.append((None, _ANY_TEXT))
            case _ if store.is_built_in([arm], "bigint"):
                found.append((None, _BIGINT))
            case _ if arm in (NULL, UNDEFINED):
                text = "null" if arm == NULL else "undefined"
                found.append((text, text))
            case _:
                raise at.error("a template can hold strings, numbers, booleans and null only")
    return found


def template(store: Store, pieces: Sequence[str | Type], at: At) -> Type:
    """Expand a template literal into its strings, or into patterns where a hole is open."""
    holes = [Literal(piece) if isinstance(piece, str) else piece for piece in pieces]
    inside = (arm for hole in holes for arm in store.arms(hole))
    if obstacle := store.obstacle(a for a in inside if not store.is_built_in([a], "bigint")):
        return obstacle
    choices = [_choices(store, hole, at) for hole in holes]
    count = math.prod(map(len, choices))
    longest = sum(max((len(pattern) for _, pattern in each), default=0) for each in choices)
    if count > limits.ARMS or count * longest > limits.FILE_BYTES:
        raise at.error(
            f"this template expands to more than {limits.ARMS} strings or "
            f"{limits.FILE_BYTES >> 20} MiB, which is the limit"
        )
    arms: list[Type] = []
    for picked in itertools.product(*choices):
        texts = [text for text, _ in picked if text is not None]
        pattern = "".join(pattern for _, pattern in picked)
        if len(texts) == len(picked):
            arms.append(Literal("".join(texts)))
        else:
            open_ = not pattern.replace(_ANY_TEXT, "")
            arms.append(String() if open_ else String(patterns=(f"^{pattern}$",)))
    return union(arms)


def key_pattern(key: Type, at: At) -> str | None:
    """Return the pattern of an index signature's keys; None if it takes every key."""
    match key:
        case String(patterns=[]) | Unknown():
            return None
        case String(patterns=[pattern]):
            return pattern
        case Number():
            return r"^(?:0|-?(?:[1-9]\d*(?:\.\d*[1-9])?|0\.\d*[1-9]))$"
        case _:
            raise at.error("keys must be strings, numbers or template literals")
