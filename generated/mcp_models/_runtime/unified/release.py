"""One release, as the unified models see it: its table, its classes and its parsers."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import ModuleType
from typing import NamedTuple

from ..base import Model, wire_names
from ..messages import Messages
from ..methods import ExtensionModule
from .rules import ConversionRules, Rewrite
from .tables import Shape, Table


class Plan(NamedTuple):
    """All that it takes to write the objects of one unified class in one shape."""

    model: type[Model]
    shape: Shape
    attributes: Mapping[str, str]
    """The class's Python names, by wire name."""
    dropped: frozenset[str]
    rewrites: Sequence[Rewrite]


class Release:
    """A release. Its modules are imported when they are first needed."""

    def __init__(self, name: str, module: str, rules: ConversionRules) -> None:
        self.name = name
        self.rules = rules
        unified_package = rules.models.__name__.rpartition(".")[0]
        self.package = f"{unified_package.rpartition('.')[0]}.{module}"
        self._table_module = f"{unified_package}._to_{module}"
        self._plans: dict[tuple[type[Model], str | None], Plan] = {}

    @cached_property
    def table(self) -> Table:
        """The conversion table."""
        table: Table = importlib.import_module(self._table_module).TABLE
        return table

    @cached_property
    def models(self) -> ModuleType:
        """The module of the release's own classes."""
        return importlib.import_module(f"{self.package}._models")

    @cached_property
    def methods_module(self) -> ModuleType:
        """The module of the release's methods."""
        return importlib.import_module(f"{self.package}._methods")

    @cached_property
    def messages(self) -> Messages:
        """The release's parsers and builders."""
        messages: Messages = self.methods_module._MESSAGES
        return messages

    @cached_property
    def unified_classes(self) -> Mapping[type, type[Model]]:
        """The unified class for each of the release's own."""
        found: dict[type, type[Model]] = {}
        for name, shape in self.table.shapes.items():
            for own in filter(None, [shape.model, shape.whole]):
                found[getattr(self.models, own)] = getattr(self.rules.models, name)
        return found

    def plan(self, model: type[Model], written_as: str | None) -> Plan:
        """Plan to write a unified class in a shape of the table, or with None as a map."""
        plan = self._plans.get((model, written_as))
        if plan is None:
            shape = self.table.shapes.get(written_as or model.__name__, Shape(model=""))
            if written_as is None:
                # A map requires nothing, even if the release knows these keys elsewhere.
                shape = replace(shape, required=())
            attributes = {key: name for name, key in wire_names(model).items()}
            dropped = {*attributes, *shape.drops} - {*shape.keys, *shape.keeps}
            rewrites = self.rules.rewrites(model, shape)
            plan = Plan(model, shape, attributes, frozenset(dropped), rewrites)
            self._plans[model, written_as] = plan
        return plan

    def is_result(self, value: Model) -> bool:
        """Tell whether one of the release's own models can be a response's result."""
        if not hasattr(self.methods_module, "_MESSAGES"):
            return False
        carried = self.messages.result_response.model_fields["result"].annotation
        return isinstance(carried, type) and isinstance(value, carried)

    def own(self, extensions: Sequence[ExtensionModule]) -> Sequence[ExtensionModule]:
        """Leave out the extensions that were generated against other releases."""
        # A name is left in, for the parser to say what is wrong with it.
        return [
            each
            for each in extensions
            if isinstance(each, str) or each.EXTENSION.revision == self.name
        ]
