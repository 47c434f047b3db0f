"""Writes a parsed pattern in Python's syntax, to be run with `re.ASCII`."""

from collections.abc import Collection
from typing import assert_never

from codegen.model.patterns.captures import captures
from codegen.model.patterns.syntax import (
    Anchor,
    Backreference,
    Branch,
    Character,
    CharacterSet,
    Group,
    Node,
    Repeat,
)

# JavaScript's `\d` and `\w` are ASCII only, but its `\s` is not.
_SPACES = r"\s\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NOT_SPACES = (
    r"\x00-\x08\x0e-\x1f\x21-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e"
    r"\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\U0010ffff"
)
_OUTSIDE_SET = {
    ".": r"[^\n\r\u2028\u2029]",
    "{": r"\{",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
}
# Python reserves `[`, and doubled signs, for operations on sets.
_INSIDE_SET = {r"\s": _SPACES, r"\S": _NOT_SPACES} | {sign: "\\" + sign for sign in "[&~|-"}
# Python's `$` also matches before a last line break, and its `\B` fails on an empty string.
_ANCHORS = {"$": r"\Z", r"\B": r"(?!\b)"}
# These are anchors or a bell in Python, and plain letters in JavaScript.
PLAIN_LETTERS = (r"\A", r"\Z", r"\a")


def translate(whole: Group) -> str:
    """Write a whole pattern."""
    maybe_unset = [ref for ref, found in captures(whole).items() if found and found.may_be_unset]
    return _write(whole, set(maybe_unset))


def code_point(escape: str) -> int | None:
    """Return the character that a `\\u` escape, or a surrogate pair of them, stands for."""
    if not escape.startswith(r"\u") or escape == r"\u":
        return None
    units = [int(digits.strip("{}"), 16) for digits in escape.split(r"\u")[1:]]
    if len(units) == 1:
        return units[0]
    high, low = units
    return 0x10000 + (high - 0xD800) * 0x400 + (low - 0xDC00)


def _character(text: str) -> str:
    if (code := code_point(text)) is not None:
        return text if len(text) == len(r"\u0000") and "{" not in text else rf"\U{code:08x}"
    if len(text) == len(r"\cA") and text.startswith(r"\c"):
        return rf"\x{ord(text[-1]) % 32:02x}"
    return text[1] if text in PLAIN_LETTERS else text


def _character_set(node: CharacterSet) -> str:
    if not node.members:
        return r"[\s\S]" if node.negated else "(?!)"
    if not node.negated and node.members == [(r"\s",), (r"\S",)]:
        return r"[\s\S]"
    written = [
        "-".join(_INSIDE_SET.get(end) or _character(end) for end in member)
        for member in node.members
    ]
    opener = "[^" if node.negated else "["
    return opener + "".join(written) + "]"


def _backreference(node: Backreference, *, may_be_unset: bool) -> str:
    same = f"(?P={node.target})" if isinstance(node.target, str) else rf"\{node.target}"
    # Where the group took no part, JavaScript matches the empty string and Python fails.
    return f"(?({node.target}){same})" if may_be_unset else same


def _write(node: Node, maybe_unset: Collection[Backreference]) -> str:
    match node:
        case Character(text):
            return _OUTSIDE_SET.get(text) or _character(text)
        case CharacterSet():
            return _character_set(node)
        case Anchor(text):
            return _ANCHORS.get(text, text)
        case Backreference():
            return _backreference(node, may_be_unset=node in maybe_unset)
        case Repeat(body, quantifier):
            return _write(body, maybe_unset) + quantifier
        case Branch(items):
            return "".join(_write(item, maybe_unset) for item in items)
        case Group(opener, _, name, branches):
            inside = "|".join(_write(branch, maybe_unset) for branch in branches)
            if name is not None:
                return f"(?P<{name}>{inside})"
            return f"{opener}{inside})" if opener else inside
        case _:
            assert_never(node)
