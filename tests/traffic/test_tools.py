"""Results against the output schema that a server listed, which is a peer's input."""

import json
import socket
import uuid

import pytest

from tests import support
from tests.traffic.logs import (
    CACHED,
    COMPLETE,
    LEGACY,
    answer,
    ask,
    ask_modern,
    handshake,
    judge,
    modern_tool_call,
    notify,
    places,
    said,
    tool_call,
)

CUPS = {"type": "object", "properties": {"cups": {"type": "integer"}}, "required": ["cups"]}
DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def tools(schema):
    return [{"name": "brew", "inputSchema": {"type": "object"}, "outputSchema": schema}]


def listing(schema):
    return [ask("list", "tools/list"), answer("list", tools=tools(schema))]


def structured(schema, value):
    return judge(
        ask_modern("list", "tools/list"),
        answer("list", tools=tools(schema), **CACHED),
        *modern_tool_call(content=[], structuredContent=value, **COMPLETE),
    )


@pytest.mark.parametrize(
    ("result", "paths"),
    [
        ({"structuredContent": {"cups": 2}}, []),
        ({"isError": True}, []),
        ({}, [""]),
        ({"isError": False, "structuredContent": {}}, [""]),
        ({"structuredContent": None}, [""]),
        ({"structuredContent": {"cups": "2"}}, [".cups"]),
    ],
)
def test_structured_content(result, paths):
    found = judge(*listing(CUPS), *tool_call(**result), source=LEGACY)
    assert places(found) == [f"4 $.result.structuredContent{path}" for path in paths]


def test_a_misfit_names_the_tool_and_spells_the_value_as_json():
    (found,) = said(structured(CUPS, {"cups": None}))
    assert found == (
        'violation: this does not fit the outputSchema of "brew" (type): '
        'null is not of type "integer"'
    )


def test_only_a_complete_result_needs_it():
    start = ask_modern("list", "tools/list"), answer("list", tools=tools(CUPS), **CACHED)
    assert judge(*start, *modern_tool_call(resultType="input_required", requestState="s")) == []


def test_a_schema_holds_until_it_is_out_of_date():
    start = [*handshake(LEGACY), *listing(CUPS)]
    assert (
        places(judge(*start, *listing({"type": "object"}), *tool_call(structuredContent={}))) == []
    )
    assert places(judge(*start, *handshake(LEGACY), *tool_call())) == []
    next_page = ask(5, "tools/list", cursor="c"), answer(5, tools=[])
    assert places(judge(*start, *next_page, *tool_call())) == ["9 $.result.structuredContent"]


def test_a_misfit_is_only_a_note_once_the_list_has_changed():
    start = [*handshake(LEGACY), *listing(CUPS), notify("notifications/tools/list_changed")]
    assert judge(*start, *tool_call(structuredContent={"cups": 2})) == []
    found = judge(*start, *tool_call())
    assert (places(found), places(found, "note")) == ([], ["8 $.result.structuredContent"])
    assert places(judge(*start, *listing(CUPS), *tool_call())) == ["10 $.result.structuredContent"]


def test_a_revision_without_output_schemas_needs_none():
    assert places(judge(*handshake("2025-03-26"), *listing(CUPS), *tool_call())) == []


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "null"}, None, 0),
        ({"multipleOf": 0.01}, 20, 19.995),
        ({"$defs": {"n": {"type": "number"}}, "items": {"$ref": "#/$defs/n"}}, [1], ["1"]),
        ({"$schema": DRAFT_7, "items": [{"type": "number"}]}, [1, "x"], ["x"]),
        ({"$schema": "https://json-schema.org/draft-07/schema", "const": 1}, 1, True),
        ({"pattern": r"^(?<word>\w+)$"}, "tea", "tea\n"),
        ({"pattern": r"^\p{L}+$", "type": "string"}, "thé", 1),
        ({"pattern": r"^[\w-.]+[+-\d]$"}, "a-b.c-", "a,b1"),
        ({"pattern": r"^\<a\_b\>\\d\.$"}, r"<a_b>\d.", "a_b1."),
        ({"patternProperties": {r"^[\w-.]$": False}}, {"é": 1}, {"-": 1}),
        ({"$defs": {"Pot<é 1>": {"const": 1}}, "$ref": "#/$defs/Pot<é 1>"}, 1, 2),
        ({"$schema": DRAFT_7, "contentEncoding": "base64", "type": "string"}, "!", 1),
        ({"pattern": "^(a+)+$"}, "aa", "a" * 60 + "!"),
        ({"properties": {"$ref": {"const": {"$ref": "a.json"}}}}, {}, {"$ref": 1}),
    ],
)
def test_schemas_that_can_be_used(schema, good, bad):
    assert [each for each in structured(schema, good) if each.line == 4] == []
    assert [each.line for each in structured(schema, bad) if each.line > 2] == [4]
    assert len(places(structured(schema, bad))) == 1


