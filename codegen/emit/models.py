"""Prints `_models.py`, through datamodel-code-generator's model objects and their templates."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from datamodel_code_generator.imports import Import
from datamodel_code_generator.model.base import DataModel
from datamodel_code_generator.model.pydantic_v2 import BaseModel, DataModelField
from datamodel_code_generator.model.type_alias import TypeAlias, TypeAliasTypeBackport
from datamodel_code_generator.reference import Reference

from codegen.api.classes import keyed_classes
from codegen.api.dispatch import is_tagged, is_union_of_classes
from codegen.api.module import Attribute, Class, PythonApi
from codegen.config import Docs
from codegen.emit import docstrings, formatting, hints, imports, namespace
from codegen.emit.annotations import annotation, dict_of, key_rules, standalone
from codegen.emit.docstrings import docstring
from codegen.emit.hints import Hint
from codegen.emit.imports import ImportBlock
from codegen.emit.namespace import Namespace
from codegen.emit.unified import tables
from codegen.model.schema import Constant, Declaration, Object
from codegen.model.types import NULL, UNKNOWN, Map, Type, references
from codegen.templating import TEMPLATES, literal, render


class RootClass(NamedTuple):
    """A class to take the place of `wire.Model`, as the base of classes that have no other."""

    module: str
    """The path from the package's root, such as `_runtime.base`."""
    name: str


@dataclass(frozen=True, slots=True)
class Options:
    """What the API leaves open about a module of models."""

    docs: Docs
    root_class: RootClass | None = None
    notes: Mapping[str | tuple[str, str], str] = field(default_factory=dict)
    """Paragraphs to add to docstrings at every level of `docs`. A key is the schema's name for
    a declaration or a constant, or a declaration's name and a field's wire name."""
    is_unified: bool = False
    """Whether the classes are for an SDK's users, and not the judges of one release's wire."""


class _Member(NamedTuple):
    """An annotated name, with what the templates write after it."""

    name: str
    hint: Hint
    value: str | None = None
    doc: str | None = None
    loses_default: bool = False
    """Whether it makes a base's optional field required, which type checkers object to."""


class _Field(DataModelField):
    """A member as the templates read it."""

    value: str | None = None
    loses_default: bool = False


# Most declarations are the same in several revisions.
@lru_cache(maxsize=4096)
def _render(
    kind: type[DataModel],
    name: str,
    members: tuple[_Member, ...],
    doc: str | None,
    decorators: tuple[str, ...] = (),
    **template_data: object,
) -> str:
    fields: list[Any] = [
        _Field(
            name=member.name,
            data_type=member.hint,
            required=True,
            use_field_description=True,
            extras={"description": member.doc},
            value=member.value,
            loses_default=member.loses_default,
        )
        for member in members
    ]
    return kind(
        reference=Reference(path=name, name=name),
        fields=fields,
        description=doc,
        decorators=list(decorators),
        custom_template_dir=TEMPLATES,
        extra_template_data=defaultdict(dict, {name: template_data}),
    ).render()


class _ChangePrinter(tables.Printer):
    """Writes `history.Change`, because a schema may well have a type of that name."""

    def __init__(self, imports: ImportBlock, names: Namespace) -> None:
        super().__init__(imports)
        self._names = names

    def _imported(self, module: str, name: str) -> str:
        return self._imports.write(self._names.member("history", name))


