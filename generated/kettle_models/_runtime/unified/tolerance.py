"""The three things that real peers send, and that the unified parsers put up with.

They are `true` or `false` as the schema of a tool's property, a content block of a later
release, and a malformed `clientInfo` or `serverInfo` in `_meta`. Each is replaced in the
message, so that the release's own parser can judge all the rest. Lifting then puts it back.
"""

from typing import Any

from pydantic import ValidationError

from ..decoding import validator
from ..dicts import INFO_KEYS
from ..settings import META_KEY
from .release import Release

CONTENT_KEY = "content"
_SCHEMA_KEYS = ("inputSchema", "outputSchema")
_FREE_JSON_KEYS = ("arguments", "structuredContent", "input", "data")


class StandIn(dict[str, Any]):
    """An object that every release takes, in the place of the `original`."""

    def __init__(self, original: object, **keys: str) -> None:
        super().__init__(keys)
        self.original = original


def with_stand_ins(release: Release, value: Any, key: object = None) -> Any:
    """Return a copy of a JSON value, which stands under `key`, with those things replaced."""
    if not isinstance(value, (dict, list)):
        return value
    if isinstance(value, list):
        return [with_stand_ins(release, item, key) for item in value]
    if key == CONTENT_KEY and _is_later_block(release, value):
        return StandIn(value, type="text", text="")
    if key == META_KEY:
        infos = value.keys() & INFO_KEYS
        return value | {k: StandIn(value[k], name="", version="") for k in infos}
    copy = dict(value)
    if key not in _SCHEMA_KEYS:
        for name, held in value.items():
            if isinstance(held, (dict, list)) and name not in _FREE_JSON_KEYS:
                copy[name] = with_stand_ins(release, held, name)
    elif isinstance(schemas := value.get("properties"), dict):
        copy["properties"] = {
            name: StandIn(held) if type(held) is bool else held
            for name, held in schemas.items()
        }
    return copy


def _is_later_block(release: Release, value: dict[str, Any]) -> bool:
    tag, blocks = value.get("type"), release.module_for("", "_from_").LATER_BLOCKS
    if not isinstance(tag, str) or tag not in blocks:
        return False
    try:
        validator(blocks[tag])(value, strict=True)
    except ValidationError:
        return False
    return True
