"""Parses a JavaScript regular expression into a tree.

The parser also takes in what only Python would accept, because a stored snapshot may hold that.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

_ESCAPE = r"""\\(?:
    u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2} | u\{[0-9a-fA-F]+\} | u[0-9a-fA-F]{4}
    | x[0-9a-fA-F]{2} | c[A-Za-z] | 0[0-7]{0,2} | [1-3][0-7]{2} | . )"""
_TOKEN = re.compile(
    rf"""(?P<set>\[(?:\\.|[^\]\\])*\])
    | (?P<open>\((?:\?(?:[:=!]|<[=!]|<(?P<name>[\w$]+)>)?)?)
    | (?P<quantifier>(?:[*+?]|\{{(?P<least>[0-9]+)(?P<comma>,(?P<most>[0-9]*))?\}})\??)
    | (?P<anchor>[$^]|\\[bB])
    | (?P<reference>\\k<(?P<target>[\w$]+)>|\\(?![1-3][0-7]{{2}})(?P<number>[1-9][0-9]?))
    | {_ESCAPE} | .""",
    re.VERBOSE | re.DOTALL,
)
_SET_CHARACTER = re.compile(rf"{_ESCAPE} | .", re.VERBOSE | re.DOTALL)
CLASS_ESCAPES = (r"\d", r"\D", r"\s", r"\S", r"\w", r"\W")
LOOKAHEADS = ("(?=", "(?!")
LOOKBEHINDS = ("(?<=", "(?<!")
_DEEPEST = 100


@dataclass(eq=False, slots=True)
class Character:
    """One character, an escape such as `\\d`, or `.`, as it was written."""

    text: str


@dataclass(eq=False, slots=True)
class CharacterSet:
    """`[...]`. Each member is one character, or the two ends of a range."""

    negated: bool
    members: list[tuple[str, ...]]


@dataclass(eq=False, slots=True)
class Anchor:
    """`^`, `$`, or a word boundary."""

    text: str


@dataclass(eq=False, slots=True)
class Backreference:
    """What a group has captured, by the group's number or name."""

    target: int | str


@dataclass(eq=False, slots=True)
class Repeat:
    """Something with a quantifier."""

    body: "Node"
    quantifier: str
    may_skip: bool
    may_loop: bool


@dataclass(eq=False, slots=True)
class Branch:
    """One of the alternatives between `|` signs."""

    items: list["Node"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Group:
    """A part in parentheses, or with no opener the whole pattern. A capture has a number."""

    opener: str = ""
    number: int | None = None
    name: str | None = None
    branches: list[Branch] = field(default_factory=lambda: [Branch()])


Node: TypeAlias = Character | CharacterSet | Anchor | Backreference | Repeat | Branch | Group


def parse(pattern: str) -> Group:
    """Parse a pattern. Raises `ValueError` with the cause if it is malformed."""
    open_groups, captures = [Group()], 0
    for token in _TOKEN.finditer(pattern):
        items = open_groups[-1].branches[-1].items
        if token["open"]:
            group = Group(token[0], name=token["name"])
            if token[0] == "(" or token["name"]:
                captures += 1
                group.number = captures
            items.append(group)
            open_groups.append(group)
            if len(open_groups) > _DEEPEST:
                raise ValueError(f"groups are nested more than {_DEEPEST} deep, which is the limit")
        elif token[0] == ")":
            if len(open_groups) == 1:
                raise ValueError("a ')' closes no group")
            open_groups.pop()
        elif token[0] == "|":
            open_groups[-1].branches.append(Branch())
        elif token["quantifier"]:
            if not items or _is_repeated_twice(items[-1]):
                raise ValueError(f"{token[0]!r} has nothing to repeat")
            items.append(_repeat(items.pop(), token))
        else:
            items.append(_leaf(token))
    if len(open_groups) > 1:
        raise ValueError("a '(' is never closed")
    return open_groups[0]


def _is_repeated_twice(node: Node) -> bool:
    return isinstance(node, Repeat) and isinstance(node.body, Repeat)


def _repeat(body: Node, token: re.Match[str]) -> Repeat:
    sign = token[0][0]
    if sign != "{":
        return Repeat(body, token[0], may_skip=sign != "+", may_loop=sign != "?")
    most = token["most"] if token["comma"] else token["least"]
    return Repeat(body, token[0], int(token["least"]) == 0, most == "" or int(most) > 1)


def _leaf(token: re.Match[str]) -> Node:
    if token["set"]:
        return _character_set(token[0][1:-1])
    if token["anchor"]:
        return Anchor(token[0])
    if token["reference"]:
        return Backreference(token["target"] or int(token["number"]))
    if token[0] in ("[", "\\"):
        raise ValueError(f"the pattern ends in the middle of a {token[0]!r}")
    return Character(token[0])


def _character_set(inside: str) -> CharacterSet:
    characters = _SET_CHARACTER.findall(inside.removeprefix("^"))
    members: list[tuple[str, ...]] = []
    position = 0
    while position < len(characters):
        match characters[position : position + 3]:
            case [low, "-", high] if low in CLASS_ESCAPES or high in CLASS_ESCAPES:
                members += [(low,), ("-",), (high,)]
                position += 3
            case [low, "-", high]:
                members.append((low, high))
                position += 3
            case _:
                members.append((characters[position],))
                position += 1
    return CharacterSet(inside.startswith("^"), members)


def walk(node: Node, around: tuple[Node, ...] = ()) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Yield each node in the order of the text, with the nodes around it, outermost first."""
    yield node, around
    inside: list[Node] = []
    match node:
        case Group():
            inside += node.branches
        case Branch():
            inside += node.items
        case Repeat():
            inside.append(node.body)
    for each in inside:
        yield from walk(each, (*around, node))
