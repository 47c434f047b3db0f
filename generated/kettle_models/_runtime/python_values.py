"""Converts and checks the values that a user gives to a constructor, or assigns."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from .deprecation import silently
from .dicts import Keyed, as_json
from .identifiers import ExtensionId
from .internals import PatchedModel
from .layout import Layout, entries, layout_of


def _json_for(value: object) -> object:
    """Return the text of a URL, and the dict of a `_meta` of any class."""
    # This takes long to import, and most programs never come here.
    from pydantic import AnyUrl

    if isinstance(value, (list, tuple)) and any(isinstance(v, AnyUrl) for v in value):
        return [_json_for(item) for item in value]
    if isinstance(value, AnyUrl):
        return str(value)
    return as_json(value) if isinstance(value, Keyed) else value


def _holds_iterator(value: object) -> bool:
    if isinstance(value, (dict, list, tuple)):
        items = value.values() if isinstance(value, dict) else value
        return any(map(_holds_iterator, items))
    return isinstance(value, Iterator)


def for_second_try(data: dict[str, Any], error: ValidationError) -> dict[str, Any]:
    """Return the JSON that some refused values stand for. Raises the error if that cannot help."""
    converted = {key: _json_for(value) for key, value in data.items()}
    # The first try may have used up an iterator, whose items would then be lost.
    if all(converted[key] is data[key] for key in data) or _holds_iterator(data):
        raise error
    return converted


def check_given(layout: Layout, name: str, given: object, made: object) -> None:
    """Apply the checks that are for the user's own values, and not for a peer's."""
    _check_field(layout, name, given, made)
    if name in layout.holding_extensions and isinstance(given, dict):
        for key in given:
            ExtensionId(key)


def _check_field(layout: Layout, name: str, given: object, made: object) -> None:
    if name in layout.as_dicts and isinstance(given, dict):
        made = layout.as_dicts[name].to_check(layout.model, name, made)
    refuse_python_names(given, made)


def refuse_python_names(given: object, made: Any) -> None:
    """Refuse a dict in which a field's Python name has become an unknown key."""
    if given is made:
        return
    if isinstance(given, dict) and isinstance(made, PatchedModel):
        layout = layout_of(type(made))
        for name in made.__pydantic_extra__ or ():
            wire_name = layout.renamed.get(name)
            is_meant = name in given and wire_name not in given
            if wire_name and is_meant and _fits(made, wire_name, given[name]):
                raise ValueError(
                    f"a dict holds wire names: write {wire_name!r}, "
                    f"or pass {type(made).__name__}({name}=...)"
                )
        for key, held in given.items():
            if isinstance(held, (dict, list, tuple)):
                field = layout.python_names.get(str(key), str(key))
                if field in layout.wire_names:
                    _check_field(layout, field, held, made.__dict__[field])
                else:
                    refuse_python_names(held, (made.model_extra or {}).get(key))
    elif isinstance(given, dict) and isinstance(made, dict):
        for key, held in given.items():
            if isinstance(held, (dict, list, tuple)):
                refuse_python_names(held, made.get(key))
    elif isinstance(given, (list, tuple)) and isinstance(made, list):
        for held, item in zip(given, made):
            if held is not item:
                refuse_python_names(held, item)


def _fits(model: PatchedModel, key: str, value: object) -> bool:
    data = {**entries(model), key: value}
    try:
        silently(lambda: model.model_validate(data, by_name=False))
    except ValidationError:
        return False
    return True
