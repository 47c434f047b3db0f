"""Keeps a handler working when a new release renames a field."""

from collections.abc import Sequence
from typing import Any

from . import history


class EarlierName(property):
    """Reads and assigns the field `field` under the name that it had before `changes`."""

    def __init__(self, field: str, changes: Sequence[history.Change]) -> None:
        super().__init__(self._get, self._set, self._delete)
        self.field, self.changes = field, changes

    @property
    def is_computed(self) -> bool:
        """Whether a user's function stands between the two names."""
        return any(change.up for change in self.changes)

    def up(self, value: Any) -> Any:
        """Return what the field holds for a value that is given under this name."""
        return None if value is None else history.up(self.changes, value)

    def _get(self, model: Any) -> Any:
        value = getattr(model, self.field)
        return None if value is None else history.down(self.changes, value)

    def _set(self, model: Any, value: Any) -> None:
        setattr(model, self.field, self.up(value))

    def _delete(self, model: Any) -> None:
        delattr(model, self.field)
