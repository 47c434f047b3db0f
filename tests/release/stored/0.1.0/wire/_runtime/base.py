"""The base of every model: validation is the wire, and the constructor is Python."""

import difflib
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

import typing_extensions
from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema

from . import building
from .containers import Keys
from .deprecation import Deprecation, collect, is_generated, warn
from .fields import ABSENT, AbsentAsNone, Tag, optional
from .identifiers import ExtensionId, ExtensionKeys
from .settings import Base


class Layout(NamedTuple):
    """A model's fields, as the constructor needs them."""

    keys: dict[str, str]
    """Python name to wire name."""
    tags: dict[str, object]
    extension_fields: tuple[str, ...]


def layout(model: type[BaseModel]) -> Layout:
    """Return the layout of a model, working it out on first use."""
    known: Layout | None = model.__dict__.get("__layout__")
    if known is None:
        model.model_rebuild()
        known = Layout({}, {}, ())
        for name, info in model.model_fields.items():
            known.keys[name] = name if info.alias is None else info.alias
            for mark in info.metadata:
                if isinstance(mark, Tag):
                    known.tags[name] = mark.value
                elif isinstance(mark, ExtensionKeys):
                    known = known._replace(
                        extension_fields=(*known.extension_fields, name)
                    )
        type.__setattr__(model, "__layout__", known)
    return known


def _no_such_field(model: type[BaseModel], name: str) -> str:
    keys = layout(model).keys
    near = [field for field, key in keys.items() if key == name]
    near = near or difflib.get_close_matches(name, keys, 1)
    hint = f"did you mean {near[0]!r}?" if near else "use with_extra() for other keys"
    return f"{model.__name__} has no field {name!r}; {hint}"


def _check_identifiers(value: object) -> None:
    if isinstance(value, dict):
        for key in cast("dict[object, object]", value):
            ExtensionId(str(key))


def _inherit_wire_rules(model: type[BaseModel]) -> None:
    """Keep a field's wire name, and its way of being absent, where a user redeclares it."""
    for base in model.__mro__[1:]:
        if issubclass(base, Model) and is_generated(base.__module__):
            for name, key in layout(base).keys.items():
                own, theirs = model.model_fields[name], base.model_fields[name]
                if own.alias is None:
                    own.alias = own.validation_alias = own.serialization_alias = key
                omits_none = None in (own.default, theirs.default)
                if own.exclude_if is None and theirs.exclude_if and omits_none:
                    own.exclude_if = optional().exclude_if
            return


# A plain mapping, because Pydantic 2.12 has no `polymorphic_serialization` to type-check.
_CONFIG: dict[str, object] = {
    "strict": True,
    "extra": "allow",
    "validate_by_alias": True,
    "validate_by_name": False,
    "populate_by_name": False,
    "alias_generator": None,
    "serialize_by_alias": True,
    "polymorphic_serialization": True,
    "validate_assignment": True,
    "protected_namespaces": (),
    "defer_build": True,
    # These are Pydantic's defaults, which a user's base class must not change.
    "coerce_numbers_to_str": False,
    "from_attributes": False,
    "loc_by_alias": True,
    "revalidate_instances": "never",
    "str_max_length": None,
    "str_min_length": None,
    "str_strip_whitespace": False,
    "str_to_lower": False,
    "str_to_upper": False,
    "validate_default": False,
}


