"""Where a protocol's own defaults and rewrites join the conversion, which derives the rest."""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any, ClassVar, TypeAlias

from ..base import Model
from ..errors import Steps
from .outcome import Journal
from .tables import Shape, Slot

Json: TypeAlias = dict[str, Any]
Rewrite: TypeAlias = Callable[[Json, Shape, Steps, Journal], None]
"""Changes an object in place, so that the target's shape can say it."""


class ConversionRules:
    """The rules of a protocol about which nothing is known but its schemas.

    Classes are named as any release names them, so a later rename changes nothing here.
    """

    DEFAULTS: ClassVar[Mapping[str, object]] = {}
    """For a wire name, the value to use if the target requires it and nobody gave one."""
    FIXED: ClassVar[frozenset[str]] = frozenset()
    """The wire names whose default not even `fill` replaces."""
    BOOKKEEPING: ClassVar[frozenset[str]] = frozenset()
    """The wire names that can be dropped without the peer learning less."""
    EMPTY_IS_ABSENT: ClassVar[frozenset[str]] = frozenset()
    """The wire names of objects that go as well, once all their keys have been dropped."""
    FREE_FORM: ClassVar[tuple[str, ...]] = ()
    """The classes in which every key is kept."""
    VERSION_KEY: ClassVar[str | None] = None
    """The key in `_meta` under which a request names its revision."""

    def __init__(self, models: ModuleType) -> None:
        self.models = models

    def default(self, model: type, key: str, target: str) -> object:
        """Return the value for one of `DEFAULTS` in an object of a unified class."""
        return self.DEFAULTS[key]

    def rewrites(self, model: type, shape: Shape) -> list[Rewrite]:
        """Return what to do to each object of a unified class, before keys are dropped."""
        return []

    def replace(
        self, model: type[Model], data: Json, at: Steps, journal: Journal
    ) -> type[Model] | None:
        """Change an object that the target lacks into one of another class, and return that."""
        return None

    def unwraps(self, items: list[Any], slot: Slot) -> bool:
        """Tell whether a list gives way to its first item, where the target takes no list."""
        return False