class _Printer:
    """Prints a module's declarations in order, and gathers the imports that they need."""

    def __init__(self, api: PythonApi, options: Options) -> None:
        self.imports = ImportBlock()
        self._api, self._schema, self._options = api, api.schema, options
        self._positions = {name: position for position, name in enumerate(api.order)}
        self._keyed = keyed_classes(api)
        up, root = namespace.path_to_root(api), options.root_class
        further = {root.name: Import(root.name, up + root.module)} if root else {}
        for owner in api.classes.values():
            further |= {path: imports.of_user(path, up) for path in owner.mixins}
        self._names = namespace.of_models(api, further)
        self._root_class = self._names.helper(root.name) if root else self._names.wire("Model")

    def constant(self, constant: Constant) -> str:
        """Return the source of a constant."""
        record = self._api.deprecation_of(constant.name)
        note = self._options.notes.get(constant.name)
        doc = docstring(self._options.docs, constant.doc, record, note=note)
        final = self._names.helper("Final")
        if isinstance(constant.value, list | dict):
            final = hints.subscript(final, self._names.helper("Any"))
        return self._assignment(constant.name, final, hints.value(constant.value), doc)

    def declaration(self, declaration: Declaration) -> str:
        """Return the source of a class or an alias."""
        name = declaration.name
        doc = docstring(
            self._options.docs,
            declaration.doc,
            self._api.deprecation_of(name),
            override=None if declaration.inline else self._schema.overrides.get(declaration.path),
            url=docstrings.link(self._schema, declaration),
            note=self._options.notes.get(name),
        )
        if isinstance(declaration.body, Object):
            return self._class(self._api.classes[name], doc)
        if name in self._api.recursive_aliases:
            return self._recursive_alias(name, declaration.body, doc)
        if is_union_of_classes(self._schema, declaration.body):
            return self._union_of_classes(name, declaration.body, doc)
        hint = standalone(self._names, declaration.body)
        return self._assignment(name, self._names.helper("TypeAlias"), hint, doc)

    def former_name(self, old: str, name: str) -> str:
        """Return the alias under which a renamed type keeps its generated name."""
        members = (self._member(old, self._names.declaration(name)),)
        maker = self.imports.write(self._names.helper("TypeAlias"))
        return _render(TypeAlias, old, members, None, maker=maker)

    def _assignment(self, name: str, maker: Hint, value: Hint, doc: str | None) -> str:
        name = self._api.python_names[name]
        members = (self._member(name, value),)
        return _render(TypeAlias, name, members, doc, maker=self.imports.write(maker))

    def _union_of_classes(self, name: str, type_: Type, doc: str | None) -> str:
        """Write a union so that both type checkers and Python take it in `isinstance`."""
        names, write = self._names, self.imports.write
        plain = annotation(names, type_)
        if self._options.is_unified and is_tagged(self._schema, type_):
            return self._assignment(name, names.helper("TypeAlias"), plain, doc)
        name = self._api.python_names[name]
        data = {
            "is_checking": write(names.helper("TYPE_CHECKING")),
            "maker": write(names.helper("TypeAlias")),
            "runtime_maker": write(names.wire("union_of_classes")),
        }
        return _render(TypeAlias, name, (self._member(name, plain),), doc, (), **data)

    def _recursive_alias(self, name: str, type_: Type, doc: str | None) -> str:
        """Write an alias twice: plainly for type checkers, and exactly for validation."""
        names, write = self._names, self.imports.write
        name = self._api.python_names[name]
        plain = self._member(name, hints.quoted(annotation(names.only_for_checkers(), type_)))
        data = {
            "is_checking": write(names.helper("TYPE_CHECKING")),
            "maker": write(names.helper("TypeAliasType")),
            "runtime_maker": write(names.member("recursion", "alias")),
            "exact": write(standalone(names, type_)),
        }
        return _render(TypeAliasTypeBackport, name, (plain,), doc, (), **data)

    def _member(
        self, name: str, hint: Hint, value: Hint | None = None, doc: str | None = None
    ) -> _Member:
        self.imports.add([hint])
        return _Member(name, hint, self.imports.write(value) if value else None, doc)

    def _class(self, owner: Class, doc: str | None) -> str:
        names, write = self._names, self.imports.write
        bases = [names.declaration(base) for base in owner.bases] or [self._root_class]
        bases = [*map(names.helper, owner.mixins), *bases]
        if owner.declaration in self._keyed and self._keyed.isdisjoint(owner.ancestors):
            bases.append(names.wire("Keyed"))
        arguments, decorators = [write(base) for base in bases], []
        if record := self._api.deprecation_of(owner.declaration):
            arguments.append(f"deprecation={write(names.record(record))}")
            lines = f"\n    {literal(record.message)},\n    category=None,\n"
            decorators.append(f"@{write(names.helper('deprecated'))}({lines})")
        if rules := key_rules(names, owner.own_indexes):
            arguments.append(f"keys=lambda: [{', '.join(map(write, rules))}]")
        body = names.inside(owner)
        members = [self._field(body, owner, each) for each in self._attributes_to_declare(owner)]
        for index in owner.own_indexes:
            if index.pattern is None and index.value != UNKNOWN:
                extra = dict_of(body, standalone(body, index.value))
                hint = self._quote_if_early(extra, index.value, owner)
                value = hints.call(body.helper("Field"), init=False)
                members.append(self._member("__pydantic_extra__", hint, value))
        name = self._api.python_names[owner.declaration]
        earlier = tuple(self._earlier_names(body, owner))
        data = {
            "arguments": tuple(arguments),
            "earlier": earlier,
            "is_checking": write(names.helper("TYPE_CHECKING")) if earlier else None,
        }
        return _render(BaseModel, name, tuple(members), doc, tuple(decorators), **data)

    def _earlier_names(self, names: Namespace, owner: Class) -> Iterator[tuple[str, str, str]]:
        """Yield each name that no base has, with what type checkers see and what runs."""
        write = self.imports.write
        for name, earlier in owner.earlier_names.items():
            if any(self._api.class_of(b).earlier_names.get(name) == earlier for b in owner.bases):
                continue
            attribute = owner.attributes[earlier.key]
            if any(change.up or change.down or change.values for change in earlier.changes):
                hint = names.helper("Any")
            else:
                hint, _, _ = _hint_and_default(names.only_for_checkers(), attribute)
                hint = self._quote_if_early(hint, attribute.field.type, owner)
            declared = f"{write(hint)} = {write(hints.call(names.wire('optional')))}"
            changes = _ChangePrinter(self.imports, names).display(list(earlier.changes))
            arguments = hints.value(attribute.name), hints.name(tables.one_line(changes))
            yield name, declared, write(hints.call(names.helper("EarlierName"), *arguments))

    def _attributes_to_declare(self, owner: Class) -> list[Attribute]:
        """Return a class's own attributes, and inherited ones for which it has another note."""
        own = {attribute.name for attribute in owner.own_attributes}
        notes, found = self._options.notes, []
        for key, attribute in owner.attributes.items():
            note = notes.get((owner.declaration, key))
            inherited_notes = (notes.get((base, key)) for base in owner.bases)
            if attribute.name in own or (note and note not in inherited_notes):
                found.append(attribute)
        return found

    def _quote_if_early(self, hint: Hint, type_: Type, owner: Class) -> Hint:
        """Quote a hint that names its own class, or something that the module defines later."""
        here = self._positions[owner.declaration]
        own_names = (name for name in references(type_) if name in self._positions)
        is_early = any(self._positions[name] >= here for name in own_names)
        return hints.quoted(hint) if is_early else hint

    def _field(self, names: Namespace, owner: Class, attribute: Attribute) -> _Member:
        hint, metadata, value = _hint_and_default(names, attribute)
        wire = attribute.field
        if value is None and any(each.key == wire.name for each in owner.earlier_names.values()):
            value = hints.call(names.wire("renamed"))
        doc = docstring(
            self._options.docs,
            wire.doc,
            attribute.deprecation,
            override=self._schema.overrides.get(wire.path),
            note=self._options.notes.get((owner.declaration, wire.name)),
        )
        # The metadata stays outside the quotes, where a union can read the field's wire name.
        hint = names.annotated(self._quote_if_early(hint, wire.type, owner), *metadata)
        member = self._member(attribute.name, hint, value, doc)
        if value is None:
            above = (self._api.class_of(name).attributes.get(wire.name) for name in owner.ancestors)
            if any(each and not each.required for each in above):
                return member._replace(loses_default=True)
        return member


