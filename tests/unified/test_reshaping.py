"""A made-up release of MCP gives tool results another shape, and handlers notice nothing."""

import copy
import importlib
import json
import pickle
import sys
from dataclasses import replace

import pytest

from codegen.model import snapshot
from codegen.model.schema import Declaration, Field, Object
from codegen.model.types import UNKNOWN, Array, Literal, Map, Ref, String, Union
from tests import support
from tests.unified.writing import answered

NEW, SIXTH = "2026-07-28", "2027-12-01"
CONFIGURATION = f"""
[tool.mcp-typegen]
out = "reshaped_sdk/wire"
unified = true
docs = "links"
sources = {json.dumps([*support.RELEASES, "sixth"])}

[[tool.mcp-typegen.conversions]]
type = "CallToolResult"
was = ["content", "structuredContent"]
now = ["outputs"]
up = "..rules.result_up"
down = "..rules.result_down"

[[tool.mcp-typegen.conversions]]
same = ["Tool.outputSchema", "Tool.outputVariants"]
up = "..rules.schema_up"
down = "..rules.schema_down"
"""
RULES = """
CALLS = []


def result_up(old):
    CALLS.append("up")
    outputs = [{"kind": "block", "block": block} for block in old.get("content", [])]
    if "structuredContent" in old:
        outputs.append({"kind": "data", "value": old["structuredContent"]})
    return {"outputs": outputs}


def result_down(new):
    CALLS.append("down")
    old = {"content": [each["block"] for each in new["outputs"] if each["kind"] == "block"]}
    for each in new["outputs"]:
        if each["kind"] == "data":
            old.setdefault("structuredContent", each["value"])
    return old


def schema_up(schema):
    return [{"schema": schema}]


def schema_down(variants):
    return variants[0]["schema"]
"""
HANDLER = """
from reshaped_sdk.wire import unified as mcp


def shout(result: mcp.CallToolResult) -> mcp.CallToolResult:
    first = result.content[0]
    if isinstance(first, mcp.TextContent):
        result.content.append(mcp.TextContent(text=first.text.upper()))
    return result
"""
TEXT = {"type": "text", "text": "hi"}
LINK = {"type": "resource_link", "name": "menu", "uri": "tea://menu"}
COMPLETE = {"resultType": "complete"}


def block(content):
    return {"kind": "block", "block": content}


def data(value):
    return {"kind": "data", "value": value}


def sixth_release():
    schema = support.builtin(NEW)
    declarations = dict(schema.declarations)

    def declare(name, *fields):
        body = Object(tuple(Field(key, type_, True, name) for key, type_ in fields))
        declarations[name] = Declaration(name, body, name, True)

    def reshape(name, gone, key, type_, is_required):
        body = declarations[name].body
        kept = tuple(each for each in body.fields if each.name not in gone)
        fields = (*kept, Field(key, type_, is_required, name))
        declarations[name] = replace(declarations[name], body=replace(body, fields=fields))

    declare("BlockOutput", ("kind", Literal("block")), ("block", Ref("ContentBlock")))
    declare("DataOutput", ("kind", Literal("data")), ("value", UNKNOWN))
    declare("StreamOutput", ("kind", Literal("stream")), ("url", String()))
    declare("OutputVariant", ("schema", Map()))
    outputs = Array(Union((Ref("BlockOutput"), Ref("DataOutput"), Ref("StreamOutput"))))
    reshape("CallToolResult", ("content", "structuredContent"), "outputs", outputs, True)
    reshape("Tool", ("outputSchema",), "outputVariants", Array(Ref("OutputVariant")), False)
    del declarations["ToolOutputSchema"]
    return replace(schema, name=SIXTH, declarations=declarations)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("reshaping")
    files = {
        "pyproject.toml": CONFIGURATION,
        "sixth/snapshot.json": snapshot.dumps(sixth_release()),
    }
    files |= {"reshaped_sdk/__init__.py": "", "reshaped_sdk/rules.py": RULES}
    for name, text in (files | {"reshaped_sdk/handler.py": HANDLER}).items():
        support.write(made / name, text)
    command = "-m", "codegen", "generate", "--config", made / "pyproject.toml"
    done = support.python(*command, cwd=support.ROOT)
    assert (done.code, "question" in done.err) == (0, False), done.err
    return made


