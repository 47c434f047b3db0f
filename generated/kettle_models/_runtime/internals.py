"""Every use of Pydantic's private or undocumented behaviour, each with its reason."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, cast, get_args

import pydantic
from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema
from pydantic_core import core_schema as cs

from .fields import optional, show_defaults
from .settings import Base

_PACKAGE = __name__.rsplit(".", 2)[0] + "."
_LEVELS_AT_ONCE = 16
_DUMPS_SUBCLASSES_WHOLE = "polymorphic_serialization" in ConfigDict.__annotations__
WRAPS_FORGET_BY_NAME = pydantic.VERSION.startswith(("2.12.", "2.13."))
# Pydantic 2.12 and 2.13 build a deferred model without a lock.
_build_lock = threading.RLock()
_being_built: ContextVar[type | None] = ContextVar("being_built", default=None)


def is_generated(module: str) -> bool:
    """Tell whether a module name belongs to this package."""
    return f"{module}.".startswith(_PACKAGE)


def generated_class(model: type[BaseModel]) -> Any:
    """Return the class itself or, for a user's subclass, its nearest generated base."""
    return next(each for each in model.__mro__ if is_generated(each.__module__))


class _SerializerOnDemand:
    """Builds a deferred class when one of its instances is first dumped.

    The instance came from another model's validator, and Pydantic's placeholder fails on it.
    """

    def __init__(self, placeholder: object) -> None:
        self._placeholder = placeholder

    def __get__(self, instance: object, owner: type[BaseModel]) -> object:
        if instance is None:
            return self._placeholder
        owner.model_rebuild()
        return owner.__pydantic_serializer__


def models_in(hint: Any) -> list[Any]:
    """Return the classes that a hint names, and `None` for each part that cannot be read yet."""
    if isinstance(hint, type(BaseModel)):
        return [hint]
    if hasattr(hint, "__forward_arg__") or hasattr(type(hint), "__value__"):
        return [None]
    return [model for part in get_args(hint) for model in models_in(part)]


def _build_far_end_first(model: type[BaseModel]) -> None:
    """Pydantic recurses down a chain of unbuilt models, and overflows on a long one."""
    levels, seen = [{model}], {model}
    while levels[-1]:
        fields = [info for each in levels[-1] for info in each.model_fields.values()]
        named = {each for info in fields for each in models_in(info.annotation)}
        inner = {each for each in named if each and not each.__pydantic_complete__}
        levels.append(inner - seen)
        seen |= inner
    for level in reversed(levels[_LEVELS_AT_ONCE::_LEVELS_AT_ONCE]):
        for each in level:
            each.model_rebuild(raise_errors=False)


def _inherit_wire_rules(model: type[BaseModel]) -> None:
    """Pydantic drops a field's alias and its `exclude_if` where a user redeclares it."""
    for name, theirs in generated_class(model).model_fields.items():
        own = model.model_fields[name]
        # A priority of 1 marks an alias that an `alias_generator` has made.
        if own.alias is None or own.alias_priority == 1:
            own.alias = own.validation_alias = own.serialization_alias = theirs.alias
        omits_none = own.default is None or theirs.default is None
        if own.exclude_if is None and theirs.exclude_if and omits_none:
            own.exclude_if = optional().exclude_if


