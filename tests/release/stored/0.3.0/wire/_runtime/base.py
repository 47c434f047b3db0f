"""The base of every model: validation is the wire, and the constructor is Python."""

from collections.abc import Callable, Generator, Iterable, Mapping
from functools import cache
from inspect import Signature
from typing import TYPE_CHECKING, Any, ClassVar, cast

import typing_extensions
from pydantic import ConfigDict, ValidationError

from . import internals
from .deprecation import Deprecated, Deprecation, aloud, notice, silently, warn
from .dicts import AsDict, Keyed, as_json
from .fields import ABSENT
from .identifiers import ExtensionId
from .layout import Layout, entries, layout_of, wire_names
from .settings import META_KEY

__all__ = ["Model", "deprecations_in", "entries", "refuse_python_names", "wire_names"]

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

    def __init__(self, /, **fields: Any) -> None:
        layout = self.__layout__ or layout_of(type(self))
        if not layout.plain_keywords.issuperset(fields):
            fields = _keywords(layout, fields)
        data = layout.tags_by_key.copy()
        to_check: tuple[str, ...] = ()
        for name in fields:
            value = fields[name]
            if value is None and name in layout.none_is_absent:
                continue
            data[layout.keys[name]] = value
            if name in layout.to_check:
                to_check += (name,)
        try:
            layout.validate(data, strict=layout.strict, self_instance=self)
        except ValidationError:
            if not any(map(_stands_for_json, data.values())):
                raise
            data = {key: _json_for(value) for key, value in data.items()}
            layout.validate(data, self_instance=self)
        for name in to_check:
            given, made = fields[name], self.__dict__[name]
            # If a value is stored as it was given, no dict in it has become a model.
            if given is not made and (name in layout.always_checked or given != made):
                _check_given(self, name, given)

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
        checked = entries(silently(self.model_validate, {**entries(self), **extra}))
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
                internals.unset(copy, name)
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

        # Without `by_alias`, a user's own model inside this one would lose its aliases.
        def model_dump(self, *, by_alias=None, **options):
            return super().model_dump(by_alias=by_alias is not False, **options)

        def model_dump_json(self, *, by_alias=None, **options):
            return super().model_dump_json(by_alias=by_alias is not False, **options)

        def __setattr__(self, name, value):
            layout = layout_of(type(self))
            if name in layout.wire_names:
                with internals.draft_of(self) as draft:
                    for field, held in layout.by_python_name({name: value}).items():
                        _assign(draft, field, held)
                return
            is_key = name in (META_KEY, *layout.python_names, *(self.model_extra or ()))
            if not hasattr(type(self), name) and (is_key or not name.startswith("_")):
                raise AttributeError(layout.no_such_field(name))
            super().__setattr__(name, value)

        def __delattr__(self, name):
            info = type(self).model_fields.get(name)
            if info is None or self.model_config.get("frozen"):
                super().__delattr__(name)
            elif info.is_required():
                raise AttributeError(f"{type(self).__name__}.{name} is required")
            else:
                internals.unset(self, name)

        @classmethod
        def model_construct(cls, _fields_set=None, **values):
            layout = layout_of(cls)
            given = {
                name: value
                for name, value in layout.by_python_name(values).items()
                if value is not None or name not in layout.none_is_absent
            }
            return aloud(super().model_construct, _fields_set, **layout.tags | given)


def _keywords(layout: Layout, given: Mapping[str, Any]) -> dict[str, Any]:
    fields = layout.by_python_name(given)
    for name in fields:
        if name not in layout.wire_names:
            raise TypeError(layout.no_such_field(name))
    return fields


def _assign(model: Model, name: str, value: object) -> None:
    if value is None and name in layout_of(type(model)).none_is_absent:
        delattr(model, name)
        return
    assign = super(Model, model).__setattr__
    try:
        aloud(assign, name, value)
    except ValidationError:
        if not _stands_for_json(value):
            raise
        aloud(assign, name, _json_for(value))
    _check_given(model, name, value)


def _stands_for_json(value: object) -> bool:
    """Tell whether a value that a field refused may be tried as the JSON that it stands for.

    A URL stands for its text, and a `_meta` of any class for its dict.
    """
    # This takes long to import, and most programs never come here.
    from pydantic import AnyUrl

    if isinstance(value, list):
        return any(isinstance(item, AnyUrl) for item in value)
    return isinstance(value, (AnyUrl, Keyed))


def _json_for(value: object) -> object:
    if not _stands_for_json(value):
        return value
    if isinstance(value, list):
        return [_json_for(item) for item in value]
    return as_json(value) if isinstance(value, Keyed) else str(value)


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
        for name, field in layout.marked(AsDict).items():
            if (key := layout.wire_names[name]) in value:
                value[key] = silently(field.adapter.validate_python, value[key])
    if isinstance(value, dict | list | tuple):
        for held in value.values() if isinstance(value, dict) else value:
            found += deprecations_in(held)
    return list(dict.fromkeys(found))


def _check_given(model: Model, name: str, given: object) -> None:
    """Apply the checks that are for the user's own values, and not for a peer's."""
    refuse_python_names(given, vars(model)[name])
    if isinstance(given, dict) and name in layout_of(type(model)).holding_extensions:
        for key in given:
            ExtensionId(key)


def refuse_python_names(given: object, made: object) -> None:
    """Refuse a dict that names a model's field as Python does: it would be an unknown key."""
    if given is made:
        return
    if isinstance(given, dict) and isinstance(made, Model):
        for name, key in layout_of(type(made)).renamed.items():
            if name in given and key not in given and _fits(made, key, given[name]):
                raise ValueError(
                    f"a dict holds wire names: write {key!r}, "
                    f"or pass {type(made).__name__}({name}=...)"
                )
        made = entries(made)
    if isinstance(given, dict) and isinstance(made, dict):
        for key, held in given.items():
            if isinstance(held, (dict, list)):
                refuse_python_names(held, made.get(key))
    elif isinstance(given, list) and isinstance(made, list):
        for held, item in zip(given, made):
            refuse_python_names(held, item)


def _fits(model: Model, key: str, value: object) -> bool:
    try:
        silently(model.model_validate, {**entries(model), key: value})
    except ValidationError:
        return False
    return True