@pytest.fixture(scope="module")
def mcp(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("reshaped_sdk.wire.unified")


@pytest.fixture
def calls(mcp):
    found = importlib.import_module("reshaped_sdk.rules").CALLS
    found.clear()
    return found


def parsed(mcp, result, revision):
    return mcp.parse_result("tools/call", COMPLETE | result, revision=revision)


def with_losses(mcp, result, revision):
    changes = []
    line = mcp.encode_response(1, result, revision=revision, on_change=changes.append)
    return json.loads(line)["result"], [each.path for each in changes if each.lossy]


@pytest.mark.parametrize("to", [*support.RELEASES, SIXTH])
@pytest.mark.parametrize("source", [*support.RELEASES, SIXTH])
def test_a_handler_from_before_serves_peers_on_every_release(mcp, calls, source, to):
    shout = importlib.import_module("reshaped_sdk.handler").shout
    given = {"outputs": [block(TEXT)]} if source == SIXTH else {"content": [TEXT]}
    written, losses = with_losses(mcp, shout(parsed(mcp, given, source)), to)
    blocks = [each["block"] for each in written["outputs"]] if to == SIXTH else written["content"]
    assert (blocks, losses) == ([TEXT, {"type": "text", "text": "HI"}], [])
    assert bool(calls) is (SIXTH in (source, to))


def test_either_form_is_given_and_read_with_its_own_types(mcp):
    old = mcp.CallToolResult(content=[mcp.TextContent(text="hi")], structured_content=[1])
    new = mcp.CallToolResult(outputs=[block(TEXT), data([1])])
    assert [type(each) for each in old.outputs] == [mcp.BlockOutput, mcp.DataOutput]
    assert (new.content[0].text, new.structured_content) == ("hi", [1])
    assert (old == new, new == old, new.has_field("structured_content")) == (True, True, True)
    assert (set(old.model_dump()), set(new.model_dump())) == (
        {"content", "structuredContent"},
        {"outputs"},
    )
    assert "content" not in repr(new)


def test_what_down_returns_goes_through_the_rules_of_older_releases(mcp):
    result = parsed(mcp, {"outputs": [block(LINK), data([1])]}, SIXTH)
    texts = [each["text"] for each in answered(result, mcp, revision="2024-11-05")["content"]]
    assert texts == ["[Resource link: menu] tea://menu", "[1]"]
    assert answered(result, mcp, revision="2025-06-18")["structuredContent"] == {"result": [1]}


def test_what_the_older_form_cannot_say_is_reported(mcp):
    outputs = [block(TEXT), {"kind": "stream", "url": "u"}]
    result = parsed(mcp, {"outputs": outputs}, SIXTH)
    assert with_losses(mcp, result, NEW) == (COMPLETE | {"content": [TEXT]}, ["$.outputs"])
    with pytest.raises(mcp.ConversionError, match="strict"):
        mcp.encode_response(1, result, revision=NEW, strict=True)
    assert result.content and with_losses(mcp, result, SIXTH) == (
        COMPLETE | {"outputs": outputs},
        [],
    )
    result.content.clear()
    assert with_losses(mcp, result, SIXTH) == (COMPLETE | {"outputs": []}, ["$"])


@pytest.mark.parametrize(
    "change",
    [
        lambda result: result.content.__setitem__(
            0, result.content[0].model_copy(update={"text": "ho"})
        ),
        lambda result: setattr(result.content[0], "text", "ho"),
        lambda result: setattr(result, "content", [TEXT | {"text": "ho"}]),
        lambda result: result.model_copy(update={"content": [TEXT | {"text": "ho"}]}),
    ],
)
def test_each_way_to_change_the_other_form_is_sent(mcp, change):
    result = parsed(mcp, {"outputs": [block(TEXT), data(1)]}, SIXTH)
    result = change(result) or result
    expected = COMPLETE | {"outputs": [block(TEXT | {"text": "ho"}), data(1)]}
    for each in (copy.deepcopy(result), pickle.loads(pickle.dumps(result)), result):
        assert answered(each, mcp, revision=SIXTH) == expected
    assert result.outputs[0].block.text == "ho"


def test_a_change_shows_in_a_dump_and_not_in_the_original_of_a_copy(mcp):
    result = parsed(mcp, {"outputs": [block(TEXT)]}, SIXTH)
    assert result.model_copy(update={"content": []}).outputs == []
    assert len(result.outputs) == 1
    result.content.append(mcp.TextContent(text="ho"))
    assert len(result.model_dump()["content"]) == 2


def test_two_forms_that_differ_are_refused(mcp):
    result = parsed(mcp, {"outputs": [block(TEXT)]}, SIXTH)
    content, outputs = result.content, result.outputs
    content.clear()
    outputs.append(mcp.DataOutput(value=1))
    both = mcp.CallToolResult(content=[], outputs=[block(TEXT)])
    for each in (result, both):
        for revision in (NEW, SIXTH):
            with pytest.raises(mcp.ConversionError, match="two forms"):
                mcp.encode_response(1, each, revision=revision)
    agreeing = mcp.CallToolResult(content=[TEXT], outputs=[block(TEXT)])
    assert answered(agreeing, mcp, revision=NEW) == COMPLETE | {"content": [TEXT]}


def test_a_dict_may_be_in_either_form(mcp):
    assert answered({"content": [TEXT]}, mcp, revision=SIXTH)["outputs"] == [block(TEXT)]
    assert answered({"outputs": [block(TEXT)]}, mcp, revision="2024-11-05") == {"content": [TEXT]}
    with pytest.raises(mcp.ConversionError, match="requires 'content'"):
        answered(mcp.CallToolResult(), mcp, revision=NEW)


def test_a_tools_output_schema_becomes_its_variants(mcp):
    schema = {"type": "array"}
    listed = mcp.ListToolsResult(tools=[mcp.Tool(name="t", input_schema={}, output_schema=schema)])
    written = answered(listed, mcp, revision=SIXTH)
    assert written["tools"][0]["outputVariants"] == [{"schema": schema}]
    written["tools"][0]["outputVariants"].append({"schema": {}})
    listed = mcp.parse_result("tools/list", written, revision=SIXTH)
    assert listed.tools[0].output_schema == schema
    older, losses = with_losses(mcp, listed, "2025-06-18")
    assert older["tools"][0]["outputSchema"]["properties"] == {"result": schema}
    assert losses == ["$.tools[0].outputVariants"]


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_the_handler_still_type_checks(folder, checker):
    options = ["--strict"] if checker == "mypy" else ["--pythonpath", sys.executable]
    done = support.python("-m", checker, *options, "reshaped_sdk/handler.py", cwd=folder)
    assert done.code == 0, done.out
