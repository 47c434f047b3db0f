"""MCP's rewrites. The printed writers call each one where it applies.

There are three kinds. One makes an object in place of another, whose class a release lacks.
One is given the value of a key before it is checked, and returns the value to write, or
`ABSENT`. The last changes the finished JSON of an object.
"""

import contextlib
import math
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic_core import from_json, to_json

from ..base import Model
from ..fields import ABSENT
from ..settings import META_KEY
from .choosing import marks_of
from .object_writer import Keys
from .outcome import INTERNAL_ERROR, Place, Refusal
from .scalar_writer import Json, Write, is_same
from .wrapping import WRAPPER_KEY, wrap_schema
from .writer import BaseWriter


@cache
def _other_class(model: type[Model], name: str) -> tuple[Any, frozenset[str]]:
    """Return another unified class, and the keys of the first that it lacks."""
    other = getattr(sys.modules[model.__module__], name)
    return other, marks_of(model).declared - marks_of(other).declared


def _as_other(keys: Json, model: type[Model], name: str, new: Json) -> Any:
    """Make an object of another unified class. Shared keys and vendors' keys stay."""
    other, lost = _other_class(model, name)
    made = Keys.copy_of(keys)
    made |= new
    for key in lost.intersection(keys):
        del made[key]
    return other, made


def audio_as_text(
    writer: BaseWriter, audio: Json, at: Place, model: type[Model]
) -> Any:
    """Say in words that there was a sound."""
    kind = writer.string(audio.get("mimeType"), (at, "mimeType"))
    text = f"[Audio ({kind}) was left out]"
    return _as_other(audio, model, "TextContent", {"type": "text", "text": text})


def link_as_text(writer: BaseWriter, link: Json, at: Place, model: type[Model]) -> Any:
    """Give a resource's name and URI as text."""
    name = writer.string(link.get("name"), (at, "name"))
    uri = writer.string(link.get("uri"), (at, "uri"))
    text = f"[Resource link: {name}] {uri}"
    return _as_other(link, model, "TextContent", {"type": "text", "text": text})


def titles_as_enum_names(
    writer: BaseWriter, choice: Json, at: Place, model: type[Model]
) -> Any:
    """Write a choice's titles as `enumNames`, which says the same in older words."""
    options = writer.each_item(choice.get("oneOf"), (at, "oneOf"), writer.json_object)
    if any(option.keys() != {"const", "title"} for option in options):
        return None
    values = [option["const"] for option in options]
    titles = [option["title"] for option in options]
    name = "LegacyTitledEnumSchema"
    return _as_other(choice, model, name, {"enum": values, "enumNames": titles})


def name_the_target(writer: BaseWriter, version: Any, at: Place) -> Any:
    """Make a message name the revision that it is written in."""
    if version != writer.release.name:
        writer.note(
            at, "rewritten", "a message names the revision that it is written in"
        )
    return writer.release.name


def whole_number(writer: BaseWriter, count: Any, at: Place) -> Any:
    """Refuse a fraction for a count, for which peers would refuse the whole message."""
    return (
        count if type(count) is int or count is None else int(writer.integer(count, at))
    )


def whole_milliseconds(writer: BaseWriter, time: Any, at: Place) -> Any:
    """Round a duration down, because peers take only whole milliseconds."""
    if type(time) is int or time is None:
        return time
    whole = math.floor(writer.number(time, at))
    if whole != time:
        writer.note(at, "rewritten", "a duration is a whole number of milliseconds")
    return whole


def drop_if_empty(writer: BaseWriter, value: Any, at: Place) -> Any:
    """Leave out a key that may not be dropped otherwise, since it holds nothing."""
    if isinstance(value, (list, dict)) and not value:
        writer.note(at, "dropped", "nothing is in it")
        return ABSENT
    return value


def demand_no_tool(writer: BaseWriter, choice: Any, at: Place) -> Any:
    """Refuse to ask for text where the sender has demanded the use of a tool."""
    if writer.keys_of(choice, at).get("mode") == "required":
        raise Refusal(at, f"{writer.release.name} has no tool use in sampling")
    return choice


def offer_only_forms(writer: BaseWriter, capability: Any, at: Place) -> Any:
    """Keep a client that takes only URLs from offering forms, as a bare capability does."""
    keys = writer.keys_of(capability, at)
    if keys.get("url") is None or keys.get("form") is not None:
        return keys
    reason = (
        f"in {writer.release.name} it would offer forms, and only URLs were offered"
    )
    writer.note(at, "dropped", reason, lossy=True)
    return ABSENT


def only_block(writer: BaseWriter, content: Any, at: Place) -> Any:
    """Send a list of one block as that block."""
    if isinstance(content, (list, tuple)) and len(content) == 1:
        reason = f"{writer.release.name} takes no list here, only its item"
        writer.note(at, "rewritten", reason)
        return content[0]
    return content


