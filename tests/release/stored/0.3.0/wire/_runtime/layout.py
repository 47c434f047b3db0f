"""What a class declares, worked out once, so that its constructor has little left to ask."""

import difflib
from collections.abc import Callable, Mapping
from functools import partial
from inspect import Parameter, Signature
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .deprecation import aloud
from .fields import ABSENT, Tag
from .identifiers import ExtensionKeys
from .internals import is_generated
from .settings import WARN_ON_VALIDATION, Base

_FLAT = (str, str | None, Any, dict[str, Any], dict[str, Any] | None)


def _is_flat(info: FieldInfo) -> bool:
    """Tell whether a field is of the commonest kinds in which no dict can become a model."""
    return info.annotation in _FLAT and not info.metadata


def _key_to_validate(name: str, info: FieldInfo) -> str:
    alias = info.validation_alias
    return alias if isinstance(alias, str) else _wire_name(name, info)


def _wire_name(name: str, info: FieldInfo) -> str:
    return name if info.alias is None else info.alias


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
        self.holding_extensions = frozenset(self.marked(ExtensionKeys))
        self.plain_keywords = frozenset(fields)
        """The keywords that `by_python_name` would leave as they are."""
        self.none_is_absent: frozenset[str] = frozenset()
        """The fields for which a caller's `None` is no `null`."""
        self.to_check = frozenset(name for name in fields if not _is_flat(fields[name]))
        """The fields that need more checks than validation, if a caller gives them."""
        is_ours = is_generated(model.__module__)
        self.always_checked = self.holding_extensions if is_ours else self.to_check
        """Those of them for which that holds even if the value seems unchanged."""
        self.strict = True if is_ours and not Base.model_fields else None
        """Our fields are strict anyway, but saying so spares each tagged union a slow test."""
        validate = model.__pydantic_validator__.validate_python
        self.validate: Callable[..., object] = (
            validate if WARN_ON_VALIDATION else partial(aloud, validate)
        )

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
