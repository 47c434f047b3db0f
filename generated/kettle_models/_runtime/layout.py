"""What a class declares, worked out once, so that its constructor has little left to ask."""

import difflib
import inspect
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from inspect import Parameter, Signature
from typing import Annotated, Any, cast

from pydantic import BaseModel, TypeAdapter
from pydantic.fields import FieldInfo
from typing_extensions import TypedDict

from .deprecation import with_warnings
from .fields import ABSENT, KeptAsDict, Tag
from .identifiers import ExtensionKeys
from .internals import PatchedModel, is_generated, models_in
from .settings import META_KEY, WARN_ON_VALIDATION


class _OurSetting(str):
    """Tells a value in our `model_config` from an equal one that a user has set."""


KEEP_UNKNOWN_KEYS = _OurSetting("allow")


def _may_need_wire_names(info: FieldInfo, seen: set[type]) -> bool:
    """Tell whether a field can hold, at any depth, an object that takes no Python names."""
    for model in models_in(info.annotation):
        if model is None or not model.model_config.get("validate_by_name"):
            return True
        if model not in seen:
            seen.add(model)
            fields = model.model_fields.values()
            if any(_may_need_wire_names(each, seen) for each in fields):
                return True
    return any(isinstance(each, KeptAsDict) for each in info.metadata)


def _assignable_alone(model: Any) -> set[str]:
    """Return the fields whose assignment nothing of the user's takes part in."""
    config, found = model.model_config, model.__pydantic_decorators__
    has_own_setter = super(PatchedModel, model).__setattr__ is not BaseModel.__setattr__
    if config.get("frozen") or has_own_setter:
        return set()
    of_fields = found.field_validators or found.validators
    if config.get("validate_assignment") and (
        of_fields or found.model_validators or found.root_validators
    ):
        return set()
    users = (each for each in model.__mro__ if not is_generated(each.__module__))
    return set(model.model_fields).difference(*map(inspect.get_annotations, users))


def _key_to_validate(name: str, info: FieldInfo) -> str:
    alias = info.validation_alias
    return alias if isinstance(alias, str) else _wire_name(name, info)


def _wire_name(name: str, info: FieldInfo) -> str:
    return name if info.alias is None else info.alias


def _that_warns(validate: Callable[..., Any]) -> Callable[..., Any]:
    return validate if WARN_ON_VALIDATION else partial(with_warnings, validate)


