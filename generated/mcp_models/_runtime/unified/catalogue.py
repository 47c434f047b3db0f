"""The unified classes and methods of a package, and the releases that they cover."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from types import ModuleType
from typing import Any

from ..base import Model
from ..importing import import_module
from .methods import UnifiedMethod
from .tables import Class, Table

REMEMBERED = 2048
"""The size of each cache whose keys have no limit, such as the method names that peers send."""
_NOTHING_PARTICULAR = Class()


@cache
def name_of(generated: type[Model]) -> str:
    """Return what the tables call a class: `Tool`, or `tasks.Task` for an extension's."""
    *_, parent, home, _ = generated.__module__.split(".")
    name = generated.__name__
    return f"{home}.{name}" if parent == "extensions" else name


@cache
def find_class(package: str, name: str) -> type[Model] | None:
    """Return the class that the tables name, from `unified` or from a release's package."""
    extension, _, own = name.rpartition(".")
    home = f"{package}.extensions.{extension}" if extension else package
    found = getattr(import_module(f"{home}._models"), own, None)
    return found if isinstance(found, type(Model)) else None


def _bare(name: str) -> str:
    """Return what a key's wire name and its Python name have in common."""
    return name.rpartition("/")[2].replace("_", "").lower()


@dataclass
class Catalogue:
    """What the generated `_methods.py` knows. The tables are imported when first needed."""

    package: str
    modules: Mapping[str, str]
    """The sub-package of each release, oldest first."""
    methods: Mapping[str, UnifiedMethod]
    result_response: Any = None
    error_response: Any = None
    any_calls: Sequence[type[Model]] = ()
    """The classes for a request and a notification of any method."""
    any_result: Any = None
    any_error: Any = None
    request_meta: Any = None
    """The class of the `_meta` of all requests."""
    default_tag: str = ""
    """The tag of a result that is complete."""
    version_keys: Sequence[str] = ()
    """The key in `_meta` under which a request names its revision, and its earlier names."""
    unsupported_version: int = 0
    """The code of the error for a revision that the package lacks."""
    advice: Mapping[str, str] = field(default_factory=dict)
    """What to add to a refusal, if the name of what is refused has a certain word in it."""

    @cached_property
    def classes(self) -> Mapping[str, Class]:
        """The releases that have each class, unless all of them do."""
        found: Mapping[str, Class] = self._tables.CLASSES
        return found

    @cached_property
    def _tables(self) -> ModuleType:
        return import_module(f"{self.package}._classes")

    def table_of(self, release: str) -> Table:
        """Return what the parsers and the builders need to know of a release."""
        found: Table = self._tables.RELEASES[release]
        return found

    @cached_property
    def wire_names(self) -> frozenset[str]:
        """The keys of all classes."""
        return frozenset(self._tables.WIRE_NAMES)

    @cached_property
    def history(self) -> Any:
        """The `translation.History`, if any answer has renamed or moved something."""
        return getattr(self._tables, "HISTORY", None)

    def checked_fill(self, fill: Mapping[str, object]) -> Mapping[str, object]:
        """Refuse a key that no release has. A default would silently take its place."""
        if self.history:
            newest = self.history.newest_names
            fill = {newest.get(key, key): value for key, value in fill.items()}
        if not self.wire_names.issuperset(fill):
            key = next(key for key in fill if key not in self.wire_names)
            advice = f"no release has {key!r}"
            for name in sorted(self.wire_names, key=len, reverse=True):
                if _bare(name) == _bare(str(key)):
                    advice = f"write {name!r}, not {key!r}"
            raise TypeError(f"fill= takes wire names: {advice}")
        return fill

    def advice_on(self, name: str) -> str:
        """Return what to append to the refusal of a class, a key or a method."""
        texts = (text for word, text in self.advice.items() if word in name.lower())
        return "".join(f"; {text}" for text in texts)

    @cached_property
    def by_any_name(self) -> Mapping[str, UnifiedMethod]:
        """The methods, also under their earlier names."""
        methods = self.methods.values()
        earlier = {name: each for each in methods for name in each.names_until.values()}
        return {**earlier, **self.methods}

    def about(self, name: str) -> Class:
        """Return which releases have a class."""
        return self.classes.get(name, _NOTHING_PARTICULAR)

    def model(self, name: str) -> type[Model] | None:
        """Return a unified class. There is none if overrides have made it a plain object."""
        return find_class(self.package, name)