class Model(Base):
    """A JSON object of the protocol."""

    model_config = cast(ConfigDict, _CONFIG)
    __deprecation__: ClassVar[Deprecation | None] = None

    def __init__(self, /, **fields: Any) -> None:
        keys, tags, extension_fields = layout(type(self))
        try:
            data = {keys[name]: value for name, value in (tags | fields).items()}
        except KeyError as error:
            raise TypeError(_no_such_field(type(self), error.args[0])) from None
        for name in extension_fields:
            _check_identifiers(fields.get(name))
        self.__pydantic_validator__.validate_python(data, self_instance=self)

    # Without this mark, validation would run the constructor, with its names and leniencies.
    cast(Any, __init__).__pydantic_base_init__ = True

    def with_extra(self, extra: Mapping[str, object]) -> typing_extensions.Self:
        """Return a copy that also holds keys which the schema does not declare."""
        for name, key in layout(type(self)).keys.items():
            if key in extra:
                raise ValueError(f"{key!r} is declared; set the field {name!r} instead")
        checked, _ = collect(self.model_validate, {**entries(self), **extra})
        copy = self.model_copy()
        object.__setattr__(copy, "__pydantic_extra__", checked.__pydantic_extra__)
        return copy

    def has_field(self, name: str) -> bool:
        """Tell a `null`, which is present, from an absent key. Both read as `None`."""
        info = type(self).model_fields.get(name)
        if info is None:
            raise AttributeError(_no_such_field(type(self), name))
        value = self.__dict__.get(name, ABSENT)
        return value is not ABSENT and not (value is None and info.default is None)

    def __init_subclass__(
        cls,
        deprecation: Deprecation | None = None,
        keys: Callable[[], list[Keys]] | None = None,
        **options: Any,
    ) -> None:
        super().__init_subclass__(**options)
        if not is_generated(cls.__module__):
            for base in cls.__bases__:
                if issubclass(base, Model) and base.__deprecation__ is not None:
                    warn(base.__deprecation__)
        cls.__deprecation__ = deprecation
        if deprecation is not None or keys is not None:
            _check_after_validation(cls, keys)

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        # A subclass's own constructor has no such mark.
        cls.__pydantic_custom_init__ = False
        for name, info in cls.__pydantic_fields__.items():
            if info.default is ABSENT:
                setattr(cls, name, AbsentAsNone(name))
        if not cls.__pydantic_complete__:
            on_demand = building.SerializerOnDemand(cls.__pydantic_serializer__)
            cls.__pydantic_serializer__ = cast(Any, on_demand)

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        if not is_generated(cls.__module__):
            _inherit_wire_rules(cls)
        return building.schema_of(cls, handler)

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        for name, value in super().__iter__():
            yield name, None if value is ABSENT else value

    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        fields = type(self).model_fields
        for name, value in super().__repr_args__():
            if name not in fields or self.has_field(name):
                yield name, value

    # Hidden from type checkers, which would take these to allow any attribute or argument.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            model = type(self)
            if name.startswith("_") or name not in model.model_fields:
                if not name.startswith("_") and not hasattr(model, name):
                    raise AttributeError(_no_such_field(model, name))
                super().__setattr__(name, value)
                return
            if name in layout(model).extension_fields:
                _check_identifiers(value)
            # Pydantic would merge an unknown key into the field of that Python name.
            extra = self.__pydantic_extra__
            object.__setattr__(self, "__pydantic_extra__", {})
            try:
                super().__setattr__(name, value)
            finally:
                object.__setattr__(self, "__pydantic_extra__", extra)

        def __delattr__(self, name: str) -> None:
            info = type(self).model_fields.get(name)
            if info is None or self.model_config.get("frozen"):
                super().__delattr__(name)
            elif info.is_required():
                raise AttributeError(f"{type(self).__name__}.{name} is required")
            else:
                self.__dict__[name] = info.get_default(call_default_factory=True)
                self.__pydantic_fields_set__.discard(name)

        @classmethod
        def model_construct(
            cls, _fields_set: Any = None, **values: Any
        ) -> typing_extensions.Self:
            return super().model_construct(_fields_set, **(layout(cls).tags | values))

        @classmethod
        def model_rebuild(cls, *, _parent_namespace_depth: int = 2, **options: Any):
            depth = _parent_namespace_depth and _parent_namespace_depth + 1
            with building.turn(cls):
                return super().model_rebuild(_parent_namespace_depth=depth, **options)


def _check_after_validation(
    model: type[Model], keys: Callable[[], list[Keys]] | None
) -> None:
    """Give a class a `model_post_init`. Classes that need none validate without a call."""
    own = model.__dict__.get("model_post_init")
    rules = cache(keys or list[Keys])

    def model_post_init(self: Model, context: Any, /) -> None:
        for rule in rules():
            rule.check(self.__pydantic_extra__ or {})
        if type(self) is model and model.__deprecation__ is not None:
            warn(model.__deprecation__)
        if own is None:
            cast(Model, super(model, self)).model_post_init(context)
        else:
            own(self, context)

    type.__setattr__(model, "model_post_init", model_post_init)


def entries(model: Model) -> dict[str, Any]:
    """Return the keys that a model holds, by wire name, with their values untouched."""
    keys = layout(type(model)).keys
    held = {
        key: getattr(model, name) for name, key in keys.items() if model.has_field(name)
    }
    return held | (model.__pydantic_extra__ or {})
