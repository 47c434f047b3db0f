"""Where a generated module's helpers come from, and the order in which it imports them."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable

from datamodel_code_generator.imports import Import, Imports

from codegen.emit.hints import Hint

_LIBRARIES = {
    None: ["builtins", "pydantic", "typing"],
    "collections.abc": ["Mapping", "Sequence"],
    "typing": ["TYPE_CHECKING", "Annotated", "Any", "Final", "Literal", "TypeAlias", "overload"],
    "pydantic": ["Field", "StrictBool"],
    "typing_extensions": ["TypeAliasType", "deprecated"],
}
_RUNTIME = {
    "_runtime": ["patterns", "recursion", "tuples", "wire"],
    "_runtime.as_dict": ["AsDict"],
    "_runtime.errors": ["ProtocolError"],
    "_runtime.messages": ["Messages"],
    "_runtime.methods": ["Extension", "ExtensionModule", "Method", "Rules", "Sender"],
    "_runtime.deprecation": ["silently"],
    "_runtime.unified": ["history"],
    "_runtime.unified.earlier": ["EarlierName", "renamed"],
}
_NEIGHBOURS = {
    "models": Import("_models", ".", alias="models"),
    "DEPRECATIONS": Import("DEPRECATIONS", "._deprecations"),
    "core": Import("_models", "...", alias="core"),
    "CORE_DEPRECATIONS": Import("DEPRECATIONS", "..._deprecations", alias="CORE_DEPRECATIONS"),
}


def helpers(up: str) -> dict[str, Import]:
    """Return all that a module may import, by its usual name. `up` leads to the package's root."""
    found = dict(_NEIGHBOURS)
    for library, names in _LIBRARIES.items():
        found |= {name: Import(name, library) for name in names}
    for module, names in _RUNTIME.items():
        found |= {name: Import(name, up + module) for name in names}
    return found


def of_user(path: str, up: str) -> Import:
    """Return the import for a path in the configuration. `up` leads to the package's root."""
    module, separator, name = path.rpartition(":" if ":" in path else ".")
    if separator == "." and not module.strip("."):
        module += "."
    return Import(name, up[1:] + module if module.startswith(".") else module)


def name_order(name: str, *, ignore_case: bool = False) -> tuple[int, list[str]]:
    """Sort as isort does: constants, then classes, then the rest, with numbers by value."""
    if name.isupper() and len(name) > 1:
        rank = 0
    else:
        rank = 1 if name[0].isupper() else 2
    parts = re.split(r"(\d+)", name.lower() if ignore_case else name)
    return rank, [_number_order(part) if part.isdigit() else part for part in parts]


def _number_order(digits: str) -> str:
    # Digits that start with a zero sort like a fraction: before any whole number.
    return f" {digits}" if digits.startswith("0") else digits.zfill(20)


def _section(needed: Import) -> int:
    """Rank the standard library, then other libraries, then the package's own modules."""
    module = needed.from_ or needed.import_
    if module.startswith("."):
        return 2
    return 0 if module.partition(".")[0] in sys.stdlib_module_names else 1


def _position(needed: Import) -> tuple[object, ...]:
    module = needed.from_ or needed.import_
    dots = len(module) - len(module.lstrip("."))
    name = name_order(needed.import_, ignore_case=True)
    return _section(needed), needed.from_ is not None, -dots, module, name


class _Statement(Imports):
    """Lists its names in isort's order, where `TYPE_CHECKING` comes before `Annotated`."""

    def _set_alias(self, from_: str | None, imports: set[str]) -> list[str]:
        names = super()._set_alias(from_, imports)
        return sorted(names, key=lambda name: name_order(name, ignore_case=True))


class ImportBlock:
    """Gathers the imports of one module while its hints are written."""

    def __init__(self) -> None:
        self._needed: set[Import] = set()

    def add(self, hints: Iterable[Hint]) -> None:
        """Take in the imports that some hints need."""
        for hint in hints:
            self._needed |= hint.needs

    def take(self, module: str, *names: str) -> None:
        """Import names that the table of helpers lacks. A relative `module` starts with dots."""
        self._needed |= {Import(name, module) for name in names}

    def take_as(self, module: str, name: str, alias: str) -> None:
        """Import one name under another."""
        self._needed.add(Import(name, module, alias=alias))

    def write(self, hint: Hint) -> str:
        """Return a hint's source, and take in its imports."""
        self.add([hint])
        return hint.type_hint

    def source(self) -> str:
        """Return the statements as isort arranges them, with each renamed import on its own line."""
        sections: dict[int, dict[object, Imports]] = defaultdict(lambda: defaultdict(_Statement))
        for needed in sorted(self._needed, key=_position):
            sections[_section(needed)][needed.from_, needed.alias].append(needed)
        blocks = ["\n".join(line.dump() for line in lines.values()) for lines in sections.values()]
        return "\n\n".join(blocks)
