"""The settings that shape the unified classes to an SDK."""

import importlib
import inspect
import json
import os
import sys
import warnings
from pathlib import Path

import jsonschema
import pydantic
import pytest

from tests import support

HEAD = """\
[tool.mcp-typegen]
sources = ["2025-11-25", "2026-07-28"]
out = "styled_sdk/wire"
unified = true
docs = "none"
"""
CONFIGURATION = f"""{HEAD}\
no-warn-in = ["styled_sdk"]
base-class = "..mixins.Base"

[tool.mcp-typegen.models]
names = {{ CompleteResultCompletion = "Completion", JSONRPCResultResponse = "Reply", Result = "EmptyResult" }}
mixins = {{ "*" = "..mixins:Briefly", SamplingMessage = "..mixins.Listed", CreateMessageResult = "..mixins.Listed" }}
as-dict = ["*._meta", "Tool.inputSchema", "Tool.outputSchema", "*.requestedSchema"]

[tool.mcp-typegen.models.defaults]
"CallToolResult.isError" = false
"CacheableResult.ttlMs" = 0
"ListToolsResult.ttlMs" = 5
"*.resultType" = "complete"
"""
MIXINS = """\
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Base(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class Briefly:
    def __str__(self) -> str:
        return type(self).__name__


class Listed:
    if TYPE_CHECKING:
        content: Any

    @property
    def content_as_list(self) -> list[object]:
        return self.content if isinstance(self.content, list) else [self.content]
"""
SERVER = """\
from .wire import unified as mcp


def root() -> mcp.Root:
    return mcp.Root(uri="file:///tea")
"""
HANDLER = """\
from typing import Any

from typing_extensions import assert_type

from styled_sdk.wire import unified as mcp

tool = mcp.Tool(name="n", input_schema={"type": "object"}, meta={"a": 1})
assert_type(tool.input_schema, dict[str, Any])
result = mcp.CallToolResult(content=[], meta={"a": 1})
assert_type(result.is_error, bool)
assert_type(result.meta, dict[str, Any] | None)
assert_type(mcp.CompleteResultCompletion(values=[]), mcp.Completion)
message = mcp.SamplingMessage(role="user", content=[])
assert_type(message.content_as_list, list[object])
for block in message.content_as_list:
    if isinstance(block, mcp.ContentBlock):
        print(block.annotations)
mcp.Tool(name="n", input_schema=[])  # wrong: no dict
mcp.CallToolResult(content=[], is_error="no")  # wrong: no boolean
"""


def generate(folder, configuration):
    file = support.write(folder / "pyproject.toml", configuration)
    return support.python("-m", "codegen", "generate", "--config", file, cwd=support.ROOT)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("styled")
    for name, text in {"__init__": "", "mixins": MIXINS, "server": SERVER}.items():
        support.write(made / "styled_sdk" / f"{name}.py", text)
    done = generate(made, CONFIGURATION)
    assert done.code == 0, done.err
    return made


