"""The base of every model."""

from collections.abc import Callable, Generator, Iterable, Mapping
from functools import cache
from inspect import Signature
from typing import TYPE_CHECKING, Any, ClassVar, cast

import typing_extensions
from pydantic import ConfigDict, ValidationError

from . import assignment, internals
from .deprecation import Deprecated, Deprecation, notice, silently, warn, with_warnings
from .fields import ABSENT
from .hints import LikeAField
from .layout import KEEP_UNKNOWN_KEYS, Layout, entries, layout_of, wire_names
from .python_values import check_given, for_second_try, refuse_python_names
from .settings import META_KEY

__all__ = ["Model", "deprecations_in", "entries", "refuse_python_names", "wire_names"]

# A plain mapping, because Pydantic 2.12 has no `polymorphic_serialization` to type-check.
_CONFIG: dict[str, object] = {
    "strict": True,
    "extra": KEEP_UNKNOWN_KEYS,
    "validate_by_alias": True,
    "validate_by_name": False,
    "populate_by_name": False,
    "alias_generator": None,
    "serialize_by_alias": True,
    "polymorphic_serialization": True,
    "validate_assignment": True,
    "protected_namespaces": (),
    "defer_build": True,
    "ser_json_inf_nan": "constants",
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


class _SignatureOnDemand:
    """Gives `inspect` the keywords of a class. A constructor of the user's speaks for itself."""

    def __get__(self, instance: object, owner: "type[Model]") -> Signature | None:
        if instance is not None:
            raise AttributeError("__signature__")
        is_ours = owner.__init__ is Model.__init__
        return layout_of(owner).signature() if is_ours else None


class Model(internals.PatchedModel):
    """A JSON object of the protocol."""

    model_config = cast(ConfigDict, _CONFIG)
    __deprecation__: ClassVar[Deprecation | None] = None
    __layout__: ClassVar[Layout | None] = None
    __layout_class__: ClassVar[type[Layout]] = Layout
    __field_rules__: ClassVar[type[LikeAField]] = LikeAField

    def __init__(self, /, **fields: Any) -> None:
        layout = self.__layout__ or layout_of(type(self))
        data, validate = {**layout.tags_by_key}, layout.validate
        if not layout.plain_keywords.issuperset(fields):
            fields, unknown = layout.split_keywords(fields)
            data.update(unknown)
        for name in fields:
            value = fields[name]
            if value is not None or name not in layout.none_is_absent:
                data[layout.keys[name]] = value
        try:
            validate(data, self_instance=self)
        except ValidationError as error:
            validate(for_second_try(data, error), self_instance=self)
        for name in layout.to_check:
            if name in fields:
                check_given(layout, name, fields[name], self.__dict__[name])

    @classmethod
    def __after_build__(cls) -> None:
        cls.__layout__ = None
        cls.__signature__ = cast(Any, _SignatureOnDemand())

    def with_extra(self, extra: Mapping[str, object]) -> typing_extensions.Self:
        """Return a copy that also holds keys which the schema does not declare."""
        declared = layout_of(type(self)).python_names
        for key in extra:
            # Only some revisions declare this key, and one call should work on them all.
            if key in declared and key != META_KEY:
                raise ValueError(
                    f"{key!r} is declared; set the field {declared[key]!r} instead"
                )
        data = {**entries(self), **extra}
        checked = entries(silently(lambda: self.model_validate(data, by_name=False)))
        refuse_python_names(dict(extra), checked)
        copy = self.model_copy()
        for key in extra:
            if key in declared:
                copy = copy.model_copy(update={key: checked.get(key)})
            else:
                cast(Any, copy.model_extra)[key] = checked[key]
        return copy

    def has_field(self, name: str) -> bool:
        """Tell a `null`, which is present, from an absent key. Both read as `None`."""
        layout = layout_of(type(self))
        if name not in layout.absent:
            raise AttributeError(layout.no_such_field(name))
        return vars(self).get(name, layout.absent[name]) is not layout.absent[name]

    def model_copy(
        self, *, update: Mapping[str, Any] | None = None, deep: bool = False
    ) -> typing_extensions.Self:
        """Return a copy. In `update`, a field goes by its Python name or its wire name."""
        layout = layout_of(type(self))
        update = layout.by_python_name(update or {})
        copy = super().model_copy(update=update, deep=deep)
        for name in layout.none_is_absent.intersection(update):
            if update[name] is None:
                assignment.unset(copy, name)
        return copy

    def __init_subclass__(
        cls,
        deprecation: Deprecation | None = None,
        keys: Callable[[], list[Any]] | None = None,
        **options: Any,
    ) -> None:
        super().__init_subclass__(**options)
        if not internals.is_generated(cls.__module__):
            for base in cls.__bases__:
                if issubclass(base, Model) and base.__deprecation__ is not None:
                    warn(base.__deprecation__)
        else:
            cls.__field_rules__.add_to_fields(cls)
        cls.__deprecation__, cls.__layout__ = deprecation, None
        key_rules = cache(keys or list[Any])

        def check(model: Model, context: Any) -> None:
            for rule in key_rules():
                rule.check(model.model_extra or {}, context)
            if deprecation is not None and type(model) is cls:
                notice(deprecation)

        # Other classes validate without a call into Python.
        if deprecation is not None or keys is not None:
            internals.run_after_validation(cls, check)

    def __iter__(self) -> Generator[tuple[str, Any], None, None]:
        names = wire_names(type(self))
        for name in names:
            # Where `None` would be taken for a `null`, an absent field is left out.
            if vars(self).get(name, ABSENT) is not ABSENT:
                yield name, getattr(self, name)
        unknown = self.model_extra or {}
        yield from ((key, held) for key, held in unknown.items() if key not in names)

    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        for name, value in super().__repr_args__():
            if name not in wire_names(type(self)) or self.has_field(str(name)):
                yield name, value

    # Hidden from type checkers, which would take these to allow any attribute or argument.
    if not TYPE_CHECKING:
        __setattr__ = assignment.assign

        # Without `by_alias`, a user's own model inside this one would lose its aliases.
        def model_dump(self, *, by_alias=None, **options):
            return super().model_dump(by_alias=by_alias is not False, **options)

        def model_dump_json(self, *, by_alias=None, **options):
            return super().model_dump_json(by_alias=by_alias is not False, **options)

        def __delattr__(self, name):
            info = type(self).model_fields.get(name)
            if info is None or self.model_config.get("frozen"):
                super().__delattr__(name)
            elif info.is_required():
                raise AttributeError(f"{type(self).__name__}.{name} is required")
            else:
                assignment.unset(self, name)

        @classmethod
        def model_construct(cls, _fields_set=None, **values):
            layout = layout_of(cls)
            given = {
                name: value
                for name, value in layout.by_python_name(values).items()
                if value is not None or name not in layout.none_is_absent
            }
            return with_warnings(
                super().model_construct, _fields_set, **layout.tags | given
            )


def deprecations_in(value: object) -> list[Deprecation]:
    """Return the record of each deprecated feature that a model uses, at any depth.

    The value may also be a list or a dict of models. Nothing warns.
    """
    found: list[Deprecation] = []
    if isinstance(value, Model):
        model = internals.generated_class(type(value))
        if model.__deprecation__ is not None:
            found.append(model.__deprecation__)
        for name, field in layout_of(model).marked(Deprecated).items():
            if value.has_field(name) and field.applies_to(getattr(value, name)):
                found.append(field.record)
        layout, value = layout_of(model), entries(value)
        for name, field in layout.as_dicts.items():
            if (key := layout.wire_names[name]) in value:
                value[key] = field.as_models(value[key])
    if isinstance(value, dict | list | tuple):
        for held in value.values() if isinstance(value, dict) else value:
            found += deprecations_in(held)
    return list(dict.fromkeys(found))