class Layout:
    """The fields of one class. The tables go by Python name, unless they say otherwise."""

    def __init__(self, model: type[BaseModel]) -> None:
        self.model = model
        fields = model.model_fields
        self.wire_names = {name: _wire_name(name, fields[name]) for name in fields}
        self.python_names = {key: name for name, key in self.wire_names.items()}
        """The reverse of `wire_names`."""
        self.renamed = {
            name: key for key, name in self.python_names.items() if name != key
        }
        self.keys = {name: _key_to_validate(name, fields[name]) for name in fields}
        """The same as `wire_names`, unless a user's field has a `validation_alias`."""
        self.absent = {
            name: None if info.default is None else ABSENT
            for name, info in fields.items()
        }
        """What a field holds while its key is absent."""
        self.tags = {name: tag.value for name, tag in self.marked(Tag).items()}
        self.tags_by_key = {self.keys[name]: tag for name, tag in self.tags.items()}
        self.holding_extensions = self.marked(ExtensionKeys)
        self.as_dicts = self.marked(KeptAsDict)
        self.plain_keywords = frozenset(fields)
        """The keywords that `by_python_name` would leave as they are."""
        self.none_is_absent: frozenset[str] = frozenset()
        """The fields for which a caller's `None` is no `null`."""
        self.holding_models = [n for n in fields if models_in(fields[n].annotation)]
        self.to_check = [
            name
            for name, info in fields.items()
            if name in self.holding_extensions or _may_need_wire_names(info, set())
        ]
        """The fields that need more checks than validation, if a caller gives them."""
        self.validate = _that_warns(model.__pydantic_validator__.validate_python)
        self.assigned_alone = _assignable_alone(model)
        """The fields for which `field_validator` does all that an assignment needs."""
        self.assigners: dict[str, Callable[..., Any]] = {}
        self.field_validator = cache(self._field_validator)
        self.takes_any_keyword = False

    def _field_validator(self, name: str) -> Callable[..., Any]:
        """Make the function that validates `{name: value}` as the field would."""
        info = self.model.model_fields[name]
        hint = cast(Any, Annotated)[(info.annotation, None, *info.metadata)]
        holder = cast(Any, TypedDict)(self.model.__name__, {name: hint})
        unused = {"alias_generator": None, "defer_build": False, "extra": "ignore"}
        holder.__pydantic_config__ = {**self.model.model_config, **unused}
        return _that_warns(TypeAdapter(holder).validator.validate_python)

    def assigner(self, name: str) -> Callable[..., Any] | None:
        """Return and keep the validation of an assignment, if the field is assigned alone."""
        if name in self.assigned_alone:
            is_checked = self.model.model_config.get("validate_assignment")
            self.assigners[name] = self.field_validator(name) if is_checked else dict
        return self.assigners.get(name)

    def marked(self, kind: type) -> dict[str, Any]:
        """Return the metadata of one kind, for each field that has some."""
        return {
            name: each
            for name, info in self.model.model_fields.items()
            for each in info.metadata
            if isinstance(each, kind)
        }

    def field_for(self, key: str, value: Any) -> tuple[str, Any]:
        """Return the Python name that a caller's key means, and the value for that field."""
        return key if key in self.wire_names else self.python_names.get(key, key), value

    def by_any_key(self, model: BaseModel) -> dict[str, Any]:
        """Return what a model holds, under each wire name that a caller may know it by."""
        return entries(model)

    def by_python_name(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Give each field its Python name. Keys that name no field stay as they are."""
        found: dict[str, Any] = {}
        for key, value in values.items():
            name, value = self.field_for(key, value)
            if name in found:
                raise ValueError(
                    f"{self.model.__name__}.{name} is given under both of its names"
                )
            found[name] = value
        return found

    def split_keywords(
        self, keywords: Mapping[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return a constructor's fields by Python name, and its other keywords."""
        fields = self.by_python_name(keywords)
        if self.plain_keywords.issuperset(fields):
            return fields, {}
        others = {key: fields.pop(key) for key in [*fields] if key not in self.keys}
        for key in () if self.takes_any_keyword else others:
            aliases = [
                info.validation_alias for info in self.model.model_fields.values()
            ]
            if not any(key in getattr(each, "choices", [each]) for each in aliases):
                raise TypeError(self.no_such_field(key))
        return fields, others

    def check_attribute(self, name: str, unknown_keys: Collection[str]) -> None:
        """Refuse to assign to a name that is no field, if it was likely meant as a key."""
        if name == META_KEY or name in self.python_names:
            is_taken = False
        elif name.startswith("_"):
            is_taken = name not in unknown_keys
        else:
            is_taken = self.takes_any_keyword
        if not is_taken and not hasattr(self.model, name):
            raise AttributeError(self.no_such_field(name))

    def no_such_field(self, name: str) -> str:
        """Say that a name is no field, and what to write instead."""
        meant = self.python_names.get(name, name)
        near = difflib.get_close_matches(meant, self.wire_names, 1)
        hint = (
            f"did you mean {near[0]!r}?" if near else "use with_extra() for other keys"
        )
        return f"{self.model.__name__} has no field {name!r}; {hint}"

    def signature(self) -> Signature:
        """Return the constructor's keywords, under their Python names."""
        keywords = []
        for name, info in self.model.model_fields.items():
            if info.is_required():
                default = self.tags.get(name, Parameter.empty)
            elif info.default_factory is not None:
                default = ...
            else:
                default = None if info.default is ABSENT else info.default
            keyword = Parameter(name, Parameter.KEYWORD_ONLY, default=default)
            keywords.append(keyword.replace(annotation=info.annotation))
        return Signature(keywords, return_annotation=None)


def layout_of(model: Any) -> Layout:
    """Return a class's layout. The first call builds the class."""
    layout: Layout = model.__layout__
    if not layout:
        model.model_rebuild()
        layout = model.__layout__ = model.__layout_class__(model)
    return layout


def wire_names(model: type[BaseModel]) -> Mapping[str, str]:
    """Return the wire name of each of a class's fields, by Python name."""
    return layout_of(model).wire_names


def entries(model: BaseModel) -> dict[str, Any]:
    """Return the keys that a model holds, by wire name, with their values untouched."""
    layout, stored = layout_of(type(model)), vars(model)
    held = {}
    for name, absent in layout.absent.items():
        if (value := stored.get(name, absent)) is not absent:
            held[layout.wire_names[name]] = value
    unknown = model.__pydantic_extra__
    return held | unknown if unknown else held


def sent_entries(model: BaseModel) -> dict[str, Any]:
    """Return the `entries` of a model without the fields that have `exclude=True`."""
    held, names = entries(model), wire_names(type(model))
    for name, info in type(model).model_fields.items():
        if info.exclude:
            held.pop(names[name], None)
    return held
