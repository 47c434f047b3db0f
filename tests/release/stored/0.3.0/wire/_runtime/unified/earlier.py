"""Keeps a handler working when a new release renames a field."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationInfo, model_validator

from ..layout import layout_of
from . import history

FROM_A_PEER = object()
"""The context in which a message is validated. In it, an earlier name is an unknown key."""


def _respell(model: type, data: Any, info: ValidationInfo) -> Any:
    """Let a handler's own dict give a key under the wire name that it had."""
    if not isinstance(data, dict) or info.context is FROM_A_PEER:
        return data
    layout: Any = layout_of(model)
    for earlier in layout.earlier_names.values():
        was, key = earlier.changes[0].was, layout.wire_names[earlier.field]
        if was in data and key not in data and was not in layout.python_names:
            data = dict(data)
            data[key] = earlier.up(data.pop(was))
    return data


class EarlierName(property):
    """Reads and assigns the field `field` under the name that it had before `changes`."""

    def __init__(self, field: str, changes: Sequence[history.Change]) -> None:
        super().__init__(self._get, self._set, self._delete)
        self.field, self.changes = field, changes

    def __set_name__(self, owner: Any, name: str) -> None:
        respell: Any = classmethod(_respell)
        owner._respell = model_validator(mode="before")(respell)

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
