"""Applies an SDK's style to the Python API of the unified classes, and finds settings that miss."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from codegen.api import names
from codegen.api.dispatch import kind_of
from codegen.api.module import Attribute, Class, PythonApi
from codegen.config.style import ClassSetting, FieldSetting, Style
from codegen.errors import InputError, Problem, suggest
from codegen.model import values
from codegen.model.types import NULL, UNKNOWN, Ref
from codegen.protocol.conventions import ABSENT_MEANS, is_mcp

_Objection = Callable[[PythonApi, Attribute, FieldSetting], str | None]
"""Says why a setting cannot apply to a field, if it cannot."""


def _against_dict(api: PythonApi, attribute: Attribute, setting: FieldSetting) -> str | None:
    arms = [arm for arm in api.schema.arms(attribute.field.type) if arm != NULL]
    if arms and all(arm != UNKNOWN and kind_of(arm) == "object" for arm in arms):
        return None
    return "cannot be a dict, because it may hold something other than an object"


def _against_default(api: PythonApi, attribute: Attribute, setting: FieldSetting) -> str | None:
    if attribute.field.required:
        return "is never absent, so it cannot have a default"
    if not values.accepts(api.schema, attribute.field.type, setting.value):
        return f"cannot hold {setting.value!r}"
    field = attribute.field
    meaning = ABSENT_MEANS.get(field.path, ABSENT_MEANS.get(field.name, setting.value))
    if meaning != setting.value and is_mcp((api.core or api).schema):
        return f"can only default to {json.dumps(meaning)}, because peers read its absence so"
    return None


def _spellings(api: PythonApi, name: str) -> set[str]:
    """Return what a setting may call a type: its name, its new name, or its place."""
    home, name = api.home(name)
    return {name, home.python_names[name], home.schema.declarations[name].path}


def _key_spellings(owner: Class, key: str) -> list[str]:
    """Return a key's name, and those that it had while it held the same values."""
    renames = (each.changes for each in owner.earlier_names.values() if each.key == key)
    plain = (each for each in renames if not any(step.values for step in each))
    return [key, *(str(each[0].was) for each in plain)]


def _nearest_first(
    api: PythonApi, owner: str, key: str, settings: Sequence[FieldSetting]
) -> Iterator[FieldSetting]:
    """Yield the settings for a field: of its class, then of its bases, then of every class."""
    having = [name for name in api.lineage(owner) if key in api.class_of(name).attributes]
    keys = _key_spellings(api.class_of(owner), key)
    for spellings in (*(_spellings(api, name) for name in having), {"*"}):
        paths = {f"{spelling}.{each}" for spelling in spellings for each in keys}
        yield from (setting for setting in settings if setting.path in paths)


def _styled_class(api: PythonApi, owner: Class, style: Style) -> Class:
    """Style a class. `api` holds its bases with their style already."""
    name = owner.declaration

    def setting_for(
        attribute: Attribute, settings: Sequence[FieldSetting], objection: _Objection
    ) -> FieldSetting | None:
        found = _nearest_first(api, name, attribute.field.name, settings)
        return next((each for each in found if not objection(api, attribute, each)), None)

    attributes, own = {}, []
    for key, plain in owner.attributes.items():
        default = setting_for(plain, style.defaults, _against_default)
        attribute = attributes[key] = replace(
            plain,
            as_dict=setting_for(plain, style.as_dict, _against_dict) is not None,
            default=default.value if default else None,
        )
        above = (api.class_of(base).attributes.get(key, attribute) for base in owner.bases)
        styles = {(each.as_dict, each.default) for each in (attribute, *above)}
        if plain in owner.own_attributes or len(styles) > 1:
            own.append(attribute)
    inherited = {mixin for each in owner.ancestors for mixin in api.class_of(each).mixins}
    mixins = [each.value for each in style.mixins if each.name in _spellings(api, name)]
    mixins += [each.value for each in style.mixins if each.name == "*"]
    return replace(
        owner,
        attributes=attributes,
        own_attributes=tuple(own),
        mixins=tuple(
            mixin for mixin in dict.fromkeys([*mixins, *owner.mixins]) if mixin not in inherited
        ),
    )


def _renamed(api: PythonApi, settings: Sequence[ClassSetting]) -> PythonApi:
    python_names, exports, aliases = dict(api.python_names), dict(api.exports), dict[str, str]()
    attributes = {each.name for owner in api.classes.values() for each in owner.attributes.values()}
    problems = []
    for setting in settings:
        name, new = setting.name, setting.value
        if name not in api.order or new == python_names[name]:
            continue
        # A name that an earlier setting has given up is free for another type.
        old, rival = python_names[name], None if aliases.pop(new, None) else exports.get(new)
        alias = api.schema.declarations.get(rival.source or "") if rival else None
        if rival and alias and alias.body == Ref(name):
            # The new name is an alias of this type already, so the two change places.
            python_names[alias.name], exports[old] = old, replace(rival, name=old)
        elif rival or new in attributes or names.type_names([new])[new] != new:
            message = f"{name} cannot be named {new!r}, because the module uses that name already"
            problems.append(Problem(message, setting.span))
            continue
        else:
            aliases[old] = name
        python_names[name], exports[new] = (
            new,
            replace(api.exports[api.python_names[name]], name=new),
        )
    if problems:
        raise InputError(*problems)
    return replace(api, python_names=python_names, exports=exports, former_names=aliases)


def styled(api: PythonApi, style: Style) -> PythonApi:
    """Return the API with the settings that apply to it. A name that collides is an error."""
    if not style.settings:
        return api
    classes = dict(api.classes)
    api = replace(_renamed(api, style.names), classes=classes)
    for name, owner in classes.items():
        classes[name] = _styled_class(api, owner, style)
    return api


def _field_problem(
    setting: FieldSetting, objection: _Objection, apis: Sequence[PythonApi]
) -> str | None:
    known: dict[str, list[tuple[PythonApi, Attribute]]] = {}
    for api in apis:
        for name, owner in api.classes.items():
            for spelling in (*_spellings(api, name), "*"):
                for key, attribute in owner.attributes.items():
                    for each in _key_spellings(owner, key):
                        known.setdefault(f"{spelling}.{each}", []).append((api, attribute))
    if setting.path not in known:
        return f"{setting.path!r} matches no field{suggest(setting.path, known)}"
    objections = [objection(api, attribute, setting) for api, attribute in known[setting.path]]
    return f"{setting.path!r} {objections[0]}" if all(objections) else None


def check(style: Style, apis: Sequence[PythonApi]) -> None:
    """Raise `InputError` for each setting that applies to nothing in any of the modules."""
    types = {name for api in apis for name in api.order}
    classes = {each for api in apis for name in api.classes for each in _spellings(api, name)}
    classes.add("*")
    problems = []
    for kind, known, settings in (("type", types, style.names), ("class", classes, style.mixins)):
        for each in settings:
            if each.name not in known:
                message = f"{each.name!r} matches no {kind}{suggest(each.name, known)}"
                problems.append(Problem(message, each.span))
    for objection, fields in ((_against_dict, style.as_dict), (_against_default, style.defaults)):
        for field in fields:
            if cause := _field_problem(field, objection, apis):
                problems.append(Problem(cause, field.span))
    if problems:
        raise InputError(*problems)
