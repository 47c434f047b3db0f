"""What the unified classes add to those of one release."""

from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from ..base import Model
from ..fields import ABSENT, ReadsAs, Tag
from ..internals import draft_of
from ..layout import Layout, layout_of
from ..settings import IMPLIED
from .earlier import EarlierName

_Model = TypeVar("_Model", bound=BaseModel)


class _UnifiedLayout(Layout):
    """Adds the rules that spare a handler from knowing the release."""

    def __init__(self, model: type[BaseModel]) -> None:
        super().__init__(model)
        self.none_is_absent = frozenset(
            name
            for name, info in model.model_fields.items()
            if info.default is None or info.default is ABSENT
        )
        self.implied = {
            self.python_names[key]: value
            for key, value in IMPLIED.items()
            if key in self.python_names
        }
        """For `==`, the value that an absent field counts as."""
        for name, default in self.marked(ReadsAs).items():
            self.implied[name] = default.value
        self._has_optional_envelope = self.none_is_absent >= {"jsonrpc", "id"}
        if self._has_optional_envelope:
            self.plain_keywords -= {"id"}
        self._earlier_tags = {
            n: tag.was for n, tag in self.marked(Tag).items() if tag.was
        }
        self.plain_keywords = self.plain_keywords.difference(self._earlier_tags)
        self.earlier_names = {
            key: held
            for base in reversed(model.__mro__)
            for name, held in vars(base).items()
            if isinstance(held, EarlierName)
            for key in (name, held.changes[0].was)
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

    def by_python_name(self, values: Mapping[str, Any]) -> dict[str, Any]:
        found = super().by_python_name(values)
        # A request with an id is a whole message. Without one, it may travel inside a result.
        if self._has_optional_envelope and "id" in found and not found.get("jsonrpc"):
            found["jsonrpc"] = None if found["id"] is None else IMPLIED["jsonrpc"]
        return found


def _with_implied(model: _Model) -> _Model:
    """Return the model, or else a copy in which absent fields hold the values they count as."""
    layout: Any = layout_of(type(model))
    lacking = {
        name: value
        for name, value in layout.implied.items()
        if vars(model).get(name) is layout.absent[name]
    }
    if lacking:
        model = copy(model)
        vars(model).update(lacking)
    return model


class UnifiedModel(Model):
    """A JSON object of any release. Giving `None` for an optional field means absent."""

    __layout_class__ = _UnifiedLayout

    # Hidden from type checkers, which would take the classes to be hashable.
    if not TYPE_CHECKING:
        __hash__ = Model.__hash__

        def __eq__(self, other):
            if not isinstance(other, UnifiedModel):
                return super().__eq__(other)
            return Model.__eq__(_with_implied(self), _with_implied(other))

        def has_field(self, name):
            earlier = layout_of(type(self)).earlier_names.get(name)
            return super().has_field(earlier.field if earlier else name)

        def model_copy(self, *, update=None, deep=False):
            made = super().model_copy(update=update, deep=deep)
            for name, value in (update or {}).items():
                earlier = layout_of(type(self)).earlier_names.get(name)
                # A user's function has returned JSON, where the field may hold a model.
                if earlier and earlier.is_computed and value is not None:
                    with draft_of(made) as draft:
                        validate = draft.__pydantic_validator__.validate_assignment
                        validate(draft, earlier.field, vars(draft)[earlier.field])
            return made

        @classmethod
        def __pydantic_init_subclass__(cls, **options):
            super().__pydantic_init_subclass__(**options)
            for name in cls.model_fields:
                if isinstance(earlier := getattr(cls, name, None), EarlierName):
                    raise TypeError(
                        f"{cls.__name__}.{name} has been renamed; declare {earlier.field!r}"
                    )
            # Equal objects of a frozen class must have one hash.
            if (hash_fields := cls.__hash__) and cls.model_config.get("frozen"):
                cls.__hash__ = lambda self: hash_fields(_with_implied(self))
