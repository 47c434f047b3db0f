"""The unified parsers give each release's own verdicts, apart from three things.

`test_vendoring.py` also runs this file on the oldest Pydantic that the package supports.
"""

import importlib
import json
import random
import re
from functools import partial

import mcp_models
import pytest
from pydantic import ValidationError
from pydantic.alias_generators import to_snake

from tests import drawing, support
from tests.traffic.logs import CACHED, answer, ask, ask_modern
from tests.unified import drawn

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

FIRST, OLD, NEW = "2024-11-05", "2025-11-25", "2026-07-28"
CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
SERVER_INFO = "io.modelcontextprotocol/serverInfo"
AUDIO = {"type": "audio", "data": "AA==", "mimeType": "audio/wav"}
TOOL_USE = {"type": "tool_use", "id": "1", "name": "n", "input": {}}
CONFIGURATION = f"""\
[tool.mcp-typegen]
sources = {support.RELEASES}
out = "every_setting/wire"
unified = true
docs = "none"
base-class = "..mixins.Base"
warn-on-validation = false
no-warn-in = ["every_setting"]

[tool.mcp-typegen.models]
names = {{ CompleteResultCompletion = "Completion", AudioContent = "Sound" }}
as-dict = ["*._meta", "Tool.inputSchema", "*.requestedSchema", "*.annotations", "*.capabilities"]
defaults = {{ "*.isError" = false, "*.resultType" = "complete", "*.ttlMs" = 0 }}
send-unknown-keys = false

[tool.mcp-typegen.models.mixins]
CallToolResult = "..mixins.Wraps"
CallToolRequestParams = "..mixins.ChecksArguments"
Icon = "..mixins.ChecksSource"
LegacyTitledEnumSchema = "..mixins.ChecksTitle"
RequestMetaObject = "..mixins.ChecksToken"
Resource = "..mixins.ChecksTitle"
"""
MIXINS = """\
from pydantic import BaseModel, ConfigDict, TypeAdapter, field_validator, model_validator
from pydantic.alias_generators import to_camel


class Base(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, populate_by_name=True, extra="allow", serialize_by_alias=False
    )


class Wraps:
    @model_validator(mode="wrap")
    @classmethod
    def passes_on(cls, data, handler):
        return handler(data)


def refusing(*fields):
    def check(cls, value):
        if "poison" in str(value):
            raise ValueError("no poison")
        return value

    return field_validator(*fields, check_fields=False)(classmethod(check))


class ChecksArguments:
    check = refusing("arguments", "name")


class ChecksSource:
    check = refusing("src")


class ChecksTitle:
    check = refusing("title")


class ChecksToken:
    @field_validator("progress_token", check_fields=False)
    @classmethod
    def check(cls, token, info):
        assert (info.context or {}).get("tenant") is None
        return TypeAdapter(int).validate_python(token, strict=True) if token == "poison" else token
"""


@pytest.fixture(scope="module")
def styled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("every_setting")
    support.write(folder / "every_setting" / "__init__.py", "")
    support.write(folder / "every_setting" / "mixins.py", MIXINS)
    file = support.write(folder / "pyproject.toml", CONFIGURATION)
    done = support.python("-m", "codegen", "generate", "--config", file, cwd=support.ROOT)
    assert done.code == 0, done.err
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("every_setting.wire.unified")


@pytest.fixture(params=["no setting", "every setting"])
def mcp(request):
    if request.param == "every setting":
        return request.getfixturevalue("styled")
    return importlib.import_module("mcp_models.unified")


def with_python_names(rng, value):
    """Spell some keys as Python does, in place of their wire names or beside them."""
    if isinstance(value, list):
        return [with_python_names(rng, item) for item in value]
    if not isinstance(value, dict):
        return value
    made = {}
    for key, held in value.items():
        name = to_snake(key.rpartition("/")[2]).strip("_$")
        spellings = rng.choice([[key], [key], [name], [key, name]])
        made |= dict.fromkeys(spellings, with_python_names(rng, held))
    return made


