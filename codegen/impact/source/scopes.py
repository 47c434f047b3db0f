"""Scopes, and the ways in which Python code gives a name its value."""

import ast
import bisect
import enum
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Position: TypeAlias = tuple[int, int]
"""A line and an offset in it, as `ast` counts them."""


_START = attrgetter("start")


class Step(enum.Enum):
    """How a statement gets from an expression to the value that it binds."""

    ITERATE = enum.auto()
    ENTER = enum.auto()


@dataclass(frozen=True, slots=True)
class Imported:
    """`from module import name`, or the module itself where `name` is `None`."""

    module: str
    name: str | None = None
    level: int = 0


@dataclass(frozen=True, slots=True)
class Assigned:
    """The value of an expression. A number among the steps is a place in an unpacked tuple."""

    value: ast.expr
    steps: tuple[Step | int, ...] = ()


@dataclass(frozen=True, slots=True)
class Declared:
    """An annotation, which holds for the whole scope."""

    annotation: ast.expr


@dataclass(frozen=True, slots=True)
class Narrowed:
    """What `isinstance` or a class pattern has proved, which holds only for its block."""

    classes: ast.expr


@dataclass(frozen=True, slots=True)
class Defined:
    """A `def` or a `class`."""

    body: "Scope"


@dataclass(frozen=True, slots=True)
class Receiver:
    """A method's `self`, or its `cls`."""

    owner: "Scope"
    is_class: bool


@dataclass(frozen=True, slots=True)
class Passed:
    """A parameter, which holds what its function's callers give it."""

    function: "Scope"
    name: str
    index: int | None
    """Its place among a call's arguments, unless it is only a keyword."""


Origin: TypeAlias = Imported | Assigned | Declared | Narrowed | Defined | Receiver | Passed | None


@dataclass(frozen=True, slots=True, eq=False)
class Binding:
    """One place that binds a name. With no origin, nothing is known of the value."""

    origin: Origin
    scope: "Scope"
    """Where the origin's expression is evaluated."""
    start: Position
    end: Position
    """The end of its block. From `start` to here, the binding hides all earlier ones."""


@dataclass(slots=True, eq=False)
class Scope:
    """A module, a class or a function. Lambdas and comprehensions count as functions."""

    kind: Literal["module", "class", "function"]
    file: Path
    parent: "Scope | None" = None
    name: str = ""
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    """By name, in the order of their starts. What is known of `a.b` is under that dotted name."""
    declarations: dict[str, list[Binding]] = field(default_factory=dict)
    """Those of the bindings that are annotations."""
    star_imports: list[Imported] = field(default_factory=list)
    outer_names: dict[str, "Scope"] = field(default_factory=dict)
    """The scope of each name that is declared `global` or `nonlocal`."""
    decorators: list[ast.expr] = field(default_factory=list)
    bases: list[ast.expr] = field(default_factory=list)
    instance_attributes: dict[str, list[Binding]] = field(default_factory=dict)
    """What the methods of a class assign to `self`."""
    returns: ast.expr | None = None
    """A function's return annotation."""
    returned: list[ast.expr] = field(default_factory=list)
    yielded: list[ast.expr] = field(default_factory=list)
    calls: dict[str, list[tuple[ast.Call, "Scope"]]] = field(default_factory=dict)
    """A module's calls that have arguments, by the name that they call."""

    def bind(self, name: str, binding: Binding) -> None:
        """Record a binding."""
        bisect.insort(self.bindings.setdefault(name, []), binding, key=_START)
        if isinstance(binding.origin, Declared):
            bisect.insort(self.declarations.setdefault(name, []), binding, key=_START)

    def is_decorated(self, *names: str) -> bool:
        """Tell whether one of the decorators has one of these names."""
        return any(last_name(decorator) in names for decorator in self.decorators)

    def module(self) -> "Scope":
        """Return the outermost scope."""
        return self.parent.module() if self.parent else self

    def enclosing_class(self) -> "Scope | None":
        """Return the nearest class that this scope is, or is inside."""
        if self.kind == "class":
            return self
        return self.parent.enclosing_class() if self.parent else None

    def visible(self, name: str, at: Position) -> list[Binding]:
        """Return the bindings that can give a name its value at a position in this scope."""
        scope: Scope | None = self
        while scope is not None:
            # The body of a class is not visible from the functions in it.
            if name in scope.bindings and (scope is self or scope.kind != "class"):
                if found := _reaching(scope, name, at, runs_later=scope is not self):
                    return found
            scope = scope.parent
        return []


def _reaching(scope: Scope, name: str, at: Position, *, runs_later: bool) -> list[Binding]:
    """Choose among one scope's bindings. An inner function may run after any of them."""
    bindings = scope.bindings[name]
    found: list[Binding] = []
    for binding in _latest_first(bindings, at):
        covers = at <= binding.end
        if isinstance(binding.origin, Narrowed):
            if covers:
                return [*found, binding]
        elif not isinstance(binding.origin, Declared):
            found.append(binding)
            if covers and not runs_later:
                break
    if runs_later or (not found and bindings[0].scope.kind != "class"):
        return [each for each in bindings if not isinstance(each.origin, Narrowed)]
    declared = next(_latest_first(scope.declarations.get(name, []), at), None)
    return [*found, declared] if declared else found


def _latest_first(bindings: list[Binding], at: Position) -> Iterator[Binding]:
    """Yield the bindings that have started by a position."""
    for index in reversed(range(bisect.bisect_right(bindings, at, key=_START))):
        yield bindings[index]


class Place(NamedTuple):
    """A node of the syntax tree, with the scope and the node around it."""

    node: ast.AST
    scope: Scope
    parent: "Place | None"


def last_name(node: ast.AST | None) -> str:
    """Return the name that an expression ends in: `c` for `a.b.c`, `a["c"]` and `a.get("c")`."""
    match node:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(slice=ast.Constant(value=str(key))):
            return key
        case ast.Call(func=ast.Attribute(attr="get"), args=[ast.Constant(value=str(key)), *_]):
            return key
        case ast.Call(func=inner) | ast.Subscript(value=inner) | ast.Await(value=inner):
            return last_name(inner)
    return ""


def dotted_name(node: ast.AST) -> str | None:
    """Return `a.b.c`, if the expression is nothing but that."""
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and (start := dotted_name(node.value)):
        return f"{start}.{node.attr}"
    return None


def string_in(node: ast.AST | None) -> str | None:
    """Return the text of a string literal."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def start_of(node: ast.expr | ast.stmt | ast.pattern) -> Position:
    """Return where a node starts."""
    return node.lineno, node.col_offset


def end_of(node: ast.expr | ast.stmt | ast.pattern) -> Position:
    """Return where a node ends."""
    return node.end_lineno or node.lineno, node.end_col_offset or 0
