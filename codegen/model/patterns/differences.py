"""Refuses the patterns on which Python's answer could differ from JavaScript's."""

from codegen.model.patterns.captures import Capture, can_skip, captures
from codegen.model.patterns.syntax import (
    CLASS_ESCAPES,
    LOOKAHEADS,
    LOOKBEHINDS,
    Anchor,
    Backreference,
    Branch,
    Character,
    CharacterSet,
    Group,
    Node,
    Repeat,
    walk,
)
from codegen.model.patterns.translation import PLAIN_LETTERS, code_point

_LETTER_ESCAPES = {*CLASS_ESCAPES, *PLAIN_LETTERS, r"\b", r"\f", r"\n", r"\r", r"\t", r"\v"}
_SURROGATES = range(0xD800, 0xE000)


def refuse_differences(whole: Group) -> None:
    """Raise `ValueError` with the cause, if there is one."""
    references = captures(whole)
    for node, _ in walk(whole):
        match node:
            case Character(text):
                _check_character(text)
            case CharacterSet(_, members):
                for member in members:
                    for end in member:
                        _check_character(end)
            case Group("(?"):
                raise ValueError("flags, and Python's own kinds of group, are not supported")
            case Repeat(Repeat() | Anchor(), quantifier):
                raise ValueError(f"{quantifier!r} has nothing to repeat")
            case Repeat(Group() as body) if references and _can_be_empty(body):
                # JavaScript discards a round that matches nothing, and Python keeps its captures.
                raise ValueError("beside a backreference, a repeated group must not match ''")
            case Backreference():
                _check_capture(references[node])


def _check_character(text: str) -> None:
    is_letter_escape = len(text) == 2 and text[1].isascii() and text[1].isalpha()
    if is_letter_escape and text not in _LETTER_ESCAPES:
        raise ValueError(f"the escape {text} is not supported")
    if (code_point(text) or 0) in _SURROGATES:
        raise ValueError(rf"{text} is half of a character; write the whole one, like \u{{1F600}}")


def _check_capture(capture: Capture | None) -> None:
    if capture is None:
        raise ValueError("a backreference must come after its group")
    around = capture.shared + capture.own
    is_discarded = any(_opener(node) == "(?!" for node in capture.own)
    if is_discarded or any(_opener(node) in LOOKBEHINDS for node in around):
        raise ValueError("a backreference cannot see a group in a lookbehind or in '(?!...)'")
    # JavaScript forgets captures at the start of each round, and Python does not.
    in_loop = False
    for position, node in enumerate(around):
        separates_them = position >= len(capture.shared) - 1
        if in_loop and separates_them and can_skip(node):
            raise ValueError("a backreference cannot see a group that a repetition may skip")
        in_loop = in_loop or (isinstance(node, Repeat) and node.may_loop)


def _opener(node: Node) -> str | None:
    return node.opener if isinstance(node, Group) else None


def _can_be_empty(node: Node) -> bool:
    match node:
        case Character() | CharacterSet():
            return False
        case Repeat():
            return node.may_skip or _can_be_empty(node.body)
        case Branch():
            return all(map(_can_be_empty, node.items))
        case Group() if node.opener not in LOOKAHEADS + LOOKBEHINDS:
            return any(map(_can_be_empty, node.branches))
        case _:
            return True
