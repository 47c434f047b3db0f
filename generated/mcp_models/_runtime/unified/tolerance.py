"""The three things that real peers send, and that the unified parsers put up with.

They are `true` or `false` as the schema of a tool's property, a content block of a later
release, and a malformed `clientInfo` or `serverInfo` in `_meta`. Each is taken out of the
message, so that the release's own parser can judge all the rest. Lifting then puts it back.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from pydantic import ValidationError

from ..decoding import validator
from ..dicts import INFO_KEYS
from ..layout import layout_of
from ..settings import META_KEY
from .release import Release

CONTENT_KEY = "content"
_SCHEMA_KEYS = ("inputSchema", "outputSchema")
_FREE_JSON_KEYS = ("arguments", "structuredContent", "input", "data")


@dataclass(frozen=True)
class Original:
    """A value that was taken out of a message."""

    value: Any


Removed: TypeAlias = dict[Any, "Removed | Original"]
"""The originals in a list or an object, nested as they were, by index or key."""


class Tolerance:
    """Finds those things in the messages of one release."""

    def __init__(self, release: Release) -> None:
        self._release = release

    @cached_property
    def _later_classes(self) -> dict[str, Any]:
        """The classes with a `type` that only later releases have, by that tag."""
        catalogue, found = self._release.catalogue, {}
        for name, about in catalogue.classes.items():
            is_later = "." not in name and (about.since or "") > self._release.name
            model = catalogue.model(name) if is_later else None
            if model and "type" in model.model_fields:
                found[layout_of(model).tags_by_key.get("type", "")] = model
        return found

    def _is_later_block(self, value: Any) -> bool:
        tag = value.get("type") if isinstance(value, dict) else None
        if not isinstance(tag, str) or tag not in self._later_classes:
            return False
        try:
            validator(self._later_classes[tag])(value, strict=True)
        except ValidationError:
            return False
        return True

    def find(self, value: Any, key: object = None) -> Removed:
        """Return the tolerated parts of a JSON value, which stands under `key`."""
        if not isinstance(value, (dict, list)) or key in _FREE_JSON_KEYS:
            return {}
        if isinstance(value, dict) and key == META_KEY:
            return {name: Original(value[name]) for name in INFO_KEYS if name in value}
        if isinstance(value, dict) and key in _SCHEMA_KEYS:
            return _boolean_schemas(value.get("properties"))
        found: Removed = {}
        for step, held in (
            enumerate(value) if isinstance(value, list) else value.items()
        ):
            held_key = key if isinstance(value, list) else step
            if held_key == CONTENT_KEY and self._is_later_block(held):
                found[step] = Original(held)
            elif inner := self.find(held, held_key):
                found[step] = inner
        return found


def _boolean_schemas(properties: object) -> Removed:
    items = properties.items() if isinstance(properties, dict) else ()
    found: Removed = {
        name: Original(held) for name, held in items if type(held) is bool
    }
    return {"properties": found} if found else {}


def without(value: Any, removed: Removed) -> Any:
    """Return a copy of a JSON value, in which something valid stands for each original."""
    copy = value.copy()
    for step, inner in removed.items():
        if not isinstance(inner, Original):
            copy[step] = without(value[step], inner)
        elif step in INFO_KEYS:
            copy[step] = {"name": "", "version": ""}
        else:
            copy[step] = (
                {} if type(inner.value) is bool else {"type": "text", "text": ""}
            )
    return copy
