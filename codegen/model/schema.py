"""A resolved schema: its declarations, and what their comments say."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from codegen.model.types import Index, Json, Map, Ref, Scalar, Type, Union, references, rename


def core_key(name: str) -> str:
    """Return the name under which an extension's schema holds a declaration of its core.

    No TypeScript name has a colon, so the extension's own names stay free. To learn where a
    declaration is from, read its `core_name`.
    """
    return f"core:{name}"


@dataclass(frozen=True, slots=True)
class DeprecatedTag:
    """The facts in a `@deprecated` tag."""

    since: str | None = None
    sep: str | None = None
    months: int | None = None
    until: str | None = None
    removed_with: str | None = None
    """Another SEP, whose removal this one is tied to."""
    values: tuple[Scalar, ...] = ()
    expedited: bool = False
    """Whether an accept file approves the early removal that the tag gives."""


@dataclass(frozen=True, slots=True)
class Prose:
    """The words of a comment. They belong to the schema's authors, so no snapshot has them."""

    text: str = ""
    advice: str = ""
    requirements: tuple[str, ...] = ()
    deprecation: str = ""
    """The `@deprecated` tag's text as written. `advice` is the same, with links as words."""


@dataclass(frozen=True, slots=True)
class Doc:
    """Where something was declared, and what its comment says."""

    file: str = ""
    """Relative to the schema's own file; empty for that file."""
    line: int = 0
    deprecated: DeprecatedTag | None = None
    experimental: bool = False
    published: bool = False
    """Whether the comment files it under a category of the reference, and not as internal."""
    default: str | None = None
    """The `@default` value, as JSON."""
    requirements: tuple[str, ...] = ()
    """A hash of each MUST, SHOULD or MAY sentence."""
    prose: Prose = Prose()
    computed_from: tuple[str, ...] = ()
    """What the written type reads through an operator: `Pie.size` for `Pie["size"]`."""
    musts: tuple[str, ...] = ()
    """Those of the `requirements` whose sentence says MUST or SHALL."""
    category: str | None = None
    """The `@category`, by which the diff groups changes."""


@dataclass(frozen=True, slots=True)
class Field:
    """A key of an object."""

    name: str
    type: Type
    required: bool = False
    owner: str = field(default="", compare=False)
    """The path of the object in whose body the field was written."""
    doc: Doc = field(default=Doc(), compare=False)

    @property
    def path(self) -> str:
        """The field's wire path, such as `ClientCapabilities.roots`."""
        return f"{self.owner}.{self.name}"


@dataclass(frozen=True, slots=True)
class Object:
    """An object with all its fields, inherited ones included."""

    fields: tuple[Field, ...] = ()
    indexes: tuple[Index, ...] = ()
    bases: tuple[str, ...] = field(default=(), compare=False)

    def get(self, name: str) -> Field | None:
        """Return the field with this wire name."""
        for member in self.fields:
            if member.name == name:
                return member
        return None


Body: TypeAlias = Object | Type


def map_body(body: Body, change: Callable[[Type], Type]) -> Body:
    """Change each type that a declaration's body holds."""
    if not isinstance(body, Object):
        return change(body)

    def changed(member: Field) -> Field:
        type_ = change(member.type)
        return member if type_ == member.type else replace(member, type=type_)

    fields = tuple(map(changed, body.fields))
    indexes = tuple(Index(change(i.value), i.pattern) for i in body.indexes)
    return replace(body, fields=fields, indexes=indexes)


def rename_body(body: Body, new_name: Callable[[str], str]) -> Body:
    """Rename each declaration that a body refers to, its bases included."""
    body = map_body(body, lambda type_: rename(type_, lambda name: Ref(new_name(name))))
    if isinstance(body, Object):
        return replace(body, bases=tuple(map(new_name, body.bases)))
    return body


@dataclass(frozen=True, slots=True)
class Declaration:
    """A named type. One that was written inline is named for its place."""

    name: str
    body: Body
    path: str = field(default="", compare=False)
    exported: bool = False
    inline: bool = False
    doc: Doc = field(default=Doc(), compare=False)
    core_name: str | None = None
    """What the core revision calls it, if an extension takes it from there."""

    @property
    def written_name(self) -> str:
        """The name that it has in the schema which declares it."""
        return self.core_name or self.name

    def references(self) -> Iterator[str]:
        """Yield the names that a value of this type can contain."""
        if not isinstance(self.body, Object):
            yield from references(self.body)
            return
        for member in self.body.fields:
            yield from references(member.type)
        for index in self.body.indexes:
            yield from references(index.value)