def _as_dict(names: Namespace, type_: Type, exact: Hint, *, takes_none: bool) -> Hint:
    """Return the hint of a field that holds a plain dict, and is checked by the hint `exact`."""
    schema = names.api.schema
    if not any(map(schema.object, schema.reach(references(type_)))):
        return exact
    plain = annotation(names, Map())
    plain = hints.optional(plain) if takes_none else plain
    return names.annotated(plain, hints.call(names.wire("AsDict"), exact))


def _hint_and_default(
    names: Namespace, attribute: Attribute
) -> tuple[Hint, list[Hint], Hint | None]:
    """Return a field's hint, the metadata for it, and what stands after the `=`."""
    wire = attribute.field
    arms = names.api.schema.arms(wire.type)
    nullable = NULL in arms or UNKNOWN in arms
    is_renamed = attribute.name != wire.name
    alias = [hints.value(wire.name)] if is_renamed else []
    hint, default, metadata = annotation(names, wire.type), None, []
    if not wire.required:
        if not nullable and attribute.default is not None:
            hint = hints.subscript(names.wire("Defaulted"), hint)
        elif not nullable:
            hint = hints.optional(hint) if arms else annotation(names, NULL)
        maker = names.wire("optional_or_null" if nullable else "optional")
        default = hints.call(maker, *alias, reads_as=attribute.default)
    elif attribute.tag is not None:
        tag, was = hints.value(attribute.tag.value), attribute.earlier_tags or None
        default = hints.call(names.wire("tag"), tag, *alias, was=was)
    elif is_renamed:
        metadata.append(hints.call(names.helper("Field"), alias=wire.name))
    if attribute.as_dict:
        hint = _as_dict(names, wire.type, hint, takes_none=nullable or not wire.required)
    if attribute.holds_extensions:
        metadata.append(hints.call(names.wire("ExtensionKeys")))
    if attribute.deprecation:
        record = names.record(attribute.deprecation)
        metadata.append(hints.call(names.wire("Deprecated"), record, null=nullable or None))
    return hint, metadata, default


def source(api: PythonApi, options: Options) -> str:
    """Return the text of `_models.py`. Deprecated things look their records up in `_deprecations`."""
    printer = _Printer(api, options)
    constants = [printer.constant(constant).strip() for constant in api.schema.constants]
    pieces = ["\n".join(constants)] if constants else []
    pieces += [printer.declaration(api.schema.declarations[name]) for name in api.order]
    if former := [printer.former_name(*each).strip() for each in api.former_names.items()]:
        pieces.append("\n".join(former))
    head = render(
        "package/models.py",
        name=api.schema.name,
        imports=printer.imports.source(),
        redeclares=any(each.bases or each.indexes for each in api.classes.values()),
        deprecates=bool(api.records or (api.core and api.core.records)),
    )
    starts_with_class = not constants and api.order[0] in api.classes
    return formatting.format_module(head, pieces, starts_with_class=starts_with_class)
