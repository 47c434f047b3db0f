"""Declarations as they were written, free of the parser's tree."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from codegen.model.types import Scalar
from codegen.typescript.source import At
from codegen.typescript.syntax.jsdoc import Comment

Operator: TypeAlias = Literal["|", "&", "[]", "keyof", "lookup", "extends"]
Presence: TypeAlias = Literal["required", "optional", "rest"]
"""How an item of a tuple was written: plainly, with `?`, or with `...`."""


@dataclass(eq=False, slots=True)
class Node:
    """Something at a position. Nodes compare by identity."""

    at: At


@dataclass(eq=False, slots=True)
class Keyword(Node):
    """`string`, `null`, `never` and the like."""

    name: str


@dataclass(eq=False, slots=True)
class Value(Node):
    """A literal."""

    value: Scalar


@dataclass(eq=False, slots=True)
class Name(Node):
    """`A.B<C>`, or `typeof A.B` if `of_value`. `module` is that of `import("m").A`."""

    parts: tuple[str, ...]
    arguments: tuple["TypeNode", ...] = ()
    of_value: bool = False
    module: str | None = None


@dataclass(eq=False, slots=True)
class Operation(Node):
    """An operator with its operands. `lookup` is `A[B]`, and `extends` is a conditional type."""

    operator: Operator
    operands: tuple["TypeNode", ...]


@dataclass(eq=False, slots=True)
class Arithmetic(Node):
    """An operator in the value of a constant or an enum member."""

    operator: str
    operands: tuple["TypeNode", ...]


@dataclass(eq=False, slots=True)
class Template(Node):
    """A template literal: text, and the types in its holes."""

    pieces: tuple["str | TypeNode", ...]


@dataclass(eq=False, slots=True)
class TupleNode(Node):
    """A tuple."""

    items: tuple[tuple[Presence, "TypeNode"], ...]


@dataclass(eq=False, slots=True)
class Property(Node):
    """A member. Its name is a node when it is computed."""

    name: "Scalar | TypeNode"
    type: "TypeNode"
    optional: bool
    comment: Comment


@dataclass(eq=False, slots=True)
class ObjectNode(Node):
    """An object type. `indexes` pairs key types with value types."""

    properties: tuple[Property, ...] = ()
    indexes: tuple[tuple["TypeNode", "TypeNode"], ...] = ()
    has_methods: bool = False


@dataclass(eq=False, slots=True)
class Mapped(Node):
    """`{ [parameter in keys]: value }`. `optional` is None where it is left as it was."""

    parameter: str
    keys: "TypeNode"
    value: "TypeNode"
    optional: bool | None


@dataclass(eq=False, slots=True)
class Code(Node):
    """A function type, or the like: something that JSON cannot hold."""

    what: str


@dataclass(eq=False, slots=True)
class Unsupported(Node):
    """Syntax that is refused if anything needs it."""

    what: str


TypeNode: TypeAlias = (
    Keyword
    | Value
    | Name
    | Operation
    | Arithmetic
    | Template
    | TupleNode
    | ObjectNode
    | Mapped
    | Code
    | Unsupported
)


@dataclass(eq=False, slots=True)
class Parameter:
    """A type parameter."""

    name: str
    default: TypeNode | None


@dataclass(eq=False, slots=True)
class Named(Node):
    """A declaration."""

    name: str
    comment: Comment
    exported: bool


@dataclass(eq=False, slots=True)
class Interface(Named):
    """One of the possibly several declarations of an interface."""

    parameters: tuple[Parameter, ...]
    bases: tuple[TypeNode, ...]
    body: TypeNode


@dataclass(eq=False, slots=True)
class Alias(Named):
    """A type alias."""

    parameters: tuple[Parameter, ...]
    type: TypeNode


@dataclass(eq=False, slots=True)
class Variable(Named):
    """A constant. `type` is what `typeof` gives, and `value` the exact value, if known."""

    type: TypeNode
    value: TypeNode


@dataclass(eq=False, slots=True)
class Enum(Named):
    """An enum, with the value of each member."""

    members: tuple[Variable, ...]


@dataclass(eq=False, slots=True)
class Behaviour(Named):
    """A function or a class."""

    kind: Literal["function", "class"]
    has_methods: bool


@dataclass(eq=False, slots=True)
class Link(Node):
    """An import, or an export of a name. `original` is None for a whole module."""

    name: str
    original: tuple[str, ...] | None
    module: str | None


@dataclass(eq=False, slots=True)
class ModuleName(Node):
    """The quoted name in a statement that takes a module as a whole."""

    text: str


@dataclass(eq=False, slots=True)
class Block:
    """The statements of a file or a namespace."""

    declarations: list[Named] = field(default_factory=list)
    imports: list[Link] = field(default_factory=list)
    exports: list[Link] = field(default_factory=list)
    reexported: list[ModuleName] = field(default_factory=list)
    """The modules of `export * from "m"`."""
    imported_for_effects: list[ModuleName] = field(default_factory=list)
    """The modules of `import "m"`."""
    exports_all: bool = False
    """Whether its declarations are exported without the keyword, as in a `.d.ts` file."""


@dataclass(eq=False, slots=True)
class Namespace(Named):
    """A `namespace`, or with `is_module` a `declare module "name"`."""

    block: Block
    is_module: bool = False
