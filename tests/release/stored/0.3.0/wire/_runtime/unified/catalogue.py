"""The unified classes and methods of a package, and the releases that they cover."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import ModuleType

from ..base import Model
from ..internals import generated_class
from .methods import UnifiedMethod
from .tables import Class, Holds, HoldsTable

_NOTHING_PARTICULAR = Class()


def name_of(model: type[Model]) -> str:
    """Return what the tables call a class: `Tool`, or `tasks.Task` for an extension's."""
    generated = generated_class(model)
    *_, parent, home, _ = generated.__module__.split(".")
    name: str = generated.__name__
    return f"{home}.{name}" if parent == "extensions" else name


def find_class(package: str, name: str) -> type[Model] | None:
    """Return the class that the tables name, from `unified` or from a release's package."""
    extension, _, own = name.rpartition(".")
    home = f"{package}.extensions.{extension}" if extension else package
    found = getattr(importlib.import_module(f"{home}._models"), own, None)
    return found if isinstance(found, type(Model)) else None


@dataclass
class Catalogue:
    """What the generated `_methods.py` knows. The tables are imported when first needed."""

    package: str
    modules: Mapping[str, str]
    """The sub-package of each release, oldest first."""
    methods: Mapping[str, UnifiedMethod]
    result_response: type[Model] | None = None
    any_result: type[Model] | None = None
    any_error: type[Model] | None = None
    request_params: type[Model] | None = None
    """The base of the params of all requests."""
    default_tag: str = ""
    """The tag of a result that is complete."""
    version_keys: Sequence[str] = ()
    """The key in `_meta` under which a request names its revision, and its earlier names."""
    unsupported_version: int = 0
    """The code of the error for a revision that the package lacks."""
    advice: Mapping[str, str] = field(default_factory=dict)
    """What to add to a refusal that has a certain word in it."""

    @cached_property
    def classes(self) -> Mapping[str, Class]:
        """What holds for each class in every release."""
        found: Mapping[str, Class] = self._tables.CLASSES
        return found

    @cached_property
    def _tables(self) -> ModuleType:
        return importlib.import_module(f"{self.package}._classes")

    def holds(self, name: str) -> dict[str, Holds]:
        """Return what the fields of a class itself hold, apart from those of its bases."""
        table: HoldsTable = self._tables.HOLDS
        return {
            key: Holds("one", [each]) if isinstance(each, str) else each
            for key, each in table.get(name, {}).items()
        }

    @cached_property
    def has_history(self) -> bool:
        """Whether any release spells a key or a value otherwise than the newest does."""
        return any(each.changes or each.moves for each in self.classes.values())

    @cached_property
    def by_any_name(self) -> Mapping[str, UnifiedMethod]:
        """The methods, also under their earlier names."""
        methods = self.methods.values()
        earlier = {name: each for each in methods for name in each.names_until.values()}
        return {**earlier, **self.methods}

    def about(self, name: str) -> Class:
        """Return what the table says of a class itself, apart from its bases."""
        return self.classes.get(name, _NOTHING_PARTICULAR)

    def model(self, name: str) -> type[Model] | None:
        """Return a unified class. There is none if overrides have made it a plain object."""
        return find_class(self.package, name)

    def family(self, name: str) -> Sequence[str]:
        """Return a class's farthest base first, and the class itself last."""
        model = self.model(name)
        if model is None:
            return [name]
        own = f"{self.package}."
        bases = (each for each in model.__mro__ if each.__module__.startswith(own))
        return [name_of(each) for each in bases][::-1]
