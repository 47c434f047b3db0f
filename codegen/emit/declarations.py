"""Decides what each class, alias and constant of a module says, short of laying it out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from codegen.api.module import Attribute, Class, PythonApi
from codegen.config import Docs
from codegen.emit import docstrings
from codegen.emit.annotations import Annotations
from codegen.emit.docstrings import docstring
from codegen.model.schema import Declaration, Object
from codegen.model.types import NULL, UNKNOWN, Map, Type, references
from codegen.templating import literal


@dataclass(frozen=True, slots=True)
class Member:
    """An annotated assignment: a field, an alias or a constant."""

    name: str
    hint: str
    value: str | None = None
    doc: str | None = None
    loses_default: bool = False
    """Whether it makes a base's optional field required, which type checkers object to."""


@dataclass(frozen=True, slots=True)
class ClassText:
    """A model."""

    name: str
    bases: list[str]
    keywords: list[str]
    decorators: list[str]
    members: list[Member]
    doc: str | None


@dataclass(frozen=True, slots=True)
class AliasText:
    """A type alias. `maker` is `TypeAlias`, or `TypeAliasType` for a recursive one."""

    member: Member
    maker: str
    recursive: bool


class Declarations:
    """Writes a module's declarations in order, quoting what refers forward."""

    def __init__(self, api: PythonApi, docs: Docs) -> None:
        self.annotations = Annotations(api)
        self._api, self._schema, self._docs = api, api.schema, docs
        self._defined: set[str] = set()

    def constants(self) -> Iterator[Member]:
        """Yield the constants."""
        for constant in self._schema.constants:
            doc = docstring(self._docs, constant.doc, self._api.deprecation_of(constant.name))
            name, final = self._api.python_names[constant.name], self.annotations.helper("Final")
            if isinstance(constant.value, list | dict):
                final += f"[{self.annotations.helper('Any')}]"
            yield Member(name, final, literal(constant.value), doc)

    def types(self) -> Iterator[ClassText | AliasText]:
        """Yield the classes and aliases."""
        for name in self._api.order:
            declaration = self._schema.declarations[name]
            override = None if declaration.inline else self._schema.overrides.get(declaration.path)
            url = docstrings.link(self._schema, declaration)
            doc = docstring(
                self._docs, declaration.doc, self._api.deprecation_of(name), override, url
            )
            if isinstance(declaration.body, Object):
                yield self._class(declaration, doc)
            else:
                self.annotations.shadowed = ()
                hint, recursive = (
                    self.annotations.hint(declaration.body),
                    name in self._api.recursive_aliases,
                )
                member = Member(
                    self._api.python_names[name], literal(hint) if recursive else hint, None, doc
                )
                maker = self.annotations.helper("TypeAliasType" if recursive else "TypeAlias")
                yield AliasText(member, maker, recursive)
            self._defined.add(name)

    def _quoted(self, hint: str, types: Iterable[Type]) -> str:
        needed = (name for type_ in types for name in references(type_))
        ready = all(
            name in self._defined or self._schema.declarations[name].core_name for name in needed
        )
        return hint if ready else literal(hint)

    def _class(self, declaration: Declaration, doc: str | None) -> ClassText:
        spell, shape = self.annotations, self._api.class_of(declaration.name)
        spell.shadowed = ()
        keywords, decorators = [], []
        if record := self._api.deprecation_of(declaration.name):
            keywords.append(f"deprecation={spell.record(record)}")
            arguments = f"\n    {literal(record.message)},\n    category=None,\n"
            decorators.append(f"@{spell.helper('deprecated')}({arguments})")
        if rules := [spell.keys(index) for index in shape.own_indexes if index.pattern is not None]:
            keywords.append(f"keys=lambda: [{', '.join(rules)}]")
        spell.shadowed = {attribute.name for attribute in shape.attributes.values()}
        members = [self._field(attribute, shape) for attribute in shape.own_attributes]
        for index in shape.own_indexes:
            if index.pattern is None and index.value != UNKNOWN:
                hint = self._quoted(spell.hint(Map((index,))), [index.value])
                members.append(
                    Member("__pydantic_extra__", hint, f"{spell.helper('Field')}(init=False)")
                )
        bases = [spell.name(base) for base in shape.bases] or [spell.wire("Model")]
        return ClassText(
            self._api.python_names[declaration.name], bases, keywords, decorators, members, doc
        )

    def _field(self, attribute: Attribute, owner: Class) -> Member:
        spell, field = self.annotations, attribute.field
        arms = self._schema.arms(field.type)
        nullable = NULL in arms or UNKNOWN in arms
        alias = "" if attribute.name == field.name else literal(field.name)
        hint, value, marks = "", None, []
        if not field.required:
            hint = spell.hint(field.type) if arms else "None"
            hint += " | None" * (bool(arms) and not nullable)
            value = f"{spell.wire('optional_or_null' if nullable else 'optional')}({alias})"
        elif attribute.tag is not None:
            value = f"{spell.wire('tag')}({', '.join(filter(None, [literal(attribute.tag.value), alias]))})"
        elif alias:
            marks.append(f"{spell.helper('Field')}(alias={alias})")
        if attribute.holds_extensions:
            marks.append(f"{spell.wire('ExtensionKeys')}()")
        if attribute.deprecation:
            null = ", null=True" * nullable
            marks.append(f"{spell.wire('Deprecated')}({spell.record(attribute.deprecation)}{null})")
        hint = self._quoted(spell.annotated(hint or spell.hint(field.type), marks), [field.type])
        doc = docstring(
            self._docs, field.doc, attribute.deprecation, self._schema.overrides.get(field.path)
        )
        above = (self._api.class_of(name).attributes.get(field.name) for name in owner.ancestors)
        loses_default = value is None and any(a and not a.required for a in above)
        return Member(attribute.name, hint, value, doc, loses_default)
