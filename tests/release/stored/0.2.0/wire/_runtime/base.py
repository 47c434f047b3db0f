"""The base of every model: validation is the wire, and the constructor is Python."""

import difflib
from collections.abc import Callable, Generator, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

import typing_extensions
from pydantic import ConfigDict, ValidationError

from . import internals
from .deprecation import Deprecated, Deprecation, aloud, notice, silently, warn
from .fields import ABSENT, Tag
from .identifiers import ExtensionId, ExtensionKeys
from .settings import META_KEY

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


class Model(internals.PatchedModel):
    """A JSON object of the protocol."""

    model_config = cast(ConfigDict, _CONFIG)
    __deprecation__: ClassVar[Deprecation | None] = None

    def __init__(self, /, **fields: Any) -> None:
        table = _fields_of(type(self))
        data = {}
        for name, value in (table.tags | fields).items():
            if name not in table.wire_names:
                raise TypeError(_no_such_field(type(self), name))
            data[table.wire_names[name]] = value
        aloud(self.__pydantic_validator__.validate_python, data, self_instance=self)
        _check_given(self, fields)

    def with_extra(self, extra: Mapping[str, object]) -> typing_extensions.Self:
        """Return a copy that also holds keys which the schema does not declare."""
        declared = _fields_of(type(self)).python_names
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
        absent = _fields_of(type(self)).absent
        if name not in absent:
            raise AttributeError(_no_such_field(type(self), name))
        return vars(self).get(name, absent[name]) is not absent[name]

    def model_copy(
        self, *, update: Mapping[str, Any] | None = None, deep: bool = False
    ) -> typing_extensions.Self:
        """Return a copy. In `update`, a field goes by its Python name or its wire name."""
        update = _by_python_name(type(self), update or {})
        return super().model_copy(update=update, deep=deep)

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
        cls.__deprecation__ = deprecation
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
        yield from ((name, getattr(self, name)) for name in names if name in vars(self))
        unknown = self.model_extra or {}
        yield from ((key, held) for key, held in unknown.items() if key not in names)

    def __repr_args__(self) -> Iterable[tuple[str | None, Any]]:
        for name, value in super().__repr_args__():
            if name not in wire_names(type(self)) or self.has_field(str(name)):
                yield name, value

    # Hidden from type checkers, which would take these to allow any attribute or argument.
    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            table = _fields_of(type(self))
            if name in table.wire_names:
                with internals.draft_of(self) as draft:
                    aloud(super(Model, draft).__setattr__, name, value)
                    _check_given(draft, {name: value})
                return
            is_key = name in (META_KEY, *table.python_names, *(self.model_extra or ()))
            if not hasattr(type(self), name) and (is_key or not name.startswith("_")):
                raise AttributeError(_no_such_field(type(self), name))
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
            values = _fields_of(cls).tags | _by_python_name(cls, values)
            return aloud(super().model_construct, _fields_set, **values)


class _Fields(NamedTuple):
    """What a class declares. All but `python_names` go by the fields' Python names."""

    wire_names: dict[str, str]
    python_names: dict[str, str]
    absent: dict[str, object]
    """What a field holds while its key is absent."""
    tags: dict[str, object]
    deprecated: list[tuple[str, Deprecated]]
    holding_extensions: set[str]


def _fields_of(model: type[Model]) -> _Fields:
    table: _Fields | None = vars(model).get("__field_table__")
    if table is None:
        model.model_rebuild()
        table = _Fields({}, {}, {}, {}, [], set())
        for name, info in model.model_fields.items():
            table.wire_names[name] = name if info.alias is None else info.alias
            table.python_names[table.wire_names[name]] = name
            table.absent[name] = None if info.default is None else ABSENT
            for each in info.metadata:
                if isinstance(each, Tag):
                    table.tags[name] = each.value
                elif isinstance(each, Deprecated):
                    table.deprecated.append((name, each))
                elif isinstance(each, ExtensionKeys):
                    table.holding_extensions.add(name)
        type.__setattr__(model, "__field_table__", table)
    return table


def wire_names(model: type[Model]) -> Mapping[str, str]:
    """Return the wire name of each of a class's fields, by Python name."""
    return _fields_of(model).wire_names


def entries(model: Model) -> dict[str, Any]:
    """Return the keys that a model holds, by wire name, with their values untouched."""
    table, stored = _fields_of(type(model)), vars(model)
    held = {
        table.wire_names[name]: stored[name]
        for name, absent in table.absent.items()
        if stored.get(name, absent) is not absent
    }
    return held | (model.model_extra or {})


def deprecations_in(value: object) -> list[Deprecation]:
    """Return the record of each deprecated feature that a model uses, at any depth.

    The value may also be a list or a dict of models. Nothing warns.
    """
    found: list[Deprecation] = []
    if isinstance(value, Model):
        model = internals.generated_class(type(value))
        if model.__deprecation__ is not None:
            found.append(model.__deprecation__)
        for name, field in _fields_of(model).deprecated:
            if value.has_field(name) and field.applies_to(getattr(value, name)):
                found.append(field.record)
        value = entries(value)
    if isinstance(value, dict | list | tuple):
        for held in value.values() if isinstance(value, dict) else value:
            found += deprecations_in(held)
    return list(dict.fromkeys(found))


def _no_such_field(model: type[Model], name: str) -> str:
    table = _fields_of(model)
    meant = table.python_names.get(name, name)
    near = difflib.get_close_matches(meant, table.wire_names, 1)
    hint = f"did you mean {near[0]!r}?" if near else "use with_extra() for other keys"
    return f"{model.__name__} has no field {name!r}; {hint}"


def _by_python_name(model: type[Model], values: Mapping[str, Any]) -> dict[str, Any]:
    table, found = _fields_of(model), dict[str, Any]()
    for key, value in values.items():
        name = key if key in table.wire_names else table.python_names.get(key, key)
        if name in found:
            raise ValueError(
                f"{model.__name__}.{name} is given under both of its names"
            )
        found[name] = value
    return found


def _check_given(model: Model, given: Mapping[str, Any]) -> None:
    """Apply the checks that are for the user's own values, and not for a peer's."""
    for name, value in given.items():
        if isinstance(value, (dict, list)):
            refuse_python_names(value, vars(model)[name])
            if name in _fields_of(type(model)).holding_extensions:
                for key in value:
                    ExtensionId(key)


def refuse_python_names(given: object, made: object) -> None:
    """Refuse a dict that names a model's field as Python does: it would be an unknown key."""
    if given is made:
        return
    if isinstance(given, dict) and isinstance(made, Model):
        for name, key in wire_names(type(made)).items():
            if name in given and key not in given and _fits(made, key, given[name]):
                raise ValueError(
                    f"a dict holds wire names: write {key!r}, "
                    f"or pass {type(made).__name__}({name}=...)"
                )
        made = entries(made)
    if isinstance(given, dict) and isinstance(made, dict):
        for key, held in given.items():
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
