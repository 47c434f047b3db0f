"""Remembers the tools that a server lists, and holds their results to their output schemas."""

from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic_core import from_json, to_json

from codegen.model.schema import Object, Schema
from codegen.protocol import requirements
from codegen.traffic.findings import Remark, Remarks, show, under, violation
from codegen.traffic.members import JsonObject, object_at, text_at

if TYPE_CHECKING:
    from codegen.traffic.checks.json_schemas import PeerSchema

_MOST_TOOLS = 10_000


@lru_cache(maxsize=1024)
def _peer_schema(text: bytes) -> "PeerSchema":
    # `jsonschema` is slow to import, and a log that lists no tools does not need it.
    from codegen.traffic.checks.json_schemas import PeerSchema

    return PeerSchema(from_json(text))


class Tools:
    """The output schemas that one server has listed."""

    def __init__(self) -> None:
        self._output_schemas: dict[str, bytes] = {}

    def forget(self) -> None:
        """Forget all tools, since the list is out of date."""
        self._output_schemas.clear()

    def listed(self, result: JsonObject, revision: Schema) -> Remarks:
        """Take a page of the list, and remark on the schemas that cannot be used."""
        tools = result.get("tools")
        declared = revision.object(requirements.TOOL) or Object()
        has_output_schemas = declared.get(requirements.OUTPUT_SCHEMA) is not None
        found: list[Remark] = []
        for index, tool in enumerate(tools if isinstance(tools, list) else ()):
            if isinstance(tool, dict):
                if flaws := self._take(tool, has_output_schemas=has_output_schemas):
                    found += under("tools", under(index, flaws))
        return found

    def _take(self, tool: JsonObject, *, has_output_schemas: bool) -> list[Remark]:
        name = text_at(tool, "name") or ""
        self._output_schemas.pop(name, None)
        schemas = {requirements.INPUT_SCHEMA: to_json(object_at(tool, requirements.INPUT_SCHEMA))}
        output_schema = tool.get(requirements.OUTPUT_SCHEMA)
        if has_output_schemas and isinstance(output_schema, dict):
            if len(self._output_schemas) >= _MOST_TOOLS:
                self.forget()
            schemas[requirements.OUTPUT_SCHEMA] = self._output_schemas[name] = to_json(
                output_schema
            )
        found = []
        for key, text in schemas.items():
            if flaw := _peer_schema(text).flaw:
                found += under(key, [flaw])
        return found

    def check_result(self, name: str, result: JsonObject) -> Remarks:
        """Judge the structured content of a tool's result. A failed call needs none."""
        schema = self._output_schemas.get(name)
        if schema is None or result.get(requirements.IS_ERROR) is True:
            return ()
        key = requirements.STRUCTURED_CONTENT
        if key not in result:
            return [violation(f"the tool {show(name)} has an outputSchema, so it needs {key}", key)]
        return under(key, _peer_schema(schema).check(result[key]))