@dataclass(frozen=True, slots=True)
class Constant:
    """An exported value."""

    name: str
    value: Json
    doc: Doc = field(default=Doc(), compare=False)


@dataclass(frozen=True, slots=True)
class Schema:
    """One revision of a protocol, or one extension."""

    name: str
    declarations: Mapping[str, Declaration]
    constants: tuple[Constant, ...] = ()
    sha256: str = field(default="", compare=False)
    overrides: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def date(self) -> str | None:
        """The release date, if the name is one."""
        return self.name if is_date(self.name) else None

    def own(self) -> list[Declaration]:
        """Return the declarations that do not come from a core revision."""
        return [d for d in self.declarations.values() if d.core_name is None]

    def object(self, name: str) -> Object | None:
        """Return the declaration's body, if there is one and it is an object."""
        found = self.declarations.get(name)
        return found.body if found and isinstance(found.body, Object) else None

    def follow(self, type_: Type) -> Type:
        """Follow aliases until a structural type or a reference to an object."""
        while isinstance(type_, Ref):
            body = self.declarations[type_.name].body
            if isinstance(body, Object):
                break
            type_ = body
        return type_

    def arms(self, type_: Type) -> list[Type]:
        """Flatten unions and aliases. Every reference that is left is to an object."""
        type_ = self.follow(type_)
        if not isinstance(type_, Union):
            return [type_]
        found: dict[Type, None] = {}
        seen: set[Type] = set()
        pending: list[Type] = [type_]
        while pending:
            arm = self.follow(pending.pop())
            if not isinstance(arm, Union):
                found[arm] = None
            elif arm not in seen:
                seen.add(arm)
                pending += reversed(arm.arms)
        return list(found)

    def shape(self, arm: Type) -> Object | None:
        """View a flattened arm as an object, if it is one."""
        if isinstance(arm, Map):
            return Object((), arm.indexes)
        return self.object(arm.name) if isinstance(arm, Ref) else None

    def members(self, of: str | Type) -> Object:
        """View a declaration or a flattened arm as an object, which is empty if it is none."""
        found = self.object(of) if isinstance(of, str) else self.shape(of)
        return found or Object()

    def reach(self, names: Iterable[str], avoid: Collection[str] = ()) -> set[str]:
        """Return the names, and all declarations that their values can contain."""
        reached = set(names)
        pending = list(reached)
        while pending:
            mentioned = self.declarations[pending.pop()].references()
            fresh = {name for name in mentioned if name not in reached and name not in avoid}
            reached |= fresh
            pending += fresh
        return reached

    def ancestors(self, name: str) -> list[str]:
        """Return an object's bases and theirs, nearest first."""
        found = [name]
        for current in found:
            bases = self.members(current).bases
            found += [base for base in bases if base not in found]
        return found[1:]


def is_date(name: str) -> bool:
    """Tell whether a name is written like a release date."""
    return re.fullmatch(r"[1-8][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])", name) is not None


def map_docs(schema: Schema, change: Callable[[Doc], Doc]) -> Schema:
    """Change the doc of each declaration, field and constant."""

    def changed_field(field: Field) -> Field:
        doc = change(field.doc)
        return field if doc == field.doc else replace(field, doc=doc)

    def changed(declaration: Declaration) -> Declaration:
        body = declaration.body
        if isinstance(body, Object):
            body = replace(body, fields=tuple(map(changed_field, body.fields)))
        return replace(declaration, body=body, doc=change(declaration.doc))

    return replace(
        schema,
        declarations={name: changed(d) for name, d in schema.declarations.items()},
        constants=tuple(replace(c, doc=change(c.doc)) for c in schema.constants),
    )


def without_prose(schema: Schema) -> Schema:
    """Return the schema as its snapshot holds it."""
    return map_docs(schema, lambda doc: replace(doc, prose=Prose()))
