"""The ways in which a line can use the protocol."""

import ast
import enum
from dataclasses import dataclass
from typing import TypeAlias

from codegen.impact.inference.values import Library
from codegen.model.types import Json


class Role(enum.Enum):
    """What the code does with a method."""

    SENDS = enum.auto()
    """It sends the method as a message of its own."""
    HANDLES = enum.auto()
    """It gives an SDK a handler, and the SDK sees to how the method arrives."""
    DESCRIBES = enum.auto()
    """It builds the method's content, which may travel in any way."""
    NAMES = enum.auto()
    """It has the method's name, in a table or a comparison."""
    PARSES_RESULT = enum.auto()
    KEEPS_RESULT = enum.auto()
    """It reads the result that an SDK has kept, if the SDK sent the method."""


@dataclass(frozen=True, slots=True)
class MethodUse:
    """A request or a notification."""

    method: str
    role: Role
    sender: str | None = None
    library: Library = Library.NONE


@dataclass(frozen=True, slots=True)
class NameUse:
    """A type or a constant, by its name in the schema."""

    name: str
    library: Library


class Access(enum.Enum):
    """What the code does with a field."""

    READS = enum.auto()
    WRITES = enum.auto()
    COMPARES = enum.auto()
    NAMES = enum.auto()


@dataclass(frozen=True, slots=True)
class FieldUse:
    """A field, by the declaration that holds it and its wire name."""

    holder: str
    key: str
    library: Library
    access: Access
    values: tuple[Json, ...] = ()
    """What it is set to or compared with, where the source spells that out."""


@dataclass(frozen=True, slots=True)
class Construction:
    """An object that is built from these keys and no others."""

    holder: str
    keys: frozenset[str]
    library: Library


@dataclass(frozen=True, slots=True)
class ErrorCodeUse:
    """An error code that the code sends, compares with, or merely names."""

    code: int
    access: Access


@dataclass(frozen=True, slots=True)
class SseTransportUse:
    """A client or a server on the HTTP+SSE transport."""


@dataclass(frozen=True, slots=True)
class OneOf:
    """A member of a receiver that could be several things. It matters only if each of them does."""

    choices: tuple["Subject", ...]


Subject: TypeAlias = (
    MethodUse | NameUse | FieldUse | Construction | ErrorCodeUse | SseTransportUse | OneOf
)


@dataclass(frozen=True, slots=True)
class Use:
    """A place in a module, and what it uses."""

    subject: Subject
    line: int
    offset: int
    """In bytes of UTF-8 from the start of the line, as `ast` counts."""
    is_proved: bool = True
    """False where it is only likely that the code means the protocol."""


def use_at(node: ast.AST, subject: Subject, *, is_proved: bool = True) -> Use:
    """Place a use. An attribute is placed at its name, which may be lines below its receiver."""
    if isinstance(node, ast.Attribute) and node.end_lineno and node.end_col_offset:
        offset = max(0, node.end_col_offset - len(node.attr.encode()))
        return Use(subject, node.end_lineno, offset, is_proved)
    assert isinstance(node, ast.expr | ast.stmt | ast.pattern | ast.keyword | ast.alias)
    return Use(subject, node.lineno, node.col_offset, is_proved)
