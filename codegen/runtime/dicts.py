"""Objects whose keys are mostly the user's own, such as `_meta` and JSON Schemas."""

from collections.abc import KeysView
from functools import partial
from typing import Any

from pydantic_core import to_jsonable_python

from .internals import PatchedModel, is_generated
from .layout import entries, layout_of, sent_entries

INFO_KEYS = ("io.modelcontextprotocol/clientInfo", "io.modelcontextprotocol/serverInfo")
"""The keys of `_meta` that only describe a peer, so that a malformed one fails no message."""


def _by_key(model: Any) -> dict[str, Any]:
    return layout_of(type(model)).by_any_key(model)


class Keyed:
    """Lets a model be read by wire key, as a dict is."""

    def __contains__(self, key: object) -> bool:
        return key in _by_key(self)

    def __getitem__(self, key: str) -> Any:
        return _by_key(self)[key]

    def get(self, key: str, default: Any = None) -> Any:
        """Return the value under a wire key, or `default` if the key is absent."""
        return _by_key(self).get(key, default)

    def keys(self: Any) -> KeysView[str]:
        """Return the wire keys, for `dict()` and `**`. A field that is never sent has none."""
        return sent_entries(self).keys()


def as_json(model: Any) -> dict[str, Any]:
    """Return the dict that a model stands for. A subclass's serializers and exclusions apply."""
    dump = model.__pydantic_serializer__.to_python
    alone = partial(to_jsonable_python, by_alias=True, fallback=id)
    dumped, held = dump(model, mode="json", by_alias=True, fallback=id), entries(model)
    # A value that no serializer has changed is kept, so that the writers see its class.
    kept = {key for key in dumped.keys() & held if alone(held[key]) == dumped[key]}
    return {**dumped, **{key: without_models(held[key]) for key in kept}}


def without_models(value: Any) -> Any:
    """Turn the generated models in a value into dicts."""
    if isinstance(value, PatchedModel) and is_generated(type(value).__module__):
        value = entries(value)
    if isinstance(value, dict):
        return {key: without_models(held) for key, held in value.items()}
    return (
        [without_models(item) for item in value] if isinstance(value, list) else value
    )
