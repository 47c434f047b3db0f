"""Remembers the tools that a server lists, and holds their results to their output schemas."""

from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic_core import from_json, to_json

from codegen.model.schema import Schema
from codegen.protocol import prose_rules, requirements
from codegen.traffic.checks import headers
from codegen.traffic.findings import Remark, Remarks, Rule, show, under
from codegen.traffic.members import JsonObject, object_at, text_at
from codegen.traffic.recent import Recent

if TYPE_CHECKING:
    # `jsonschema_rs` is large, so it waits until a log lists a tool.
    from codegen.traffic.checks.json_schemas import PeerSchema

_CONTENT = requirements.STRUCTURED_CONTENT


@lru_cache(maxsize=256)
def _compiled(text: bytes) -> "PeerSchema":
    from codegen.traffic.checks.json_schemas import PeerSchema

    return PeerSchema(from_json(text))


class Flaws:
    """Finds the flaws of schemas. That is slow, and a log lists the same ones again and again."""

    def __init__(self) -> None:
        self._by_hash = Recent[int, Remark | None]()

    def of(self, text: bytes) -> Remark | None:
        """Say why a schema cannot be used."""
        key = hash(text)
        if key not in self._by_hash:
            self._by_hash.remember(key, _compiled(text).flaw)
        return self._by_hash[key]


class Tools:
    """The output schemas that one server has listed."""

    def __init__(self, flaws: Flaws) -> None:
        self.flaws = flaws
        self._output_schemas = Recent[str, bytes | None]()
        """By the tool's name, as JSON. None stands for a tool that has none."""
        self._out_of_date: set[str] = set()

    def forget(self) -> None:
        """Forget all tools, since they may be another server's."""
        self._output_schemas = Recent()

    def changed(self) -> None:
        """Take the server's word that its list has changed. It does not say which tools."""
        self._out_of_date = set(self._output_schemas)

    def listed(self, result: JsonObject, revision: Schema) -> Remarks:
        """Take a page of the list, and remark on the schemas that clients cannot use."""
        tools = result.get("tools")
        has_output_schemas = revision.members(requirements.TOOL).get(requirements.OUTPUT_SCHEMA)
        has_headers = prose_rules.HEADER_KEYWORD.applies_to(revision)
        found: list[Remark] = []
        for index, tool in enumerate(tools if isinstance(tools, list) else ()):
            schema = object_at(tool, requirements.INPUT_SCHEMA)
            text = to_json(schema)
            about_input = [flaw] if (flaw := self.flaws.of(text)) else []
            if has_headers and requirements.HEADER_KEYWORD.encode() in text:
                about_input += headers.check(schema)
            remarks = under(requirements.INPUT_SCHEMA, about_input)
            if has_output_schemas and isinstance(tool, dict):
                remarks += under(requirements.OUTPUT_SCHEMA, self._remember(tool))
            if remarks:
                found += under("tools", under(index, remarks))
        return found

    def _remember(self, tool: JsonObject) -> Remarks:
        """Keep a tool's output schema, and remark on it."""
        name, schema = text_at(tool, "name") or "", tool.get(requirements.OUTPUT_SCHEMA)
        text = to_json(schema) if isinstance(schema, dict) else None
        self._output_schemas.remember(name, text)
        self._out_of_date.discard(name)
        if text is None or not isinstance(schema, dict):
            return ()
        if flaw := self.flaws.of(text):
            return [flaw]
        dialect = text_at(schema, "$schema")
        if dialect and requirements.DEFAULT_DIALECT not in dialect:
            reason = f"some clients refuse any dialect but {requirements.DEFAULT_DIALECT}"
            return [Rule.TOOL_SCHEMA.note(reason, "$schema", detail=f": {show(dialect)}")]
        return ()

    def check_result(self, name: str, result: JsonObject) -> Remarks:
        """Judge the structured content of a tool's result. A failed call needs none."""
        has_failed = result.get(requirements.IS_ERROR) is True
        if name not in self._output_schemas:
            return self._output_schemas.doubt(Rule.TOOL_OUTPUT, "tools")
        schema = self._output_schemas[name]
        if schema is None or (has_failed and _CONTENT not in result):
            return ()
        if _CONTENT in result:
            remarks = under(_CONTENT, _compiled(schema).check(result[_CONTENT], name))
        else:
            reason = f"the tool {show(name)} has an outputSchema, so it needs {_CONTENT}"
            remarks = [Rule.TOOL_OUTPUT.violation(reason, _CONTENT)]
        if has_failed:
            doubt = "; some clients refuse that even if the call has failed"
        elif name in self._out_of_date:
            doubt = "; the list of tools has changed since, so the schema may be out of date"
        else:
            return remarks
        return [each._replace(severity="note", detail=each.detail + doubt) for each in remarks]