@pytest.mark.parametrize(
    ("schema", "good", "refused"),
    [
        ({"format": "date-time"}, "2030-01-15T08:00:00.5+01:00", "2030-01-15T08:00:00"),
        ({"format": "date"}, "2030-01-15", "2030-01-15T08:00:00Z"),
        ({"format": "time"}, "08:00:00Z", "08:00"),
        ({"format": "email"}, "pot@example.com", ""),
        ({"format": "uri"}, "file:///pot", "/pot"),
        ({"format": "uuid"}, str(uuid.UUID(int=255)), "ff"),
        ({"multipleOf": 0.01}, 0.5, 19.99),
    ],
)
def test_what_only_some_peers_refuse_gets_a_note(schema, good, refused):
    optional = {"anyOf": [schema | {"type": ["string", "number"]}, {"type": "null"}]}
    assert structured(optional, good) == []
    (found,) = said(structured(optional, refused))
    (keyword,) = schema
    assert found.startswith(
        f'note: some peers refuse this by the outputSchema of "brew" ({keyword})'
    )


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "int"}, "not valid JSON Schema"),
        ({"properties": {"cups": {"required": True}}}, "not valid JSON Schema"),
        ({"$schema": "https://example.com/mine"}, "dialect of JSON Schema is unknown"),
        ({"properties": {"unused": {"$ref": "cups.json"}}}, "another document"),
        ({"$ref": "#/$defs/missing"}, "leads to nothing"),
        ({"$ref": "#/title", "title": "Cups"}, "not valid JSON Schema"),
        ({"patternProperties": {"(": {}}}, "not valid JSON Schema"),
    ],
)
def test_a_schema_that_cannot_be_used_leaves_its_results_unchecked(schema, cause):
    listed, called = said(structured(schema, {"cups": "2"}))
    assert listed.startswith("note: ") and cause in listed
    assert called.startswith('unchecked: the outputSchema of "brew" cannot be applied')


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef", "$schema"])
def test_no_other_document_is_read(here, keyword):
    file = support.write(here / "cups.json", json.dumps(CUPS))
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for address in (file.as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/cups.json"):
            found = structured({keyword: address}, {"cups": "2"})
            assert [each.remark.severity for each in found] == ["note", "unchecked"]
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_pattern_that_never_finishes_is_given_up():
    assert said(structured({"pattern": r"^(?=a)(a+)+\1$"}, "a" * 60 + "!")) == [
        'unchecked: the outputSchema of "brew" cannot be applied: a pattern takes too many steps'
    ]


def test_a_large_result_does_not_stop_the_checks_after_it():
    rows = [{"cups": number} for number in range(5000)]
    schema = {"type": "object", "properties": {"rows": {"items": CUPS, "uniqueItems": True}}}
    good = tool_call(1, structuredContent={"rows": rows})
    bad = tool_call(2, structuredContent={"rows": [*rows, {"cups": "2"}]})
    assert places(judge(*handshake(LEGACY), *listing(schema), *good, *bad)) == [
        "9 $.result.structuredContent.rows[5000].cups"
    ]


def test_choices_that_nest_deeply_still_get_their_verdict():
    def branch(tag):
        return {"type": "object", "properties": {"op": {"const": tag}, "of": {"$ref": "#"}}}

    def nested(depth, leaf):
        return {"op": "-", "of": nested(depth - 1, leaf)} if depth else leaf

    schema = {"anyOf": [branch("+"), branch("-"), {"type": "integer", "minimum": 0}]}
    assert structured(schema, nested(100, 1)) == []
    assert places(structured(schema, nested(2, -1))) == ["4 $.result.structuredContent.of.of"]
    (found,) = said(structured(schema, nested(100, -1)))
    assert found.startswith("violation: ") and found.endswith("too long to find out where")


def test_what_some_clients_refuse_of_a_failed_call_and_of_a_dialect():
    start = [*handshake(LEGACY), *listing(CUPS)]
    assert judge(*start, *tool_call(isError=True, structuredContent={"cups": 2})) == []
    found = judge(*start, *tool_call(isError=True, structuredContent={"why": "Cold"}))
    assert (places(found), places(found, "note")) == ([], ["7 $.result.structuredContent"])
    assert structured({"$schema": "https://json-schema.org/draft/2020-12/schema"}, 1) == []
    assert places(structured({"$schema": DRAFT_7}, 1), "note") == [
        "2 $.result.tools[0].outputSchema.$schema"
    ]


@pytest.mark.parametrize(
    "properties",
    [
        {"x-mcp-header": {"type": "number"}},
        {"a": {"type": "object", "default": {"x-mcp-header": ""}}},
    ],
)
def test_what_only_looks_like_a_wrong_header(properties):
    listed = [{"name": "brew", "inputSchema": {"type": "object", "properties": properties}}]
    assert judge(ask_modern(1, "tools/list"), answer(1, tools=listed, **CACHED)) == []


def test_an_older_revision_has_no_headers():
    schema = {"type": "object", "properties": {"a": {"x-mcp-header": ""}}}
    listed = [{"name": "brew", "inputSchema": schema}]
    assert judge(ask(1, "tools/list"), answer(1, tools=listed), source=LEGACY) == []


def test_an_invalid_input_schema_gets_a_note():
    listed = [
        {"name": "brew", "inputSchema": {"type": "object", "properties": {"a": {"type": "str"}}}}
    ]
    found = judge(ask(1, "tools/list"), answer(1, tools=listed), source=LEGACY)
    assert places(found, "note") == ["2 $.result.tools[0].inputSchema.properties.a.type"]
