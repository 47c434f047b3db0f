"""What the unified classes add to those of one release."""

from collections.abc import Mapping
from copy import copy
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict

from ..base import Model
from ..dicts import Keyed
from ..fields import ABSENT, ReadsAs
from ..internals import WRAPS_FORGET_BY_NAME, is_generated
from ..layout import KEEP_UNKNOWN_KEYS, Layout, layout_of
from ..settings import IMPLIED, Base
from .dumps import with_wire_keys, without_lookalikes
from .field_rules import UnifiedField

_Model = TypeVar("_Model", bound=BaseModel)

FROM_A_PEER: Mapping[str, object] = MappingProxyType({})
"""The context in which a message is validated. In it, an earlier name is an unknown key.

It is an empty mapping, because a user's validator may look for its own keys in any context.
"""


def _takes_any_keyword(model: type[BaseModel]) -> bool:
    """Tell whether the user's own `extra` setting lets a constructor take other keywords."""
    settings = (
        getattr(each, "model_config", {}).get("extra") for each in model.__mro__
    )
    is_allowed = any(s == "allow" and s is not KEEP_UNKNOWN_KEYS for s in settings)
    extra = model.model_config.get("extra")
    return extra == "ignore" or (extra == "allow" and is_allowed)


class UnifiedLayout(Layout):
    """Adds the rules that spare a handler from knowing the release."""

    def __init__(self, model: type[BaseModel]) -> None:
        super().__init__(model)
        self.takes_any_keyword = _takes_any_keyword(model)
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
            self.assigned_alone -= {"id"}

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

    model_config = ConfigDict(
        strict=False,
        validate_by_name=True,
        serialize_by_alias=Base.model_config.get("serialize_by_alias", True),
    )
    __layout_class__ = UnifiedLayout
    __field_rules__ = UnifiedField
    __keeps_by_name__: ClassVar[bool] = True
    """False if a mixin or the base class has a validator in which Pydantic forgets `by_name`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if is_generated(cls.__module__) and issubclass(cls, Keyed):
            cls.model_config["validate_by_name"] = False

    # Hidden from type checkers, which would take the classes to be hashable.
    if not TYPE_CHECKING:
        __hash__ = Model.__hash__

        def __eq__(self, other):
            if isinstance(other, UnifiedModel):
                for name in layout_of(type(self)).implied:
                    if self.__dict__.get(name) != other.__dict__.get(name):
                        return Model.__eq__(_with_implied(self), _with_implied(other))
            return super().__eq__(other)

        def model_dump(self, *, by_alias=None, **options):
            if by_alias is None:
                by_alias = self.model_config["serialize_by_alias"]
            dumped = self if by_alias else without_lookalikes(self)
            return super(Model, dumped).model_dump(by_alias=by_alias, **options)

        def model_dump_json(self, *, by_alias=None, **options):
            if by_alias is None:
                by_alias = self.model_config["serialize_by_alias"]
            dumped = self if by_alias else without_lookalikes(self)
            return super(Model, dumped).model_dump_json(by_alias=by_alias, **options)

        @classmethod
        def __get_pydantic_core_schema__(cls, source, handler, /):
            schema = super().__get_pydantic_core_schema__(source, handler)
            if issubclass(cls, Keyed):
                return with_wire_keys(handler.resolve_ref_schema(schema))
            return schema

        @classmethod
        def __pydantic_init_subclass__(cls, **options):
            super().__pydantic_init_subclass__(**options)
            if WRAPS_FORGET_BY_NAME and is_generated(cls.__module__):
                found = cls.__pydantic_decorators__
                validators = found.field_validators | found.model_validators
                if any(each.info.mode == "wrap" for each in validators.values()):
                    UnifiedModel.__keeps_by_name__ = False
            # Equal objects of a frozen class must have one hash.
            if (hash_fields := cls.__hash__) and cls.model_config.get("frozen"):
                cls.__hash__ = lambda self: hash_fields(_with_implied(self))