def is_later_block(value, revision, is_sampling):
    names = {"audio": "AudioContent"}
    if is_sampling:
        names |= {"tool_use": "ToolUseContent", "tool_result": "ToolResultContent"}
    else:
        names |= {"resource_link": "ResourceLink"}
    name = names.get(str(value.get("type"))) if isinstance(value, dict) else None
    if name is None or hasattr(support.models(revision), name):
        return False
    try:
        getattr(support.models(NEW), name).model_validate(value)
    except ValidationError:
        return False
    return True


def mended(value, revision, is_sampling, path=()):
    """Replace the three things with what the release takes."""
    inner = partial(mended, revision=revision, is_sampling=is_sampling)
    if isinstance(value, list):
        return [inner(item, path=path) for item in value]
    if path[-1:] == ("content",) and is_later_block(value, revision, is_sampling):
        return {"type": "text", "text": ""}
    if path[-2:] in (("_meta", CLIENT_INFO), ("_meta", SERVER_INFO)):
        return {"name": "", "version": ""}
    if path[-3:-1] in (("inputSchema", "properties"), ("outputSchema", "properties")):
        return {} if isinstance(value, bool) else value
    if isinstance(value, dict):
        return {key: inner(held, path=(*path, key)) for key, held in value.items()}
    return value


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(held) for key, held in value.items() if held is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def outcome(module, method, value, **options):
    """Return the JSON of what a parser makes of a value, or the code and the text of its error."""
    parse = partial(module.parse_result, method) if method else module.parse_message
    try:
        return without_nulls(parse(json.dumps(value), **options).model_dump(by_alias=True))
    except ValueError as error:
        return error.code, error.message


@pytest.mark.parametrize("source", drawn.CORES, ids=str)
def test_the_parsers_accept_and_keep_what_each_releases_own_does(mcp, source):
    rng, verdicts = random.Random(str(source)), set()
    for _ in range(60 * drawing.ROUNDS):
        method = drawn.method(rng, source)
        is_result = bool(method.results) and rng.random() < 0.6
        drawn_value = (drawn.result if is_result else drawn.message)(rng, source, method)
        name, is_sampling = is_result and method.name, method.name == "sampling/createMessage"
        changed = (drawing.damaged(rng, drawn_value), with_python_names(rng, drawn_value))
        for value in (drawn_value, *changed):
            for revision in support.RELEASES:
                mend = partial(mended, revision=revision, is_sampling=is_sampling)
                expected = outcome(mcp_models.revision(revision), name, mend(value))
                found = outcome(mcp, name, value, revision=revision)
                if isinstance(found, tuple) and isinstance(expected, tuple):
                    # A later block in the wrong place is refused by the unified class, in its words.
                    if re.search(r"content(\[\d+\])?: Input should have", expected[1]):
                        found, expected = found[:1], expected[:1]
                assert mend(found) == expected, (revision, name, value)
                verdicts.add(type(found))
    assert verdicts == {dict, tuple}


@pytest.mark.parametrize("revision", support.RELEASES)
@pytest.mark.parametrize("sender", [None, "client", "server"])
@pytest.mark.parametrize(
    "keys",
    [
        {"result": {"resultType": "complete", "tools": 1, "result_type": 2}},
        {"result": {"resultType": 5}},
        {"result": {}},
        {"result": {"resultType": "complete", "_meta": 1}},
        {"result": {"resultType": "complete"}, "id": 1.5},
        {"result": {"resultType": "complete"}, "error": {"code": 1, "message": "No."}},
        {"error": {"code": 1, "message": "No."}},
        {"error": {"code": 1.5, "message": "No."}},
    ],
)
def test_a_response_of_any_method_gets_the_releases_own_verdict(mcp, revision, sender, keys):
    value = {"jsonrpc": "2.0", "id": 1, **keys}
    expected = outcome(mcp_models.revision(revision), None, value, sender=sender)
    assert outcome(mcp, None, value, revision=revision, sender=sender) == expected


