"""Remembers the tools that a server lists, and holds their results to their output schemas."""

import hashlib
from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic_core import from_json, to_json

from codegen.model.schema import Schema
from codegen.protocol import requirements
from codegen.traffic.findings import Remark, Remarks, note, show, under, violation
from codegen.traffic.members import JsonObject, object_at, text_at

if TYPE_CHECKING:
    # `jsonschema` is slow to import, so it waits until a log lists a tool.
    from codegen.traffic.checks.json_schemas import PeerSchema

_MOST_SCHEMAS = 10_000


@lru_cache(maxsize=256)
def _compiled(text: bytes) -> "PeerSchema":
    from codegen.traffic.checks.json_schemas import PeerSchema

    return PeerSchema(from_json(text))


class Flaws:
    """Finds the flaws of schemas. That is slow, and a log lists the same ones again and again."""

    def __init__(self) -> None:
        self._by_digest: dict[bytes, Remark | None] = {}

    def of(self, schema: JsonObject) -> Remark | None:
        """Say why a schema cannot be used."""
        digest = hashlib.sha256(to_json(schema)).digest()
        if digest not in self._by_digest:
            from codegen.traffic.checks.json_schemas import flaw

            if len(self._by_digest) >= _MOST_SCHEMAS:
                self._by_digest.clear()
            self._by_digest[digest] = flaw(schema)
        return self._by_digest[digest]


class Tools:
    """The output schemas that one server has listed."""

    def __init__(self, flaws: Flaws) -> None:
        self.flaws = flaws
        self._output_schemas: dict[str, bytes | None] = {}
        """By the tool's name, as JSON. None stands for a schema that cannot be used."""
        self._listed_since_change: set[str] = set()

    def forget(self) -> None:
        """Forget all tools, since they may be another server's."""
        self._output_schemas.clear()
        self._listed_since_change.clear()

    def changed(self) -> None:
        """Take the server's word that its list has changed. It does not say which tools."""
        self._listed_since_change.clear()

    def listed(self, result: JsonObject, revision: Schema) -> Remarks:
        """Take a page of the list, and remark on the schemas that cannot be used."""
        tools = result.get("tools")
        declared = revision.members(requirements.TOOL)
        has_output_schemas = declared.get(requirements.OUTPUT_SCHEMA) is not None
        found: list[Remark] = []
        for index, tool in enumerate(tools if isinstance(tools, list) else ()):
            remarks: list[Remark] = []
            if flaw := self.flaws.of(object_at(tool, requirements.INPUT_SCHEMA)):
                remarks += under(requirements.INPUT_SCHEMA, [flaw])
            if has_output_schemas and isinstance(tool, dict) and (flaw := self._remember(tool)):
                remarks += under(requirements.OUTPUT_SCHEMA, [flaw])
            if remarks:
                found += under("tools", under(index, remarks))
        return found

    def _remember(self, tool: JsonObject) -> Remark | None:
        """Keep a tool's output schema, and return its flaw."""
        name, schema = text_at(tool, "name") or "", tool.get(requirements.OUTPUT_SCHEMA)
        self._output_schemas.pop(name, None)
        self._listed_since_change.discard(name)
        if not isinstance(schema, dict):
            return None
        if len(self._output_schemas) >= _MOST_SCHEMAS:
            self.forget()
        flaw = self.flaws.of(schema)
        self._output_schemas[name] = None if flaw else to_json(schema)
        self._listed_since_change.add(name)
        return flaw

    def check_result(self, name: str, result: JsonObject) -> Remarks:
        """Judge the structured content of a tool's result. A failed call needs none."""
        if name not in self._output_schemas or result.get(requirements.IS_ERROR) is True:
            return ()
        remarks = self._check_content(name, result)
        if name in self._listed_since_change:
            return remarks
        doubt = "; the list of tools has changed since, so the schema may be out of date"
        return [note(each.reason, *each.steps, detail=each.detail + doubt) for each in remarks]

    def _check_content(self, name: str, result: JsonObject) -> Remarks:
        key, schema = requirements.STRUCTURED_CONTENT, self._output_schemas[name]
        if key not in result:
            return [violation(f"the tool {show(name)} has an outputSchema, so it needs {key}", key)]
        return under(key, _compiled(schema).check(result[key], name)) if schema else ()
