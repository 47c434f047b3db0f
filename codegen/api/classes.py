"""Decides each class's bases, the Python name of each field, and which fields it declares."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from codegen.api import names, order
from codegen.model.schema import Declaration, Field, Object, Schema, core_key
from codegen.model.types import NULL, Array, Index, Ref, Type, Union
from codegen.protocol.extensions import is_extensions_field
from codegen.protocol.lifecycle import Deprecation, Records, Subject


@dataclass(frozen=True, slots=True)
class Attribute:
    """A field as Python sees it. A class inherits those that equal its bases' own."""

    name: str
    field: Field
    owner: str
    deprecation: Deprecation | None
    negotiates: bool


@dataclass(frozen=True, slots=True)
class Class:
    """An object as Python sees it."""

    bases: tuple[str, ...]
    lineage: tuple[str, ...]
    """The method resolution order, starting with the class itself."""
    attributes: Mapping[str, Attribute]
    """All fields, by wire name."""
    declared: tuple[Attribute, ...]
    indexes: tuple[Index, ...]
    new_indexes: tuple[Index, ...]


@dataclass(slots=True)
class Layout:
    """The Python view of one module's declarations."""

    schema: Schema
    records: Records
    names: dict[str, str]
    order: list[str]
    recursive: set[str]
    marks: dict[Subject, Deprecation]
    core: "Layout | None" = None
    classes: dict[str, Class] = field(default_factory=dict)

    def core_name(self, name: str) -> str | None:
        """Return what the core revision calls a declaration, if it is the core's."""
        declaration = self.schema.declarations.get(name)
        return declaration.core_name if declaration else None

    def mark(self, name: str) -> Deprecation | None:
        """Return the deprecation of a declaration or a constant."""
        if self.core and (core_name := self.core_name(name)):
            return self.core.mark(core_name)
        declaration = self.schema.declarations.get(name)
        if declaration and declaration.doc.deprecated:
            return self.records.get(declaration.path)
        return self.marks.get(Subject(name))

    def of(self, name: str) -> Class:
        """Return the class of an object, which may be the core's."""
        if self.core and (core_name := self.core_name(name)):
            return self.core.of(core_name)
        return self.classes[name]


def _merge(lineages: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    """Linearise as Python does (C3). None if the bases contradict each other's order."""
    merged: list[str] = []
    while len(lineages := [line for line in lineages if line]) > 1:
        heads = (line[0] for line in lineages)
        head = next((h for h in heads if not any(h in line[1:] for line in lineages)), None)
        if head is None:
            return None
        merged.append(head)
        lineages = [line[line[0] == head :] for line in lineages]
    return (*merged, *(lineages[0] if lineages else ()))


def _lineage(layout: Layout, name: str) -> tuple[str, ...]:
    lineage = layout.of(name).lineage
    return tuple(map(core_key, lineage)) if layout.core_name(name) else lineage


def _bases(layout: Layout, shape: Object) -> tuple[list[str], tuple[str, ...], dict[str, str]]:
    """Keep the bases that Python can have together. Returns their lineage and field names too."""
    keys, patterns = {f.name for f in shape.fields}, {i.pattern for i in shape.indexes}
    usable = [
        base
        for base in shape.bases
        if layout.of(base).attributes.keys() <= keys
        and {index.pattern for index in layout.of(base).indexes} <= patterns
    ]
    implied = {ancestor for base in usable for ancestor in _lineage(layout, base)[1:]}
    kept: list[str] = []
    lineage: tuple[str, ...] = ()
    inherited: dict[str, str] = {}
    for base in (base for base in usable if base not in implied):
        merged = _merge([*(_lineage(layout, b) for b in (*kept, base)), (*kept, base)])
        theirs = {key: attribute.name for key, attribute in layout.of(base).attributes.items()}
        both = theirs | inherited
        agree = both == inherited | theirs and len(set(both.values())) == len(both)
        if merged is not None and agree:
            kept, lineage, inherited = [*kept, base], merged, both
    return kept, lineage, inherited


def _deprecated_alias(layout: Layout, type_: Type) -> Deprecation | None:
    """Find the deprecated alias that every value of a type is an instance of."""
    match type_:
        case Ref(name) if layout.schema.object(name) is None:
            return layout.mark(name)
        case Array(item):
            return _deprecated_alias(layout, item)
        case Union(arms):
            found = {_deprecated_alias(layout, arm) for arm in arms if arm != NULL}
            return found.pop() if len(found) == 1 else None
    return None


def _field_mark(layout: Layout, member: Field, lineage: tuple[str, ...]) -> Deprecation | None:
    if member.doc.deprecated:
        core = layout.core.records if layout.core else {}
        return layout.records.get(member.path) or core.get(member.path)
    for name in lineage:
        core_name = layout.core_name(name)
        marks = layout.core.marks if layout.core and core_name else layout.marks
        if found := marks.get(Subject(core_name or name, member.name)):
            return found
    # A deprecated class warns already; its fields' types would only repeat that.
    covered = any(layout.mark(name) for name in lineage)
    return None if covered else _deprecated_alias(layout, member.type)


def _class(layout: Layout, declaration: Declaration, shape: Object, types: set[str]) -> Class:
    bases, ancestors, python = _bases(layout, shape)
    lineage = (declaration.name, *ancestors)
    taken = set(python.values())
    fresh = {f.name: names.snake_case(f.name) for f in shape.fields if f.name not in python}
    for key in sorted(fresh, key=lambda key: (fresh[key] != key, not key.isalnum(), key)):
        python[key] = names.free(fresh[key], key, taken, names.MODEL_ATTRIBUTES, types)
        taken.add(python[key])
    attributes = {
        member.name: Attribute(
            python[member.name],
            member,
            member.owner,
            _field_mark(layout, member, lineage),
            is_extensions_field(layout.schema, declaration, member),
        )
        for member in shape.fields
    }
    originals = {b: {f.name: f for f in (layout.schema.object(b) or shape).fields} for b in bases}

    def inherited(attribute: Attribute) -> bool:
        key = attribute.field.name
        versions = [
            (originals[b][key], layout.of(b).attributes[key]) for b in bases if key in originals[b]
        ]
        return bool(versions) and all(
            original == attribute.field
            and (theirs.owner, theirs.deprecation) == (attribute.owner, attribute.deprecation)
            and theirs.negotiates >= attribute.negotiates
            for original, theirs in versions
        )

    theirs = [(layout.schema.object(base) or shape).indexes for base in bases]
    new = tuple(i for i in shape.indexes if not theirs or any(i not in each for each in theirs))
    declared = tuple(a for a in attributes.values() if not inherited(a))
    return Class(tuple(bases), lineage, attributes, declared, shape.indexes, new)


def lay_out(
    schema: Schema, records: Records, wholes: Mapping[str, str], core: Layout | None = None
) -> Layout:
    """Work out a module. `wholes` are the enveloped twins, which share their message's mark."""
    sequence, recursive = order.ordered(schema)
    python = names.type_names([*sequence, *(constant.name for constant in schema.constants)])
    marks = {record.subject: record for record in records.values()}
    layout = Layout(schema, records, python, sequence, recursive, marks, core)
    for message, whole in wholes.items():
        if record := layout.mark(message):
            marks[Subject(whole)] = record
    types = {python[name] for name in sequence}
    for name in sequence:
        if shape := schema.object(name):
            layout.classes[name] = _class(layout, schema.declarations[name], shape, types)
    return layout