def test_a_python_name_is_an_unknown_key_inside_a_union_too(mcp):
    asking = {"a": {"method": "roots/list", "params": {"meta": {}}}}
    wire = {"resultType": "input_required", "inputRequests": asking}
    params = mcp.parse_result("tools/call", wire, revision=NEW).input_requests["a"].params
    assert (params.meta, params.model_extra) == (None, {"meta": {}})
    block = {"type": "text", "text": "", "annotations": {"last_modified": "now"}}
    wire = {"content": [block], "is_error": True}
    assert mcp.parse_result("tools/call", wire, revision=OLD).model_dump(by_alias=True) == wire


@pytest.mark.parametrize("revision", support.RELEASES[:-1])
def test_a_boolean_is_taken_as_the_schema_of_a_property(mcp, revision):
    schema = {"type": "object", "properties": {"any": True, "none": False, "text": {}}}
    wire = {"tools": [{"name": "n", "inputSchema": schema}]}
    assert mcp.parse_result("tools/list", wire, revision=revision).tools[0].input_schema == schema
    with pytest.raises(mcp_models.ProtocolError, match=r"properties\.any"):
        mcp_models.revision(revision).parse_result("tools/list", wire)
    schema["properties"]["text"] = 1
    with pytest.raises(mcp.ProtocolError, match=r"properties\.text"):
        mcp.parse_result("tools/list", wire, revision=revision)


def test_a_block_of_a_later_release_is_taken_where_that_release_has_it(mcp):
    line = json.dumps(answer(1, content=[{"type": "text", "text": "a"}, AUDIO]))
    result = mcp.parse_response("tools/call", line, revision=FIRST).result
    assert [type(block) for block in result.content] == [mcp.TextContent, mcp.AudioContent]
    sampled = {"role": "user", "content": TOOL_USE, "model": "m"}
    parsed = mcp.parse_result("sampling/createMessage", sampled, revision=FIRST)
    assert type(parsed.content) is mcp.ToolUseContent
    for block in (TOOL_USE, AUDIO | {"data": 1}, {"type": "video"}):
        with pytest.raises(mcp.ProtocolError, match=r"\$\.content\[1\]") as refused:
            mcp.parse_result("tools/call", {"content": [AUDIO, block]}, revision=FIRST)
        assert not refused.value.needs_response


def test_a_batch_is_put_up_with_as_each_of_its_messages_is(mcp):
    messages = [{"role": "user", "content": TOOL_USE}]
    batch = [ask(1, "ping"), ask(2, "sampling/createMessage", messages=messages, maxTokens=1)]
    _, request = mcp.parse_message(batch, revision="2025-03-26")
    assert type(request.params.messages[0].content) is mcp.ToolUseContent


@pytest.mark.parametrize("revision", support.RELEASES)
@pytest.mark.parametrize("info", [{"name": "x"}, 5, {"name": "x", "version": "1", "title": 5}])
def test_a_malformed_info_stays_as_an_unknown_key(mcp, revision, info):
    meta = support.META | {"progressToken": 7, CLIENT_INFO: info}
    request = mcp.parse_message(ask(1, "tools/list", _meta=meta), revision=revision)
    assert request.model_dump(by_alias=True)["params"]["_meta"] == meta
    assert request.params.meta["progressToken"] == 7
    assert getattr(request.params.meta, "client_info", None) is None
    assert mcp.RequestParams(meta=request.params.meta).meta == request.params.meta
    wire = {"tools": [], **CACHED, "_meta": {SERVER_INFO: info}}
    assert dict(mcp.parse_result("tools/list", wire, revision=revision).meta) == wire["_meta"]


def test_nothing_else_in_meta_may_be_malformed(mcp):
    request = ask_modern(1, "tools/list")
    request["params"]["_meta"] |= {CLIENT_INFO: 5, "progressToken": []}
    with pytest.raises(mcp.ProtocolError, match="progressToken"):
        mcp.parse_message(request, revision=NEW)