class PatchedModel(Base):
    """Changes how Pydantic builds a class."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not is_generated(cls.__module__):
            # Pydantic would look up the base's quoted hints among the user's names.
            generated_class(cls).model_rebuild()
            # Pydantic reads the settings after this, as it collects the fields.
            if cls.model_config.get("alias_generator") is None:
                generator = Base.model_config.get("alias_generator")
                cls.model_config["alias_generator"] = generator

    @classmethod
    def __after_build__(cls) -> None:
        """Run when Pydantic has made or built the class, and has set its attributes anew."""

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        show_defaults(cls)
        cls.__after_build__()
        if not cls.__pydantic_complete__:
            on_demand = _SerializerOnDemand(cls.__pydantic_serializer__)
            cls.__pydantic_serializer__ = cast(Any, on_demand)

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        # Otherwise validation would call `__init__`, which takes Python names.
        cls.__pydantic_custom_init__ = False
        builder = cast(Any, handler)._generate_schema
        callers_names = builder._ns_resolver
        if is_generated(cls.__module__):
            # Pydantic prefers the caller's variables to ours when it reads a quoted hint.
            builder._ns_resolver = type(callers_names)()
        else:
            _inherit_wire_rules(cls)
        try:
            schema = handler(source)
        finally:
            builder._ns_resolver = callers_names
        is_own = _being_built.get() is cls or not cls.model_config.get("defer_build")
        if _DUMPS_SUBCLASSES_WHOLE or (is_own and handler.field_name is None):
            return schema
        # Pydantic 2.12 would dump a subclass in a field with its base's fields only.
        return cast(CoreSchema, {**schema, "serialization": {"type": "any"}})

    if not TYPE_CHECKING:

        @classmethod
        def model_rebuild(cls, *, _parent_namespace_depth=2, **options):
            # A user's class may name the caller's variables, one frame further up now.
            depth = _parent_namespace_depth + 1 if _parent_namespace_depth else 0
            if is_generated(cls.__module__):
                depth, options["_types_namespace"] = 0, None
            with _build_lock:
                if not cls.__pydantic_complete__:
                    _build_far_end_first(cls)
                token = _being_built.set(cls)
                try:
                    is_built = super().model_rebuild(
                        _parent_namespace_depth=depth, **options
                    )
                finally:
                    _being_built.reset(token)
                if is_built:
                    cls.__after_build__()
                return is_built


def run_after_validation(model: Any, check: Callable[[Any, Any], None]) -> None:
    """Give a class a `model_post_init`. Pydantic looks for one after `__init_subclass__`."""

    def model_post_init(self: BaseModel, context: Any, /) -> None:
        check(self, context)
        super(model, self).model_post_init(context)

    model.model_post_init = model_post_init


def wrap_validator(
    function: Callable[[Any, Any], Any], hint: Any, handler: GetCoreSchemaHandler
) -> CoreSchema:
    """Return a wrap validator around a hint, in which a caller's `by_name` still holds.

    Pydantic 2.12 and 2.13 forget that option there, and do not tell a validator of it. So two
    probes find it out first. Each is given a field by name, which only one takes by default.
    """
    inner = handler.generate_schema(hint)
    if not WRAPS_FORGET_BY_NAME:
        return cs.no_info_wrap_validator_function(function, inner)
    adapter = cache(lambda: TypeAdapter(hint))

    def wrap(probed: Any, validate: Any, info: Any) -> Any:
        value, lenient, exact = probed
        if bool(lenient) == bool(exact):
            own = adapter().validate_python
            validate = partial(own, by_name=bool(exact), context=info.context)
        return function(value, validate)

    def probe(by_name: bool) -> CoreSchema:
        field = cs.typed_dict_field(cs.any_schema(), validation_alias="alias")
        config = cs.CoreConfig(validate_by_name=by_name)
        fields = cs.typed_dict_schema({"name": field}, config=config)
        return cs.with_default_schema(fields, default=None, on_error="default")

    probes = cs.tuple_schema([cs.any_schema(), probe(True), probe(False)])
    return cs.no_info_before_validator_function(
        lambda value: (value, {"name": True}, {"name": True}),
        cs.chain_schema([probes, cs.with_info_wrap_validator_function(wrap, inner)]),
        json_schema_input_schema=inner,
    )


_AnnotatedAlias: Any = type(Annotated[object, None])


class AnnotatedUnion(_AnnotatedAlias, _root=True):  # type: ignore[misc, call-arg]
    """Python refuses `isinstance` for `Annotated`, and has no public class to extend."""

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self.__origin__)


def described_as(json_schema: dict[str, Any], schema: CoreSchema) -> CoreSchema:
    """Give a core schema its JSON Schema, which the public hook cannot make from the type."""
    metadata = {"pydantic_js_functions": [lambda *_: dict(json_schema)]}
    return cast(CoreSchema, {**schema, "metadata": metadata})
