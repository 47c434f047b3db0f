"""What the unified classes and their method table add to those of one release."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from ..base import Model
from ..fields import ABSENT, ReadsAs
from ..layout import Layout, layout_of
from ..methods import Method
from ..settings import IMPLIED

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

        @classmethod
        def __pydantic_init_subclass__(cls, **options):
            super().__pydantic_init_subclass__(**options)
            # Equal objects of a frozen class must have one hash.
            if (hash_fields := cls.__hash__) and cls.model_config.get("frozen"):
                cls.__hash__ = lambda self: hash_fields(_with_implied(self))


@dataclass(frozen=True)
class UnifiedMethod(Method):
    """A request or notification of any release."""

    revisions: tuple[str, ...] = ()
    """The releases that have it, oldest first."""
    embedded_in: tuple[str, ...] = ()
    """Those of them in which it travels only inside a result."""
