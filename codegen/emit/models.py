"""Prints `_models.py`, through datamodel-code-generator's model objects and their templates."""

from collections import defaultdict
from collections.abc import Mapping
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
from codegen.emit.fields import hint_and_default
from codegen.emit.for_checkers import ForCheckers, StandIn
from codegen.emit.hints import Hint
from codegen.emit.imports import ImportBlock
from codegen.emit.namespace import Namespace
from codegen.model.schema import Constant, Declaration, Object
from codegen.model.types import UNKNOWN, Type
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
    stand_in: StandIn | None = None


class _Field(DataModelField):
    """A member as the templates read it."""

    value: str | None = None
    loses_default: bool = False
    stand_in: Any = None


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
            stand_in=member.stand_in,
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


class _Printer:
    """Prints a module's declarations in order, and gathers the imports that they need."""

    def __init__(self, api: PythonApi, options: Options) -> None:
        self.imports = ImportBlock()
        self._api, self._schema, self._options = api, api.schema, options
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
        checked = ForCheckers(self.imports, body, owner, is_unified=self._options.is_unified)
        members = [
            self._field(body, owner, each)._replace(stand_in=checked.stand_in(each))
            for each in self._attributes_to_declare(owner)
        ]
        for index in owner.own_indexes:
            if index.pattern is None and index.value != UNKNOWN:
                extra = dict_of(body, standalone(body, index.value))
                hint = body.quoted_if_early(extra, index.value)
                value = hints.call(body.helper("Field"), init=False)
                members.append(self._member("__pydantic_extra__", hint, value))
        name = self._api.python_names[owner.declaration]
        earlier, constructor = tuple(checked.earlier_names()), checked.constructor()
        descriptors = [each.stand_in.definition for each in members if each.stand_in]
        data = {
            "arguments": tuple(arguments),
            "earlier": earlier,
            "constructor": constructor,
            "is_checking": write(names.helper("TYPE_CHECKING")) if earlier or descriptors else None,
        }
        text = _render(BaseModel, name, tuple(members), doc, tuple(decorators), **data)
        return "\n\n".join([*descriptors, text])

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

    def _field(self, names: Namespace, owner: Class, attribute: Attribute) -> _Member:
        hint, metadata, value = hint_and_default(names, attribute)
        wire = attribute.field
        if value is None and any(each.key == wire.name for each in owner.earlier_names.values()):
            value = hints.call(names.helper("renamed"))
        doc = docstring(
            self._options.docs,
            wire.doc,
            attribute.deprecation,
            override=self._schema.overrides.get(wire.path),
            note=self._options.notes.get((owner.declaration, wire.name)),
        )
        # The metadata stays outside the quotes, where a union can read the field's wire name.
        hint = names.annotated(names.quoted_if_early(hint, wire.type), *metadata)
        member = self._member(attribute.name, hint, value, doc)
        if value is None:
            above = (self._api.class_of(name).attributes.get(wire.name) for name in owner.ancestors)
            if any(each and not each.required for each in above):
                return member._replace(loses_default=True)
        return member


def source(api: PythonApi, options: Options) -> str:
    """Return the text of `_models.py`. Deprecated things look their records up in `_deprecations`."""
    printer = _Printer(api, options)
    constants = [printer.constant(constant).strip() for constant in api.schema.constants]
    pieces = ["\n".join(constants)] if constants else []
    pieces += [printer.declaration(api.schema.declarations[name]) for name in api.order]
    if former := [printer.former_name(*each).strip() for each in api.former_names.items()]:
        pieces.append("\n".join(former))
    attributes = (each for owner in api.classes.values() for each in owner.attributes.values())
    head = render(
        "package/models.py",
        name=api.schema.name,
        imports=printer.imports.source(),
        redeclares=any(each.bases or each.indexes for each in api.classes.values()),
        overloads_constructors=any(each.deprecation for each in attributes),
        deprecates=bool(api.records or (api.core and api.core.records)),
    )
    starts_with_class = not constants and pieces[0].startswith(("class ", "@"))
    return formatting.format_module(head, pieces, starts_with_class=starts_with_class)
