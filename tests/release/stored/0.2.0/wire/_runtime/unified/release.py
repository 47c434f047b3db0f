"""One release, as the unified models see it: its table, its classes and its parsers."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any

from ..base import Model
from ..decoding import validator
from ..messages import Messages
from ..methods import ExtensionModule
from .plans import Place
from .rules import ConversionRules
from .tables import Table


class Release:
    """A release. Its modules are imported when they are first needed."""

    def __init__(self, name: str, module: str, rules: ConversionRules) -> None:
        self.name = name
        self.rules = rules
        unified_package = rules.models.__name__.rpartition(".")[0]
        self.package = f"{unified_package.rpartition('.')[0]}.{module}"
        self._table_module = f"{unified_package}._to_{module}"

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

    @cached_property
    def root(self) -> Place:
        """The place of a whole value, from which conversion starts."""
        return Place(self.table, self.rules)

    @cached_property
    def response(self) -> Callable[[object], Any]:
        """The function that validates a response with a result."""
        return validator(self.messages.result_response)

    @cached_property
    def result_class(self) -> type[Model] | None:
        """The base of all results, if the release has messages and such a class."""
        if not hasattr(self.methods_module, "_MESSAGES"):
            return None
        response = self.messages.result_response
        response.model_rebuild()
        carried = response.model_fields["result"].annotation
        return carried if isinstance(carried, type(Model)) else None

    def is_result(self, value: Model) -> bool:
        """Tell whether one of the release's own models is of that class."""
        return self.result_class in type(value).__mro__

    def own(self, extensions: Sequence[ExtensionModule]) -> Sequence[ExtensionModule]:
        """Leave out the extensions that were generated against other releases."""
        # A name is left in, for the parser to say what is wrong with it.
        return [
            each
            for each in extensions
            if isinstance(each, str) or each.EXTENSION.revision == self.name
        ]
