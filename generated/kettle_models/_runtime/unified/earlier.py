"""Keeps a handler working when a new release renames a field."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from ..fields import Tag
from ..layout import layout_of
from . import base, history
from .base import FROM_A_PEER, UnifiedLayout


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


def renamed() -> Any:
    """Declare a required key that may be given under an earlier name, for type checkers too."""
    return Field()


class EarlierName(property):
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


class _LayoutWithHistory(UnifiedLayout):
    """Takes a field under the names that it had, and a tag as it was spelt."""

    def __init__(self, model: type[BaseModel]) -> None:
        super().__init__(model)
        self._earlier_tags = {
            name: tag.was for name, tag in self.marked(Tag).items() if tag.was
        }
        self.plain_keywords = self.plain_keywords.difference(self._earlier_tags)
        self.assigned_alone &= self.plain_keywords
        self.earlier_names = {
            key: held
            for owner in reversed(model.__mro__)
            for name, held in vars(owner).items()
            if isinstance(held, EarlierName)
            for key in (name, str(held.changes[0].was))
            if key not in self.python_names
        }
        """By the Python name and by the wire name that a field had."""

    def field_for(self, key: str, value: Any) -> tuple[str, Any]:
        if earlier := self.earlier_names.get(key):
            return earlier.field, earlier.up(value)
        name, value = super().field_for(key, value)
        is_earlier_tag = value in self._earlier_tags.get(name, ())
        return name, self.tags[name] if is_earlier_tag else value

    def by_any_key(self, model: BaseModel) -> dict[str, Any]:
        held = super().by_any_key(model)
        for earlier in self.earlier_names.values():
            if self.wire_names[earlier.field] in held:
                held.setdefault(str(earlier.changes[0].was), earlier.__get__(model))
        return held


class UnifiedModel(base.UnifiedModel):
    """The base of the unified classes in a package in which a field or a tag was renamed.

    It has the name of its base, so that the first rename changes only an import in `_models.py`.
    """

    __layout_class__ = _LayoutWithHistory

    if not TYPE_CHECKING:

        def has_field(self, name):
            earlier = layout_of(type(self)).earlier_names.get(name)
            return super().has_field(earlier.field if earlier else name)

        @classmethod
        def __pydantic_init_subclass__(cls, **options):
            super().__pydantic_init_subclass__(**options)
            for name in cls.model_fields:
                if isinstance(earlier := getattr(cls, name, None), EarlierName):
                    raise TypeError(
                        f"{cls.__name__}.{name} has been renamed; declare {earlier.field!r}"
                    )