def add_object_type(writer: BaseWriter, schema: Any, at: Place) -> Any:
    """Give an input schema the type that every release requires, if it names none."""
    keys = schema if type(schema) is dict else writer.keys_of(schema, at)
    if keys.get("type") is not None:
        return keys
    return {**keys, "type": writer.fixed("type", at, "object")}


def wrap_output_schema(writer: BaseWriter, schema: Any, at: Place) -> Any:
    """Make an output schema describe what `wrap_structured` sends."""
    keys = writer.keys_of(schema, at)
    if keys.get("type") == "object":
        return keys
    reason = f"{writer.release.name} takes only an object's schema, so this is wrapped"
    writer.note(at, "rewritten", reason)
    return wrap_schema(writer.json_object(keys, at))


def spell_out_booleans(writer: BaseWriter, properties: Any, at: Place) -> Any:
    """Write `true` and `false` as the schemas that they stand for."""
    if type(properties) is not dict or bool not in map(type, properties.values()):
        return properties
    spelt_out = dict(properties)
    for name, schema in properties.items():
        if isinstance(schema, bool):
            spelt_out[name] = {} if schema else {"not": {}}
            reason = (
                f"{writer.release.name} takes only an object as a property's schema"
            )
            writer.note((at, name), "rewritten", reason)
    return spelt_out


def _says(text: str, value: Any) -> bool:
    """Tell whether a whole text is a value's JSON, or the value itself, wrapped or not."""
    is_wrapped = type(value) is dict and len(value) == 1 and WRAPPER_KEY in value
    inner = value[WRAPPER_KEY] if is_wrapped else value
    if text == inner:
        return True
    try:
        parsed = from_json(text)
    except (ValueError, TypeError):
        return False
    return is_same(parsed, value) or is_same(parsed, inner)


def _add_as_text(writer: BaseWriter, data: Json, key: str, at: Place) -> None:
    """Add a value's JSON to the content, unless a block says it already (SEP-2106)."""
    blocks = data.setdefault("content", [])
    for block in blocks:
        if block.get("type") == "text" and _says(block.get("text"), data[key]):
            return
    data["content"] = [*blocks, {"type": "text", "text": to_json(data[key]).decode()}]
    reason = f"{writer.release.name} cannot take {key} as it is, so it is added as text"
    writer.note((at, "content"), "rewritten", reason)


def structured_as_text(writer: BaseWriter, data: Json, key: str, at: Place) -> None:
    """Send structured content as text, to a release that has none."""
    _add_as_text(writer, data, key, at)
    del data[key]
    writer.note((at, key), "dropped", "its JSON is sent as text")


def wrap_structured(writer: BaseWriter, data: Json, key: str, at: Place) -> None:
    """Wrap structured content in an object, for a release that takes nothing else."""
    if type(data[key]) is not dict:
        _add_as_text(writer, data, key, at)
        data[key] = {WRAPPER_KEY: data[key]}
        reason = (
            f"{writer.release.name} takes only an object, so this is wrapped in one"
        )
        writer.note((at, key), "rewritten", reason)


def name_the_subscription(
    writer: BaseWriter, data: Json, at: Place, id_key: str, required_by: str = ""
) -> None:
    """Mark a notification with the id of its subscription, from `fill` if it has none.

    `required_by` is the notification's method, if that cannot travel without the id.
    """
    params, meta_at = data.get("params", {}), ((at, "params"), META_KEY)
    meta = params.get(META_KEY, {})
    if id_key in meta:
        return
    if (given := writer.offered(id_key, meta_at)) is not None:
        id = writer.identifier(given, (meta_at, id_key))
        data["params"] = {**params, META_KEY: {**meta, id_key: id}}
    elif required_by:
        reason = (
            f"in {writer.release.name}, {required_by} travels only on a subscription"
        )
        raise Refusal((meta_at, id_key), f"{reason}; set its id, or give it in fill=")


def replace_retired_code(writer: BaseWriter, data: Json, at: Place, code: int) -> None:
    """Give an error the code that has taken the place of its own."""
    reason = f"{writer.release.name} has retired the code {data['code']}"
    writer.note((at, "code"), "rewritten", reason)
    data["code"] = code


def check_reserved_code(
    writer: BaseWriter, data: Json, at: Place, typed: Mapping[int, Write]
) -> None:
    """Make an error an internal one, unless it fits the class that its reserved code has."""
    code = data["code"]
    if code in typed:
        with contextlib.suppress(Refusal):
            data.update(typed[code](Keys(data), at))
            return
    reason = (
        f"{writer.release.name} reserves the code {code}, and defines no such error"
    )
    data["code"] = INTERNAL_ERROR
    writer.note((at, "code"), "rewritten", reason, lossy=True)
    if data.pop("data", ABSENT) is not ABSENT:
        writer.note((at, "data"), "dropped", reason, lossy=True)
