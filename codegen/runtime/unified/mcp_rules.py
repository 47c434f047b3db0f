"""MCP's rewrites. The generated tables name each one where it applies."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json

from ..base import Model, entries, wire_names
from ..decoding import validator
from ..errors import Steps
from ..importing import import_module
from ..internals import generated_class
from ..settings import META_KEY
from .dumping import json_of
from .history import PACKAGE
from .outcome import INTERNAL_ERROR, Journal
from .tables import Json
from .wrapping import WRAPPER_KEY, wrap_schema


def _as_other(model: Model, name: str, **keys: object) -> Any:
    """Make an object of another unified class. Shared keys and vendors' keys stay."""
    other = getattr(sys.modules[generated_class(type(model)).__module__], name)
    gone = set(wire_names(type(model)).values()) - set(wire_names(other).values())
    kept = {key: held for key, held in entries(model).items() if key not in gone}
    return other.model_validate({**kept, **keys}, by_name=False)


def audio_as_text(audio: Any) -> Any:
    """Say in words that there was a sound."""
    text = f"[Audio ({audio.mime_type}) was left out]"
    return _as_other(audio, "TextContent", type="text", text=text)


def link_as_text(link: Any) -> Any:
    """Give a resource's name and URI as text."""
    text = f"[Resource link: {link.name}] {link.uri}"
    return _as_other(link, "TextContent", type="text", text=text)


def titles_as_enum_names(choice: Any) -> Any:
    """Write a choice's titles as `enumNames`, which says the same in older words."""
    if any(option.model_extra for option in choice.one_of):
        return None
    values = [option.const for option in choice.one_of]
    titles = [option.title for option in choice.one_of]
    return _as_other(choice, "LegacyTitledEnumSchema", enum=values, enumNames=titles)


def name_the_target(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Make a message name the revision that it is written in."""
    if data[key] != journal.target:
        data[key] = journal.target
        reason = "a message names the revision that it is written in"
        journal.note((*at, key), "rewritten", reason)


def drop_if_empty(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Let a key go that may not be dropped otherwise, since it holds nothing."""
    if data[key] in ([], {}):
        del data[key]
        journal.note((*at, key), "dropped", "nothing is in it")


def demand_no_tool(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Refuse to ask for text where the sender has demanded the use of a tool."""
    if isinstance(data[key], dict) and data[key].get("mode") == "required":
        journal.refuse((*at, key), f"{journal.target} has no tool use in sampling")


def offer_only_forms(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Keep a client that takes only URLs from offering forms, as a bare capability does."""
    if isinstance(data[key], dict) and "url" in data[key] and "form" not in data[key]:
        del data[key]
        reason = f"in {journal.target} it would offer forms, and only URLs were offered"
        journal.note((*at, key), "dropped", reason, lossy=True)


def only_block(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Send a list of one block as that block."""
    if isinstance(data[key], list) and len(data[key]) == 1:
        data[key] = data[key][0]
        reason = f"{journal.target} takes no list here, only its item"
        journal.note((*at, key), "rewritten", reason)


def _add_as_text(data: Json, key: str, at: Steps, journal: Journal) -> bool:
    """Add a value's JSON to the content, unless a text is there already (SEP-2106)."""
    blocks = data.get("content")
    if not isinstance(blocks, list):
        return False
    if any(isinstance(each, dict) and each.get("type") == "text" for each in blocks):
        return False
    blocks.append({"type": "text", "text": to_json(data[key]).decode()})
    reason = f"{journal.target} cannot say {key} as it is, so its JSON is added as text"
    journal.note((*at, "content"), "rewritten", reason)
    return True


def structured_as_text(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Send structured content as text, to a release that has none."""
    if _add_as_text(data, key, at, journal):
        del data[key]
        journal.note((*at, key), "dropped", "its JSON is sent as text")


def wrap_structured(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Wrap structured content in an object, for a release that takes nothing else."""
    if not isinstance(data[key], dict):
        _add_as_text(data, key, at, journal)
        data[key] = {WRAPPER_KEY: data[key]}
        reason = f"{journal.target} takes only an object, so this is wrapped in one"
        journal.note((*at, key), "rewritten", reason)


def wrap_output_schema(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Make an output schema describe what `wrap_structured` sends."""
    if isinstance(data[key], dict) and data[key].get("type") != "object":
        data[key] = wrap_schema(data[key])
        reason = f"{journal.target} takes only an object's schema, so this is wrapped"
        journal.note((*at, key), "rewritten", reason)


def spell_out_booleans(data: Json, key: str, at: Steps, journal: Journal) -> None:
    """Write `true` and `false` as the schemas that they stand for."""
    for name, schema in data[key].items() if isinstance(data[key], dict) else ():
        if isinstance(schema, bool):
            data[key][name] = {} if schema else {"not": {}}
            reason = f"{journal.target} takes only an object as a property's schema"
            journal.note((*at, key, name), "rewritten", reason)


@dataclass(frozen=True)
class OnSubscription:
    """Marks a notification with the id of its subscription, from `fill` if it has none."""

    id_key: str
    is_required: bool = True

    def __call__(self, data: Json, key: str, at: Steps, journal: Journal) -> None:
        place = (*at, "params", META_KEY, self.id_key)
        if self.id_key in data.get("params", {}).get(META_KEY, {}):
            return
        if self.id_key in journal.fill:
            meta = data.setdefault("params", {}).setdefault(META_KEY, {})
            meta[self.id_key] = json_of(journal.fill[self.id_key])
            journal.note(place, "filled", "fill= gave it")
            journal.doubt(place)
        elif self.is_required:
            reason = f"in {journal.target}, {data[key]} travels only on a subscription"
            journal.refuse(place, f"{reason}; set its id, or give it in fill=")


@dataclass(frozen=True)
class ErrorCodes:
    """Keeps an error from having a code that the release forbids or defines otherwise."""

    retired: Mapping[int, int]
    """Each code that may no longer be sent, with the one that replaces it."""
    reserved: range
    named: Sequence[int] = ()
    """The reserved codes that the release defines with no type."""
    types: Mapping[int, str] = field(default_factory=dict[int, str])
    """The release's own class for each code that has one, with the path to its module."""

    def __call__(self, data: Json, key: str, at: Steps, journal: Journal) -> None:
        code, target = data[key], journal.target
        if code in self.retired:
            data[key] = self.retired[code]
            journal.note(
                (*at, key), "rewritten", f"{target} has retired the code {code}"
            )
        elif code in self.reserved and code not in self.named and not self._fits(data):
            reason = f"{target} reserves the code {code}, and defines no such error"
            data[key] = INTERNAL_ERROR
            journal.note((*at, key), "rewritten", reason, lossy=True)
            if "data" in data:
                del data["data"]
                journal.note((*at, "data"), "dropped", reason, lossy=True)

    def _fits(self, error: Json) -> bool:
        if error["code"] not in self.types:
            return False
        module, _, name = self.types[error["code"]].rpartition(".")
        try:
            validator(getattr(import_module(PACKAGE + module), name))(error)
        except ValidationError:
            return False
        return True
