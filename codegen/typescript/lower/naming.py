"""Replaces the store's keys with distinct names that do not depend on order."""

from collections.abc import Mapping
from dataclasses import replace

from codegen.model.schema import Constant, Declaration, Object, map_body
from codegen.model.types import Ref, rename
from codegen.typescript.evaluate.store import Store


def named(
    store: Store, found: Mapping[str, Declaration], taken: set[str]
) -> dict[str, Declaration]:
    """Name the declarations. Where two want one name, an exported top-level one has it."""

    def shape(key: str) -> str:
        body = found[key].body
        return " ".join(f.name for f in body.fields) if isinstance(body, Object) else ""

    def claim(key: str) -> tuple[bool, bool, int, str, str]:
        declaration = found[key]
        words = len(store.entries[key].place.words)
        return not declaration.exported, declaration.inline, words, declaration.path, shape(key)

    names = {key: key for key in found if found[key].core_name}
    used: set[str] = set()
    for key in sorted(found.keys() - names.keys(), key=lambda key: (claim(key), len(key), key)):
        kind = "Object" if found[key].inline else "_"
        options = store.entries[key].place.names(kind, shape(key))
        avoided = set() if found[key].exported else taken
        names[key] = next(name for name in options if name not in used and name not in avoided)
        used.add(names[key])

    declarations = {}
    for key in sorted(
        found,
        key=lambda k: (
            found[k].core_name is not None,
            found[k].doc.file,
            found[k].doc.line,
            found[k].inline,
            names[k],
        ),
    ):
        body = map_body(found[key].body, lambda type_: rename(type_, lambda k: Ref(names[k])))
        if isinstance(body, Object):
            body = replace(body, bases=tuple(names[base] for base in body.bases))
        declarations[names[key]] = replace(found[key], name=names[key], body=body)
    return declarations


def distinct(constants: list[Constant], taken: set[str]) -> list[Constant]:
    """Keep constants apart from types, with which TypeScript lets them share a name."""
    found = []
    for constant in constants:
        name = constant.name
        while name in taken:
            name += "_"
        taken.add(name)
        found.append(replace(constant, name=name))
    return found
