"""Chooses which exports become types and constants, and notes those that are left out."""

from collections.abc import Iterator, Mapping
from functools import partial

from codegen.errors import InputError
from codegen.model.schema import Constant, Declaration
from codegen.model.types import Ref
from codegen.typescript.binding.exports import Export, Exports
from codegen.typescript.evaluate.adjustments import Adjustments
from codegen.typescript.evaluate.context import Context
from codegen.typescript.evaluate.declarations import DeclaredTypes, doc_of
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import BROKEN_RESULT, Store
from codegen.typescript.lower.constants import NoSingleValueError, only_value
from codegen.typescript.lower.data import Obstacles
from codegen.typescript.lower.declarations import Lowering
from codegen.typescript.syntax import nodes as ts

_NAMES_SHOWN = 5
_NOT_DATA = "not data"


class Roots:
    """The exports of a schema. Everything else is kept only if one of these needs it."""

    def __init__(self, store: Store, types: DeclaredTypes, adjustments: Adjustments) -> None:
        self.constants: list[Constant] = []
        self._store, self._types, self._adjustments = store, types, adjustments
        self._obstacles = Obstacles(store)
        self._keys: list[str] = []
        self._left_out: dict[str, list[str]] = {}

    def add_exports(self, exports: Exports) -> None:
        """Add all that a file exports."""
        chosen_paths = exports.paths()
        type_paths = {export.path for export in exports.items if _is_type(export)}
        for export in exports.items:
            if export.meaning == "value":
                self._add_value(export, shares_name_with_type=export.path in type_paths)
            elif _is_type(export):
                self._add_type(export, is_second_name=export.path != chosen_paths[export.symbol])

    def add_entry(self, ref: Ref, name: str) -> None:
        """Add a type that is in the store, if it is data."""
        obstacle = self._obstacles.of(ref)
        if obstacle is None:
            self._keys.append(ref.name)
        elif obstacle != BROKEN_RESULT and not self._adjustments.excludes(name):
            self._leave_out(name, _NOT_DATA)

    def lower(self) -> Mapping[str, Declaration]:
        """Lower the types and all that they refer to. They are still named by key."""
        return Lowering(self._store, self._obstacles, self._keys).declarations()

    def notices(self) -> Iterator[str]:
        """Count what was left out, reason by reason."""
        for reason, names in self._left_out.items():
            shown = names if len(names) <= _NAMES_SHOWN else [*names[:_NAMES_SHOWN], "..."]
            noun = "declaration" if len(names) == 1 else "declarations"
            yield f"left out {len(names)} {noun} ({reason}): {', '.join(shown)}"

    def _leave_out(self, name: str, reason: str) -> None:
        self._left_out.setdefault(reason, []).append(name)

    def _add_type(self, export: Export, *, is_second_name: bool) -> None:
        symbol, name = export.symbol, ".".join(export.path)
        if symbol.resolved is not None:
            return
        if symbol.needs_arguments:
            self._leave_out(name, "generic without defaults")
            return
        try:
            target = self._types.instance(symbol)
        except InputError as error:
            self._store.recover(error)
            return
        ref = target
        if is_second_name:
            origin, at = Origin.of_declaration(export.path), symbol.declarations[0].at
            ref = self._store.declare(origin, at, lambda _: target, doc_of(symbol))
        self.add_entry(ref, name)

    def _add_value(self, export: Export, *, shares_name_with_type: bool) -> None:
        symbol, origin = export.symbol, Origin.of_declaration(export.path)
        first = symbol.declarations[0] if symbol.declarations else None
        # An enum's members are exports of their own.
        if first is None or isinstance(first, ts.Enum):
            return
        if self._adjustments.excludes(origin.path):
            self._adjustments.used.add(origin.path)
            return
        if isinstance(first, ts.Variable):
            context = Context(symbol.scope, origin)
            compute = partial(self._types.evaluator.type, first.value, context)
            try:
                value = only_value(self._store, self._store.defer(origin, first.at, compute))
            except NoSingleValueError:
                pass
            else:
                self.constants.append(Constant(origin.name, value, doc_of(symbol)))
                return
        # Code often keeps a type's helpers under the type's name, and that name is not left out.
        if not shares_name_with_type:
            self._leave_out(origin.path, _NOT_DATA)


def _is_type(export: Export) -> bool:
    """Tell whether an export is a type, and no class or enum member, which are values too."""
    return export.meaning == "type" and not export.symbol.is_declared_as(ts.Variable, ts.Behaviour)
