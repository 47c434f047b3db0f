"""Replaces the store's keys with distinct names that do not depend on order."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from codegen.model.schema import Constant, Declaration, Object, rename_body
from codegen.text import sha256
from codegen.typescript.evaluate.origins import LONGEST_NAME, Origin, shorten


def _field_names(declaration: Declaration) -> str:
    body = declaration.body
    return " ".join(field.name for field in body.fields) if isinstance(body, Object) else ""


def _candidates(declaration: Declaration, origin: Origin) -> Iterator[str]:
    """Yield names, best first. None depends on how many other types there are."""
    yield origin.name
    yield shorten("_".join(origin.words), LONGEST_NAME)
    yield origin.name + ("Object" if declaration.inline else "_")
    seed = origin.path + _field_names(declaration)
    while True:
        seed = sha256(seed)
        yield f"{origin.name}_{seed[:6]}"


def _choose(
    found: Mapping[str, Declaration], origins: Mapping[str, Origin], constants: Collection[str]
) -> dict[str, str]:
    """Give each key a name. Where two want one name, an exported top-level type has it."""

    def priority(key: str) -> tuple[bool, bool, int, str, str, int, str]:
        each, depth = found[key], len(origins[key].words)
        return not each.exported, each.inline, depth, each.path, _field_names(each), len(key), key

    names = {key: key for key in found if found[key].core_name}
    used: set[str] = set()
    for key in sorted(found.keys() - names.keys(), key=priority):
        avoided = () if found[key].exported else constants
        options = _candidates(found[key], origins[key])
        names[key] = next(name for name in options if name not in used and name not in avoided)
        used.add(names[key])
    return names


def name_types(
    found: Mapping[str, Declaration], origins: Mapping[str, Origin], constants: Collection[str]
) -> dict[str, Declaration]:
    """Name the declarations, and put them in the order of their source."""
    names = _choose(found, origins, constants)

    def position(key: str) -> tuple[bool, str, int, bool, str]:
        each = found[key]
        return each.core_name is not None, each.doc.file, each.doc.line, each.inline, names[key]

    declarations = {}
    for key in sorted(found, key=position):
        body = rename_body(found[key].body, lambda each: names[each])
        declarations[names[key]] = replace(found[key], name=names[key], body=body)
    return declarations


def name_constants(constants: Sequence[Constant], types: Collection[str]) -> tuple[Constant, ...]:
    """Keep constants apart from types, with which TypeScript lets them share a name."""
    found, taken = [], set(types)
    for constant in constants:
        name = constant.name
        while name in taken:
            name += "_"
        taken.add(name)
        found.append(replace(constant, name=name))
    return tuple(found)
