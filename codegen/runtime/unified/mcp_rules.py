"""MCP's defaults and rewrites: all that conversion knows of it beyond the schemas."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

from pydantic_core import to_json

from ..base import Model, wire_names
from ..errors import Steps
from .outcome import Journal
from .rules import ConversionRules, Json, Rewrite
from .tables import Shape, Slot
from .wrapping import WRAPPER_KEY, wrap_schema

_VERSION = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
_RESULT_TYPE = "resultType"
_COMPLETE = "complete"
_STRUCTURED = "structuredContent"
_LEGACY_ENUM = "LegacyTitledEnumSchema"
_TOOL_SCHEMAS = ("ToolInputSchema", "ToolOutputSchema")


def _set_version(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    if data.get(_VERSION, journal.target) != journal.target:
        data[_VERSION] = journal.target
        reason = "a request names the revision that it is written in"
        journal.note((*at, _VERSION), "rewritten", reason, lossy=False)


def _demand_complete(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    """Refuse a result that would pass for a complete one once its type is dropped."""
    kind = data.get(_RESULT_TYPE)
    if kind is not None and kind != _COMPLETE:
        reason = f"{journal.target} has no result of type {kind!r}"
        journal.refuse((*at, _RESULT_TYPE), reason)


def _demand_no_tools(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    """Refuse to sample without the tools that were offered: it is another question then."""
    if data.get("tools"):
        journal.refuse((*at, "tools"), f"{journal.target} has no tool use in sampling")


def _wrap_structured(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    if _STRUCTURED in data and not shape.keys[_STRUCTURED].takes(data[_STRUCTURED]):
        data[_STRUCTURED] = {WRAPPER_KEY: data[_STRUCTURED]}
        reason = f"{journal.target} takes only an object, so this is wrapped in one"
        journal.note((*at, _STRUCTURED), "rewritten", reason, lossy=False)


def _structured_as_text(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    if _STRUCTURED in data and data.get("content") == []:
        text = to_json(data.pop(_STRUCTURED)).decode()
        data["content"] = [{"type": "text", "text": text}]
        reason = f"{journal.target} has no {_STRUCTURED}, so its JSON is sent as text"
        journal.note((*at, _STRUCTURED), "dropped", reason, lossy=False)
        journal.note((*at, "content"), "rewritten", reason, lossy=False)


def _wrap_output_schema(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    if data.get("type") != "object":
        wrapped = wrap_schema(data)
        data.clear()
        data.update(wrapped)
        reason = f"{journal.target} takes only an object's schema, so this is wrapped"
        journal.note(at, "rewritten", reason, lossy=False)


def _spell_out_booleans(data: Json, shape: Shape, at: Steps, journal: Journal) -> None:
    properties: Json | None = data.get("properties")
    if type(properties) is not dict:
        return
    for name, schema in properties.items():
        if type(schema) is bool:
            properties[name] = {} if schema else {"not": {}}
            reason = f"{journal.target} takes only an object as a property's schema"
            journal.note((*at, "properties", name), "rewritten", reason, lossy=False)


def _refuses_booleans(schema: Shape) -> bool:
    properties = schema.keys.get("properties")
    each = properties.values if properties else None
    return isinstance(each, Slot) and not each.takes(True)


class McpRules(ConversionRules):
    """The rules of the Model Context Protocol."""

    DEFAULTS: ClassVar[Mapping[str, object]] = {
        "_meta": {},
        _VERSION: None,
        _CAPABILITIES: {},
        _RESULT_TYPE: _COMPLETE,
        "ttlMs": 0,
        "cacheScope": "private",
    }
    FIXED: ClassVar[frozenset[str]] = frozenset([_VERSION])
    # Older releases say who the two sides are in the handshake.
    BOOKKEEPING: ClassVar[frozenset[str]] = frozenset(
        [
            _VERSION,
            _CAPABILITIES,
            "io.modelcontextprotocol/clientInfo",
            "io.modelcontextprotocol/serverInfo",
            "io.modelcontextprotocol/subscriptionId",
            _RESULT_TYPE,
            "ttlMs",
            "cacheScope",
        ]
    )
    EMPTY_IS_ABSENT: ClassVar[frozenset[str]] = frozenset(["_meta"])
    FREE_FORM: ClassVar[tuple[str, ...]] = _TOOL_SCHEMAS
    VERSION_KEY: ClassVar[str | None] = _VERSION

    def _is(self, model: type, *names: str) -> bool:
        classes = (getattr(self.models, name, None) for name in names)
        return any(
            isinstance(each, type) and issubclass(model, each) for each in classes
        )

    def default(self, model: type, key: str, target: str) -> object:
        if key == _VERSION:
            return target
        if key == _RESULT_TYPE and model in self._asks_for_input:
            return "input_required"
        return self.DEFAULTS[key]

    @cached_property
    def _asks_for_input(self) -> list[type]:
        classes = (
            each for each in vars(self.models).values() if isinstance(each, type)
        )
        return [each for each in classes if self._is(each, "InputRequiredResult")]

    def rewrites(self, model: type, shape: Shape) -> list[Rewrite]:
        found: list[Rewrite] = []
        if _VERSION in shape.keys:
            found.append(_set_version)
        if _RESULT_TYPE in shape.drops:
            found.append(_demand_complete)
        if _STRUCTURED in shape.drops:
            found.append(_structured_as_text)
        if _STRUCTURED in shape.keys and not shape.keys[_STRUCTURED].anything:
            found.append(_wrap_structured)
        if self._is(model, "ToolOutputSchema") and "type" in shape.constants:
            found.append(_wrap_output_schema)
        if self._is(model, *_TOOL_SCHEMAS) and _refuses_booleans(shape):
            found.append(_spell_out_booleans)
        if self._is(model, "CreateMessageRequestParams") and "tools" in shape.drops:
            found.append(_demand_no_tools)
        return found

    def replace(
        self, model: type[Model], data: Json, at: Steps, journal: Journal
    ) -> type[Model] | None:
        if self._is(model, "AudioContent"):
            text = f"[Audio ({data.get('mimeType')}) was left out]"
            return self._to_text(model, data, text, at, journal)
        if self._is(model, "ResourceLink"):
            text = f"[Resource link: {data.get('name')}] {data.get('uri')}"
            return self._to_text(model, data, text, at, journal)
        if self._is(model, "TitledSingleSelectEnumSchema"):
            return self._to_legacy_enum(data, at, journal)
        return None

    def unwraps(self, items: list[Any], slot: Slot) -> bool:
        return len(items) == 1 and self.models.TextContent.__name__ in slot.models

    def _to_text(
        self, model: type[Model], data: Json, text: str, at: Steps, journal: Journal
    ) -> type[Model]:
        """Replace a block's own keys by a text. Annotations and vendors' keys stay."""
        block: type[Model] = self.models.TextContent
        reason = f"{journal.target} has no {model.__name__}, so a text says what it was"
        journal.note(at, "rewritten", reason, lossy=True)
        kept = wire_names(block).values()
        for key in [key for key in wire_names(model).values() if key not in kept]:
            # An object may hold vendors' keys, so it does not go without a word.
            if isinstance(data.pop(key, None), (dict, list)):
                journal.note((*at, key), "dropped", reason, lossy=True)
        data.update(type="text", text=text)
        return block

    def _to_legacy_enum(
        self, data: Json, at: Steps, journal: Journal
    ) -> type[Model] | None:
        """Write a choice's titles as `enumNames`, which says the same in older words."""
        legacy: type[Model] | None = getattr(self.models, _LEGACY_ENUM, None)
        choices: list[Json] = data["oneOf"]
        if legacy is None or any(set(each) != {"const", "title"} for each in choices):
            return None
        del data["oneOf"]
        data["enum"] = [choice["const"] for choice in choices]
        data["enumNames"] = [choice["title"] for choice in choices]
        reason = f"{journal.target} has no oneOf, so the titles are sent as enumNames"
        journal.note(at, "rewritten", reason, lossy=False)
        return legacy
