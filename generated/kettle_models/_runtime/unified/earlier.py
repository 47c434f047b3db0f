"""Keeps a handler working when a new release renames a field."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationInfo, model_validator

from ..layout import layout_of
from . import history
from .base import FROM_A_PEER, RenamedField


def _respell(model: type, data: Any, info: ValidationInfo) -> Any:
    """Let a handler's own dict give a key under a name that it had."""
    if not isinstance(data, dict) or info.context is FROM_A_PEER:
        return data
    layout: Any = layout_of(model)
    takes_python_names = layout.model.model_config["validate_by_name"]
    for was, earlier in layout.earlier_names.items():
        key = layout.wire_names[earlier.field]
        is_taken = takes_python_names or was == earlier.changes[0].was
        if was in data and is_taken and key not in data and earlier.field not in data:
            data = dict(data)
            data[key] = earlier.up(data.pop(was))
    return data


class EarlierName(RenamedField):
    """Reads and assigns the field `field` under the name that it had before `changes`."""

    def __init__(self, field: str, changes: Sequence[history.Change]) -> None:
        super().__init__(self._get, self._set, self._delete)
        self.field, self.changes = field, changes

    def __set_name__(self, owner: Any, name: str) -> None:
        respell: Any = classmethod(_respell)
        owner._respell = model_validator(mode="before")(respell)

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