@pytest.fixture(scope="module")
def mcp(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("styled_sdk.wire.unified")


def sent(mcp, result, revision, **options):
    return mcp.build_response(1, result, revision=revision, **options).model_dump()["result"]


def test_a_new_name_shows_everywhere_and_the_generated_one_stays(mcp):
    assert mcp.CompleteResultCompletion is mcp.Completion
    assert repr(mcp.Completion(values=[])) == "Completion(values=[])"
    assert (
        inspect.signature(mcp.CompleteResult).parameters["completion"].annotation is mcp.Completion
    )
    with pytest.raises(pydantic.ValidationError, match=r"error for Completion\n"):
        mcp.Completion(values=[1])
    result = mcp.CompleteResult(completion=mcp.Completion(values=["a"]))
    assert sent(mcp, result, "2025-11-25") == {"completion": {"values": ["a"]}}
    line = '{"jsonrpc": "2.0", "id": 1, "result": {}}'
    assert isinstance(mcp.parse_message(line, revision="2025-11-25"), mcp.Reply)


def test_a_class_can_take_the_name_of_its_alias(mcp):
    assert (mcp.Result, mcp.Result.__name__) == (mcp.EmptyResult, "EmptyResult")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_mixin_belongs_to_its_class_and_the_subclasses(mcp):
    text = mcp.TextContent(text="a")
    assert mcp.CreateMessageResult(role="user", content=text, model="m").content_as_list == [text]
    assert not hasattr(mcp.PromptMessage, "content_as_list")


def test_a_mixin_for_every_class_wins_over_the_generated_methods(mcp):
    assert [str(each) for each in (mcp.Icon(src="s"), mcp.Annotations())] == [
        "Icon",
        "Annotations",
    ]


def test_a_class_that_dumps_python_names_is_still_parsed_by_wire_names(mcp):
    class Pythonic(mcp.CallToolResult):
        def model_dump(self, *, by_alias=False, **options):
            return super().model_dump(by_alias=by_alias, **options)

    parsed = mcp.parse_result(
        "tools/call", Pythonic(content=[], is_error=True), revision="2025-11-25"
    )
    assert parsed.is_error is True


def test_a_dict_field_holds_plain_json_in_the_given_order(mcp):
    schema = {"properties": {"tea": {"minLength": 1, "type": "string"}}, "type": "object"}
    tool = mcp.Tool(name="n", input_schema=schema)
    form = mcp.ElicitRequestFormParams(message="?", requested_schema=schema)
    assert json.dumps(tool.input_schema) == json.dumps(form.requested_schema) == json.dumps(schema)
    assert mcp.Tool.model_validate_json(tool.model_dump_json()) == tool
    tool.input_schema = mcp.ToolInputSchema()
    assert tool.input_schema == {"type": "object"}
    key = "io.modelcontextprotocol/clientInfo"
    given = {key: mcp.Implementation(name="n", version="1"), "progressToken": None, "a": None}
    assert mcp.RequestParams(meta=given).meta == {key: {"name": "n", "version": "1"}, "a": None}
    assert "RequestMetaObject" in mcp.RequestParams.model_json_schema()["$defs"]


def test_a_dict_field_is_still_checked(mcp):
    with pytest.raises(pydantic.ValidationError, match=r"requestedSchema\.type"):
        mcp.ElicitRequestFormParams(message="?", requested_schema={"type": "array"})
    with pytest.raises(ValueError, match="write 'progressToken'"):
        mcp.RequestParams(meta={"progress_token": 1})
    with pytest.raises(ValueError, match="write 'progressToken'"):
        mcp.ListToolsRequest(params={"meta": {"progress_token": 1}})
    with pytest.raises(ValueError, match="write 'progressToken'"):
        mcp.RequestParams().meta = {"progress_token": 1}
    with pytest.raises(pydantic.ValidationError, match="progressToken"):
        mcp.RequestParams().meta = {"progressToken": []}
    with pytest.warns(DeprecationWarning, match="logLevel"):
        params = mcp.RequestParams(meta={"io.modelcontextprotocol/logLevel": "info"})
    (record,) = importlib.import_module("styled_sdk.wire").deprecations_in(params)
    assert record.feature.endswith("logLevel")


def test_a_dict_field_is_still_converted(mcp):
    schema = {"type": "object", "properties": {"any": True}}
    tool = mcp.Tool(name="n", input_schema=schema, output_schema={"type": "array"})
    info = {"io.modelcontextprotocol/serverInfo": {"name": "n", "version": "1"}}
    result = sent(mcp, mcp.ListToolsResult(tools=[tool], meta=info | {"a": 1}), "2025-11-25")
    assert result["_meta"] == {"a": 1}
    assert result["tools"][0]["inputSchema"]["properties"] == {"any": {}}
    assert result["tools"][0]["outputSchema"]["properties"] == {"result": {"type": "array"}}
    assert tool.input_schema == schema
    line = mcp.build_message("tools/list", id=1, revision="2026-07-28").model_dump_json()
    assert mcp.parse_message(line, revision="2026-07-28").params.meta == support.META


def test_a_default_is_read_and_never_sent(mcp):
    result = mcp.parse_result("tools/call", {"content": [], "isError": None}, revision="2025-11-25")
    assert (result.is_error, result.has_field("is_error")) == (False, False)
    assert result.model_dump() == sent(mcp, result, "2025-11-25") == {"content": []}
    assert result == mcp.CallToolResult(content=[], is_error=False)
    result.is_error = True
    assert result.is_error is True
    assert result != mcp.CallToolResult(content=[])
    result.is_error = None
    assert result.is_error is False


def test_the_nearest_default_applies_and_fill_wins_over_it(mcp):
    tools = mcp.ListToolsResult(tools=[])
    assert (tools.ttl_ms, mcp.ListPromptsResult(prompts=[]).ttl_ms) == (5, 0)
    assert sent(mcp, tools, "2026-07-28", fill={"ttlMs": 9})["ttlMs"] == 9

    class Mine(mcp.ListToolsResult):
        ttl_ms: int | None = None

    assert Mine(tools=[]).ttl_ms is None


def test_only_the_listed_packages_are_spared_warnings(mcp):
    with warnings.catch_warnings(action="error"):
        importlib.import_module("styled_sdk.server").root()
    with pytest.warns(DeprecationWarning, match="Root is deprecated"):
        mcp.Root(uri="file:///tea")


def test_the_base_class_names_the_fields_that_a_subclass_adds(mcp):
    class Job(mcp.ToolInputSchema):
        job_id: str
        other_id: str = pydantic.Field("b", alias="other")
        schema_: str | None = None

    wire = {"$schema": "s", "type": "object", "jobId": "a", "other": "b"}
    assert Job(job_id="a", schema_="s").model_dump() == wire
    assert Job.model_validate(wire).job_id == "a"


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_type_checkers_see_the_style(folder, checker):
    support.write(folder / "handler.py", HANDLER)
    options = ["--strict"] if checker == "mypy" else ["--pythonpath", sys.executable]
    files = ["handler.py", os.path.join("styled_sdk", "wire", "unified", "_models.py")]
    done = support.python("-m", checker, *options, *files, cwd=folder)
    errors = [line.strip().split(":") for line in done.out.splitlines() if " error: " in line]
    wrong = [at for at, line in enumerate(HANDLER.splitlines(), 1) if "# wrong" in line]
    found = {(Path(file).name, int(line)) for file, line, *_ in errors}
    assert found == {("handler.py", at) for at in wrong}, done.out


@pytest.mark.parametrize(
    "lines",
    [
        {
            'names.Tool = "Prompt"': "Tool cannot be named 'Prompt'",
            'names.Icon = "convert"': "Icon cannot be named 'convert'",
            'names.Root = "content"': "Root cannot be named 'content'",
        },
        {
            'names.Tol = "Gadget"': "'Tol' matches no type; did you mean 'Tool'?",
            'mixins.Role = "a.B"': "'Role' matches no class",
            "as-dict = [": None,
            '"Tool.input_schema",': "matches no field; did you mean 'Tool.inputSchema'?",
            '"*.name"]': "'*.name' cannot be a dict",
            'defaults."Tool.name" = "a"': "is never absent",
            'defaults."Tool.title" = 1': "'Tool.title' cannot hold 1",
            'defaults."CallToolResult.isError" = true': "can only default to false",
            'defaults."*.destructiveHint" = false': "can only default to true",
            'defaults."ListToolsResult.resultType" = "task"': 'only default to "complete"',
        },
        {
            'send-unknown-keys = "no"': "must be true or false",
            'names.Tool = "a b"': "cannot be the public name",
            'mixins.Icon = "os; import x"': "must look like 'package.module.Name'",
            'as-dict = ["_meta"]': "must look like 'Class.key'",
            'defaults."Tool.icons" = []': "must be a string, a number or a boolean",
        },
    ],
    ids=["collisions", "misses", "forms"],
)
def test_each_bad_setting_is_an_error_at_its_line(tmp_path, lines):
    head = f"{HEAD}[tool.mcp-typegen.models]\n"
    done = generate(tmp_path, head + "\n".join(lines))
    errors = {int(line.split(":")[1]): line for line in done.err.splitlines() if " error: " in line}
    wanted = {at: text for at, text in enumerate(lines.values(), head.count("\n") + 1) if text}
    assert (done.code, errors.keys()) == (2, wanted.keys()), done.err
    assert all(text in errors[at] for at, text in wanted.items()), done.err


OVERRIDES = """
[[tool.mcp-typegen.overrides]]
path = "RequestParams._meta"
type = "{ [key: string]: unknown }"

[[tool.mcp-typegen.overrides]]
path = "Tool.outputSchema"
type = "{ [key: string]: unknown }"

[[tool.mcp-typegen.overrides]]
path = "CacheableResult.ttlMs"
type = "integer | undefined"

[[tool.mcp-typegen.overrides]]
path = "Resource.uri"
type = "string | undefined"
"""


@pytest.fixture(scope="module")
def overridden(tmp_path_factory):
    made = tmp_path_factory.mktemp("overridden")
    done = generate(made, HEAD.replace("styled_sdk/wire", "overridden_wire") + OVERRIDES)
    assert done.code == 0, done.err
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(made)
        yield importlib.import_module("overridden_wire.unified")


def test_a_request_names_its_version_though_its_meta_is_overridden(overridden):
    line = overridden.encode_message("tools/list", id=1, revision="2026-07-28")
    assert json.loads(line)["params"] == {"_meta": support.META}
    params = overridden.CallToolRequestParams(name="n", meta=support.META | {"a": 1})
    request = overridden.build_message("tools/call", params, id=1, revision="2025-11-25")
    assert request.model_dump()["params"]["_meta"] == {"a": 1}


def test_an_overridden_output_schema_is_wrapped_whenever_the_value_is(overridden):
    tool = overridden.Tool(
        name="n", input_schema={"type": "object"}, output_schema={"type": "array"}
    )
    tools = overridden.ListToolsResult(tools=[tool])
    result = overridden.CallToolResult(content=[], structured_content=[1])
    for revision, value in {"2025-11-25": {"result": [1]}, "2026-07-28": [1]}.items():
        assert sent(overridden, result, revision)["structuredContent"] == value
        jsonschema.validate(value, sent(overridden, tools, revision)["tools"][0]["outputSchema"])


def test_a_key_that_an_override_makes_optional_is_still_filled_if_it_can_be(overridden):
    lacking = {"resultType": "complete", "cacheScope": "private", "resources": [{"name": "n"}]}
    result = overridden.parse_result("resources/list", lacking, revision="2026-07-28")
    assert result.ttl_ms is None
    for given in (result, lacking):
        line = overridden.encode_response(1, given, revision="2026-07-28", method="resources/list")
        assert json.loads(line)["result"] == lacking | {"ttlMs": 0}
