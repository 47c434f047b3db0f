"""How one generated module refers to its helpers, to builtins and to the schema's types."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from datamodel_code_generator.imports import Import

from codegen.api import names
from codegen.api.module import Class, PythonApi
from codegen.emit import hints, imports
from codegen.emit.hints import Hint
from codegen.model.types import Type, references
from codegen.protocol.lifecycle import Deprecation

_BUILTINS = frozenset(["bytes", "dict", "float", "int", "list", "str"])


@dataclass(frozen=True, slots=True)
class Namespace:
    """The names that are visible at a place. Ours step aside for the schema's."""

    api: PythonApi
    helpers: Mapping[str, Import]
    """The imports by their usual names, which an alias replaces where the schema has taken one."""
    defines_types: bool
    """Whether this is `_models.py`. Other modules reach the types through `models`."""
    hidden_builtins: frozenset[str] = frozenset()
    positions: Mapping[str, int] = field(default_factory=dict)
    """The place of each declaration in `_models.py`."""
    position: int = 0
    """The place of the class whose body this is."""
    for_checkers: bool = False
    """Whether the hints here are only for type checkers, and so need no metadata."""

    def only_for_checkers(self) -> "Namespace":
        """Return the namespace for a hint whose metadata does all of its validation."""
        return replace(self, for_checkers=True)

    def quoted_if_early(self, hint: Hint, type_: Type) -> Hint:
        """Quote a hint that names its own class, or something that the module defines later."""
        is_early = any(self.positions.get(name, -1) >= self.position for name in references(type_))
        return hints.quoted(hint) if is_early else hint

    def inside(self, owner: Class) -> "Namespace":
        """Return the namespace of a class's body, where attributes hide builtins."""
        attributes = {attribute.name for attribute in owner.attributes.values()}
        hidden = self.hidden_builtins | (attributes & _BUILTINS)
        here = self.positions[owner.declaration]
        return replace(self, hidden_builtins=hidden, position=here)

    def helper(self, name: str) -> Hint:
        """Return one of the module's imports."""
        needed = self.helpers[name]
        if needed.alias and needed.from_ in ("pydantic", "typing"):
            return self.member(needed.from_, needed.import_)
        return hints.name(needed.binding_name, needed)

    def member(self, module: str, name: str) -> Hint:
        """Return a name from a module that is one of the helpers."""
        needed = self.helpers[module]
        return hints.name(f"{needed.binding_name}.{name}", needed)

    def wire(self, name: str) -> Hint:
        """Return a name from the runtime's vocabulary."""
        return self.member("wire", name)

    def builtin(self, name: str) -> Hint:
        """Return a builtin, qualified if a field or a type hides it."""
        return self.member("builtins", name) if name in self.hidden_builtins else hints.name(name)

    def declaration(self, name: str) -> Hint:
        """Return a type of the schema."""
        core_name = self.api.schema.declarations[name].core_name
        if self.api.core and core_name:
            return self.member("core", self.api.core.python_names[core_name])
        python_name = self.api.python_names[name]
        return hints.name(python_name) if self.defines_types else self.member("models", python_name)

    def record(self, record: Deprecation) -> Hint:
        """Return the expression for a deprecation record."""
        is_own = self.api.records.get(record.feature) == record
        table = self.helper("DEPRECATIONS" if is_own else "CORE_DEPRECATIONS")
        return hints.subscript(table, hints.value(record.feature))

    def annotated(self, hint: Hint, *metadata: Hint) -> Hint:
        """Attach metadata to a hint, if there is any."""
        if self.for_checkers or not metadata:
            return hint
        annotated = self.helper("Annotated")
        inner = hints.arguments_of(annotated, hint) or [hint]
        return hints.subscript(annotated, *inner, *metadata)


def path_to_root(api: PythonApi) -> str:
    """Return the dots that lead from a sub-package's modules to the package's root."""
    return "...." if api.core else ".."


def of_methods(api: PythonApi) -> Namespace:
    """Return the namespace of `_methods.py`, in which the schema takes no name."""
    return Namespace(api, imports.helpers(path_to_root(api)), defines_types=False)


def of_models(api: PythonApi, further_helpers: Mapping[str, Import]) -> Namespace:
    """Return the namespace at the top level of `_models.py`."""
    types = {*api.python_names.values(), *api.former_names}
    attributes = {each.name for owner in api.classes.values() for each in owner.own_attributes}
    helpers = {**imports.helpers(path_to_root(api)), **further_helpers}
    bound = set(_BUILTINS)
    for usual, needed in helpers.items():
        # A user's import goes by its whole path here, and steps aside for those before it.
        wanted = usual if usual.isidentifier() else needed.import_
        name = names.unused(wanted, usual, types, attributes, bound)
        bound.add(name)
        if name != wanted:
            helpers[usual] = replace(needed, alias=name)
    positions = {name: position for position, name in enumerate(api.order)}
    return Namespace(api, helpers, True, hidden_builtins=_BUILTINS & types, positions=positions)
