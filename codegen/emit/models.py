"""Renders a module of models through datamodel-code-generator's model objects.

Those classes are internal to it, so this is the only module that imports them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from datamodel_code_generator.imports import Import, Imports
from datamodel_code_generator.model.base import DataModel
from datamodel_code_generator.model.pydantic_v2 import BaseModel, DataModelField
from datamodel_code_generator.model.type_alias import TypeAlias, TypeAliasTypeBackport
from datamodel_code_generator.reference import Reference
from datamodel_code_generator.types import DataType

from codegen.emit.declarations import AliasText, ClassText, Declarations, Member
from codegen.emit.sorting import import_order
from codegen.templating import TEMPLATES

_STANDARD = {
    None: ["builtins"],
    "collections.abc": ["Mapping", "Sequence"],
    "typing": ["Annotated", "Any", "Final", "Literal", "TypeAlias", "overload"],
}
_THIRD_PARTY = {
    "pydantic": ["Field", "StrictBool"],
    "typing_extensions": ["TypeAliasType", "deprecated"],
}


def _field(member: Member) -> DataModelField:
    return DataModelField(
        name=member.name,
        data_type=DataType(type=member.hint),
        required=True,
        use_field_description=True,
        extras={"description": member.doc},
    )


def _render(kind: type[DataModel], name: str, data: Mapping[str, Any], **options: Any) -> str:
    return kind(
        reference=Reference(path=name, name=name),
        custom_template_dir=TEMPLATES,
        extra_template_data=defaultdict(dict, {name: dict(data)}),
        **options,
    ).render()


def _class(text: ClassText) -> str:
    return _render(
        BaseModel,
        text.name,
        {
            "bases": text.bases,
            "keywords": text.keywords,
            "members": {m.name: m for m in text.members},
        },
        fields=[_field(member) for member in text.members],
        decorators=text.decorators,
        description=text.doc,
    )


def _alias(text: AliasText) -> str:
    member = text.member
    kind = TypeAliasTypeBackport if text.recursive else TypeAlias
    return _render(
        kind, member.name, {"maker": text.maker}, fields=[_field(member)], description=member.doc
    )


def render(declarations: Declarations) -> Iterator[str]:
    """Yield the source of a module's constants, then of each class and alias."""
    constants = [
        _alias(AliasText(Member(c.name, c.value or "", None, c.doc), c.hint, recursive=False))
        for c in declarations.constants()
    ]
    if constants:
        yield "\n".join(text.strip() for text in constants)
    for text in declarations.types():
        yield _class(text) if isinstance(text, ClassText) else _alias(text)


def _line_order(line: str) -> tuple[bool, int, str, object]:
    keyword, module, *rest = line.replace(",", "").split()
    nearness = len(module.lstrip(".")) - len(module)
    return keyword == "from", nearness, module, rest and import_order(rest[1], fold=True)


def import_block(used: Mapping[str, str], local: Mapping[str, tuple[str, str]]) -> str:
    """Write the imports of the helpers that were used: standard, third-party, then local."""
    sections = [
        {name: (module, name) for module, held in each.items() for name in held}
        for each in (_STANDARD, _THIRD_PARTY)
    ]
    blocks = []
    for section in (*sections, local):
        imports, renamed = Imports(), []
        for helper, (module, name) in section.items():
            if helper in used and used[helper] == name:
                imports.append(Import(from_=module, import_=name))
            elif helper in used:
                # isort wants a renamed import on a line of its own.
                renamed.append(Imports())
                renamed[-1].append(Import(from_=module, import_=name, alias=used[helper]))
        lines = [line for each in (imports, *renamed) for line in each.dump().splitlines()]
        blocks.append("\n".join(sorted(lines, key=_line_order)))
    return "\n\n".join(filter(None, blocks))