@pytest.mark.parametrize("revision", support.RELEASES)
@pytest.mark.parametrize(
    ("params", "path"),
    [
        ({"arguments": {"a": "poison"}}, "$.params.arguments"),
        ({"name": "poison"}, "$.params.name"),
        ({"name": "poison", "_meta": support.META | {CLIENT_INFO: 5}}, "$.params.name"),
    ],
)
def test_a_users_validator_refuses_a_call(styled, revision, params, path):
    call = ask(7, "tools/call", **{"name": "n", "_meta": support.META} | params)
    with pytest.raises(styled.ProtocolError, match="no poison") as refused:
        styled.parse_message(call, revision=revision)
    error = refused.value
    assert (error.code, error.request_id, error.violations[0].path) == (-32602, 7, path)


@pytest.mark.parametrize("revision", support.RELEASES)
def test_a_users_validator_is_never_taken_for_a_key_that_does_not_fit(styled, revision):
    def listed(**keys):
        wire = {"resources": [{"name": "n", "uri": "u", **keys}], **CACHED}
        return styled.parse_result("resources/list", wire, revision=revision).resources[0]

    for keys in ({"title": "poison"}, {"icons": [{"src": "poison"}]}):
        with pytest.raises(styled.ProtocolError, match=r"resources\[0\].*no poison"):
            listed(**keys)
    if revision < OLD:
        assert listed(icons=[{"src": 1}]).model_extra == {"icons": [{"src": 1}]}
    meta = support.META | {"progressToken": "poison"}
    with pytest.raises(styled.ProtocolError, match="progressToken"):
        styled.parse_message(ask(1, "tools/list", _meta=meta), revision=revision)


def test_no_other_arm_of_a_union_gets_round_a_users_validator(styled):
    choice = {"type": "string", "title": "poison", "enum": ["a"], "enumNames": ["A"]}
    form = {"type": "object", "properties": {"tea": choice}}
    call = ask(1, "elicitation/create", message="?", requestedSchema=form)
    with pytest.raises(styled.ProtocolError, match="no poison"):
        styled.parse_message(call, revision=OLD)


def test_the_base_class_opens_the_constructors_and_chooses_the_names_of_dumps(styled):
    result = styled.CallToolResult(content=[], is_error=True, cost=2)
    assert result.model_dump() == {"content": [], "is_error": True, "cost": 2}
    line = styled.encode_response(1, result, revision=OLD)
    assert json.loads(line)["result"] == {"content": [], "isError": True}
    exact = importlib.import_module("every_setting.wire.v2025_11_25")
    assert exact.CallToolResult(content=[], is_error=True).model_dump()["isError"] is True
    with pytest.raises(TypeError, match="no field 'cost'"):
        exact.CallToolResult(content=[], cost=2)


OFFERS_LOGGING = """
from pydantic import model_validator


class OffersLogging:
    @model_validator(mode="after")
    def offer(self, info):
        assert info.context is None
        if self.logging is None:
            self.logging = {}
        return self
"""


@pytest.mark.filterwarnings("error")
def test_a_peers_message_gives_a_mixin_no_context_and_no_warning(cli):
    settings = f"""
        [tool.mcp-typegen]
        sources = ["{NEW}"]
        out = "sdk/wire"
        unified = true
        models.mixins.ServerCapabilities = "..mixins.OffersLogging"
    """
    support.write("pyproject.toml", settings)
    support.write("sdk/__init__.py", "")
    support.write("sdk/mixins.py", OFFERS_LOGGING)
    assert cli("generate").code == 0
    models = importlib.import_module(f"{support.load('sdk').__name__}.wire.unified")
    result = {"resultType": "complete", "supportedVersions": [NEW], "capabilities": {}}
    line = json.dumps(result | {"ttlMs": 0, "cacheScope": "public"})
    assert models.parse_result("server/discover", line, revision=NEW).capabilities.logging
    with pytest.warns(DeprecationWarning):
        models.ServerCapabilities()
