"""The writers trust nothing, and write a subclass as it serializes."""

import collections
import copy
import dataclasses
import enum
import gc
import importlib
import json
import math
import random
import sys
import warnings
import weakref
from collections.abc import Callable

import pydantic
import pytest
from mcp_models import MCPDeprecationWarning
from mcp_models import unified as u

from tests import drawing, support
from tests.unified import drawn
from tests.unified.writing import answered, sent

FIRST, MARCH, JUNE, NOVEMBER, NEW = support.RELEASES
SERVER_INFO = "io.modelcontextprotocol/serverInfo"
LINK = {"type": "resource_link", "name": "menu", "uri": "tea://menu"}


def refused(outcome, revision=NEW, **options):
    with pytest.raises(u.ConversionError) as caught:
        answered(outcome, revision=revision, **options)
    return caught.value


def test_a_value_that_no_constructor_has_checked_is_refused():
    completed = u.CompleteResult(completion={"values": ["a"]})
    completed.completion.values.append(None)
    assert refused(completed).path == "$.completion.values[1]"
    listed = u.ListToolsResult(tools=[]).model_copy(update={"ttl_ms": "60"})
    assert refused(listed).path == "$.ttlMs"
    message = u.PromptMessage.model_construct(role=5, content=u.TextContent(text=""))
    prompt = u.GetPromptResult.model_construct(messages=[message])
    assert refused(prompt).path == "$.messages[0].role"


def test_a_dict_with_the_keys_of_a_result_is_that_result_or_an_error():
    error = refused({"content": [LINK, {"type": "text", "text": 5}]}, FIRST)
    assert (error.path, "method=" in error.reason) == ("$.content[1].text", True)
    assert answered({"content": [LINK]}, revision=FIRST)["content"][0]["type"] == "text"


@pytest.mark.parametrize("revision", support.RELEASES)
def test_the_result_of_a_users_own_method_loses_no_key(revision):
    result = {"rows": [1], "ttlMs": 5, "content": "mine", "_meta": {"a.b/c": 1}}
    written = answered(result, revision=revision, method="acme/query")
    assert written == result | ({"resultType": "complete"} if revision == NEW else {})


def test_convert_reads_a_whole_message_that_is_a_dict():
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "boil"}}
    converted = u.convert(request, to=NEW).value.model_dump()
    assert converted == request | {"params": {"name": "boil", "_meta": support.META}}
    assert u.convert(converted, to=FIRST).value.model_dump() == request
    response = {"jsonrpc": "2.0", "id": 1, "result": {"content": [LINK]}}
    assert u.convert(response, to=NEW).value.model_dump() == response | {
        "result": {"resultType": "complete", "content": [LINK]}
    }
    error = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32002, "message": "No."}}
    assert u.convert(error, to=NEW).value.error.code == -32602
    own = {"jsonrpc": "2.0", "method": "acme/changed", "params": {"ttlMs": 5}}
    assert u.convert(own, to=FIRST).value.model_dump() == own
    with pytest.raises(u.ProtocolError, match=r"\$\.params\.name"):
        u.convert(request | {"params": {"name": 5}}, to=NEW)
    with pytest.raises(u.ProtocolError, match="jsonrpc"):
        u.convert({"id": 1, "method": "tools/list"}, to=NEW)


@pytest.mark.parametrize("null_id", [False, True])
@pytest.mark.parametrize("revision", support.RELEASES)
def test_an_error_without_an_id_is_written_as_the_release_wants_it(revision, null_id):
    error, options = u.ProtocolError(-32700, "No."), {"revision": revision, "null_id": null_id}
    written = json.loads(u.encode_response(None, error, **options))
    assert written == u.build_response(None, error, **options).model_dump()
    assert ("id" in written) is (null_id or revision < NOVEMBER)
    assert ("id" in u.convert(written, to=FIRST).value.model_dump()) is True
    assert ("id" in u.convert(written, to=NEW).value.model_dump()) is False


def test_convert_takes_an_answer_that_travels_only_inside_a_request():
    answer = {"action": "accept"}
    assert u.convert(answer, to=NEW).value == support.models(NEW).ElicitResult(**answer)
    assert "only inside a result" in refused(answer).reason


def test_a_request_of_the_general_class_is_converted_as_its_method():
    params = {"name": "boil", "task": {}}
    request = u.JSONRPCRequest(
        id=1, method="tools/call", params=u.RequestParams().with_extra(params)
    )
    with pytest.raises(u.ConversionError, match="task"):
        u.convert(request, to=FIRST)


def test_what_fill_gives_is_checked_like_any_value():
    result = u.CallToolResult(content=[])
    assert "_meta" not in answered(result, revision=NEW, fill={SERVER_INFO: None})
    assert refused(result, fill={"resultType": "input_required"}).path == "$.resultType"
    assert refused(result, fill={SERVER_INFO: {"name": "tea"}}).path.endswith(".version")


def test_a_subclass_of_str_is_written_as_its_text():
    class Name(str):
        pass

    class Scope(enum.StrEnum):
        PUBLIC = "public"

    fill = {SERVER_INFO: {"name": Name("tea"), "version": "1"}, "cacheScope": Scope.PUBLIC}
    written = answered(u.ListToolsResult(tools=[]), revision=NEW, fill=fill)
    assert (written["_meta"][SERVER_INFO]["name"], written["cacheScope"]) == ("tea", "public")


def nested(levels):
    value = []
    for _ in range(levels):
        value = [value]
    return value


def test_free_json_that_a_peer_could_not_read_back_is_refused():
    def holding(value):
        return u.CallToolResult(content=[]).model_copy(update={"structured_content": value})

    assert "both '1'" in refused(holding({1: "a", "1": "b"})).reason
    assert answered(holding({1: "a"}), revision=NEW)["structuredContent"] == {"1": "a"}
    assert "deeply" in refused(holding(nested(220))).reason
    line = u.encode_response(1, holding(nested(190)), revision=NEW)
    assert u.parse_response("tools/call", line, revision=NEW).result.structured_content
    circle = []
    circle.append(circle)
    assert "deeply" in refused(holding(circle)).reason


@pytest.mark.filterwarnings("ignore:.*is deprecated")
def test_a_duration_is_rounded_down_and_a_count_must_be_whole():
    listed = u.ListToolsResult(tools=[], ttl_ms=1.1 * 3600 * 1000)
    assert b'"ttlMs":3960000,' in u.encode_response(1, listed, revision=NEW)
    params = u.CreateMessageRequestParams(messages=[], max_tokens=1.5)
    with pytest.raises(u.ConversionError, match="maxTokens"):
        sent("sampling/createMessage", params, id=1, revision=JUNE)
    params.max_tokens = 2.0
    assert b'"maxTokens":2}' in u.encode_message(
        "sampling/createMessage", params, id=1, revision=JUNE
    )


class SignedLink(u.ResourceLink):
    @pydantic.field_serializer("uri")
    def without_the_secret(self, uri):
        return uri.partition("?")[0]


@pytest.mark.parametrize("revision", support.RELEASES)
def test_a_rewrite_sees_what_a_subclass_serializes(revision):
    result = u.CallToolResult(content=[SignedLink(name="menu", uri="tea://menu?key=secret")])
    line = u.encode_response(1, result, revision=revision)
    assert (b"tea://menu" in line, b"secret" in line) == (True, False)


class PrivateTool(u.Tool):
    api_key: str = "secret"
    hidden: str = pydantic.Field("secret", exclude=True)
    price: int = pydantic.Field(3, serialization_alias="com.example/price")

    @pydantic.computed_field
    @property
    def summary(self) -> str:
        return "secret"


class TracedResult(u.ListToolsResult):
    trace: str = "abc"


def test_a_field_that_a_subclass_adds_is_sent_only_where_that_is_meant():
    tool, changes = PrivateTool(name="boil", input_schema={}), []
    result = TracedResult(tools=[tool])
    written = json.loads(u.encode_response(1, result, revision=JUNE, on_change=changes.append))
    assert written["result"] == {
        "tools": [{"name": "boil", "inputSchema": {"type": "object"}, "com.example/price": 3}],
        "trace": "abc",
    }
    lossy = {each.path for each in changes if each.lossy}
    assert lossy == {"$.tools[0].api_key", "$.tools[0].summary"}
    assert "api_key" in refused(result, strict=True).path
    assert tool.model_dump()["api_key"] == "secret"
    inside = u.CallToolResult(content=[], structured_content={"tools": [tool]})
    assert b"secret" not in u.encode_response(1, inside, revision=FIRST)


def test_a_field_that_is_not_sent_may_hold_what_has_no_json():
    class Served(u.Tool):
        handler: Callable[[], object]
        secret: str = pydantic.Field("s", exclude=True)

    result = u.ListToolsResult(tools=[Served(name="boil", input_schema={}, handler=list)])
    changes = []
    for on_change in (None, changes.append):
        written = json.loads(u.encode_response(1, result, revision=JUNE, on_change=on_change))
        assert written["result"]["tools"] == [{"name": "boil", "inputSchema": {"type": "object"}}]
    assert [each.path for each in changes if each.lossy] == ["$.tools[0].handler"]
    assert refused(result, strict=True).path == "$.tools[0].handler"


class Shelf(pydantic.BaseModel):
    tool: u.Tool = pydantic.Field(serialization_alias="topTool")


@dataclasses.dataclass(slots=True)
class Box:
    tools: collections.deque


class Stocked(u.Result):
    spare: u.Tool = pydantic.Field(serialization_alias="com.example/spare")

    @pydantic.computed_field
    @property
    def by_number(self) -> dict[int, u.Tool]:
        return {1: self.spare}


@pytest.mark.parametrize(
    "hold",
    [
        lambda tool: Shelf(tool=tool),
        lambda tool: Box(collections.deque([tool])),
        lambda tool: pydantic.RootModel[list[u.Tool]]([tool]),
        lambda tool: Stocked(spare=tool),
    ],
    ids=["model", "dataclass", "root model", "alias and computed field"],
)
def test_a_private_field_is_not_sent_from_inside_a_users_own_object(hold):
    held = hold(PrivateTool(name="boil", input_schema={}))
    line = u.encode_response(1, u.CallToolResult(content=[], structured_content=held), revision=NEW)
    assert (b"com.example/price" in line, b"secret" in line) == (True, False)


def test_an_excluded_field_is_neither_sent_nor_checked():
    class Leaky(PrivateTool):
        deadline: float = pydantic.Field(math.inf, exclude=True)

        @pydantic.model_serializer(mode="wrap")
        def with_hidden(self, dump):
            return dump(self) | {"hidden": self.hidden}

    class Timed(u.ListToolsResult):
        deadline: float = pydantic.Field(math.inf, exclude=True)

    result = Timed(tools=[Leaky(name="boil", input_schema={"type": "object"})])
    written = answered(result, revision=JUNE)
    assert (list(written), "secret" in str(written)) == (["tools"], False)
    assert u.parse_result("tools/list", Timed(tools=[]), revision=JUNE).tools == []


def test_a_private_field_that_is_not_dumped_is_no_loss():
    class Counted(u.Tool):
        calls: int = pydantic.Field(0, exclude_if=lambda calls: calls == 0)

    result = u.ListToolsResult(tools=[Counted(name="boil", input_schema={})])
    assert "calls" not in answered(result, revision=JUNE, strict=True)["tools"][0]
    result.tools[0].calls = 1
    assert refused(result, strict=True).path == "$.tools[0].calls"


def test_the_writers_keep_no_subclass_of_a_releases_own_class_alive():
    class Own(support.models(JUNE).CallToolResult):
        pass

    assert answered(Own(content=[]), revision=JUNE) == {"content": []}
    reference = weakref.ref(Own)
    del Own
    gc.collect()
    assert reference() is None


def test_an_excluded_field_of_another_kind_of_meta_is_not_sent():
    class Meta(u.RequestMetaObject):
        token: str = pydantic.Field("secret", exclude=True)

    assert b"secret" not in u.encode_response(1, u.Result(meta=Meta()), revision=NEW)


def test_only_an_input_schema_gets_the_type_that_it_lacks():
    tool = u.Tool(name="boil", input_schema={}, output_schema={})
    (written,) = answered(u.ListToolsResult(tools=[tool]), revision=NEW)["tools"]
    assert (written["inputSchema"], written["outputSchema"]) == ({"type": "object"}, {})
    assert tool.input_schema == {}
    tool.input_schema["required"] = "tea"
    assert refused(u.ListToolsResult(tools=[tool]), JUNE).path == "$.tools[0].inputSchema.required"


@pytest.mark.parametrize("revision", support.RELEASES)
def test_meta_is_kept_on_every_class(revision):
    tool = {"name": "boil", "inputSchema": {"type": "object"}, "_meta": {"ui": {"visibility": []}}}
    assert answered({"tools": [tool]}, revision=revision, strict=True)["tools"] == [tool]


def test_an_unknown_key_that_fits_no_release_is_dropped_from_a_replaced_block():
    audio = {"type": "audio", "data": "", "mimeType": "audio/wav", "_meta": 1}
    result = u.parse_result("tools/call", {"content": [audio]}, revision=MARCH)
    assert answered(result, revision=FIRST)["content"] == [
        {"type": "text", "text": "[Audio (audio/wav) was left out]"}
    ]


def test_a_choice_with_a_minimum_length_stays_a_choice():
    choice = {"type": "string", "minLength": 1, "oneOf": [{"const": "g", "title": "Green"}]}
    given = {"message": "", "requestedSchema": {"type": "object", "properties": {"tea": choice}}}
    for params in (given, u.parse_params("elicitation/create", given, revision=NOVEMBER)):
        written = sent("elicitation/create", params, id=1, revision=JUNE)["params"]
        assert written["requestedSchema"]["properties"]["tea"] == {
            "type": "string",
            "minLength": 1,
            "enum": ["g"],
            "enumNames": ["Green"],
        }


def test_the_work_of_a_refusal_grows_only_as_the_value_does():
    def calls_to_refuse(count):
        result, calls = u.CallToolResult(content=[LINK] * count), []
        sys.setprofile(lambda frame, event, _: calls.append(event))
        try:
            with pytest.raises(u.ConversionError):
                u.encode_response(1, result, revision=MARCH, strict=True)
        finally:
            sys.setprofile(None)
        return len(calls)

    calls_to_refuse(1)
    assert calls_to_refuse(400) < 4.1 * calls_to_refuse(100)


def test_a_deprecated_method_warns_unless_its_params_are_a_model():
    with pytest.warns(MCPDeprecationWarning, match="ListRootsRequest") as caught:
        u.encode_message("roots/list", None, id=1, revision=JUNE)
    assert [each.filename for each in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        u.encode_message("roots/list", u.RequestParams(), id=1, revision=JUNE)


def test_the_setting_that_sends_no_unknown_keys(cli):
    settings = f"""
        [tool.mcp-typegen]
        sources = ["{NEW}"]
        out = "pkg"
        unified = true
        models.send-unknown-keys = false
        extensions."{support.TASKS}" = {{}}
    """
    support.write("pyproject.toml", settings)
    assert cli("generate").code == 0
    models = importlib.import_module(f"{support.load('pkg').__name__}.unified")
    kept = {"name": "boil", "inputSchema": {"type": "object", "x": 1}, "_meta": {"x": 1}}
    result = {"tools": [kept | {"x": 1}], "_meta": {"x": 1}, "x": 1}
    for given in (result, models.ListToolsResult.model_validate(result)):
        written = answered(given, models, revision=NEW)
        assert (written["tools"], written["_meta"], "x" in written) == ([kept], {"x": 1}, False)
    assert answered({"x": 1}, models, revision=NEW, method="acme/query")["x"] == 1
    wanted = {"notifications": {"taskIds": ["t"], "x": 1}}
    listening = sent("subscriptions/listen", wanted, models, id=1, revision=NEW)
    assert listening["params"]["notifications"] == {"taskIds": ["t"]}


def test_a_replacement_keeps_an_added_field_where_unknown_keys_are_not_sent(cli):
    settings = f"""
        [tool.mcp-typegen]
        sources = ["{MARCH}", "{JUNE}"]
        out = "pkg"
        unified = true
        models.send-unknown-keys = false
    """
    support.write("pyproject.toml", settings)
    assert cli("generate").code == 0
    models = importlib.import_module(f"{support.load('pkg').__name__}.unified")

    class Priced(models.ResourceLink):
        price: int = pydantic.Field(3, alias="com.example/price")

    result = models.CallToolResult(content=[Priced(name="menu", uri="tea://menu")])
    (block,) = answered(result, models, revision=MARCH)["content"]
    assert (block["type"], block["com.example/price"]) == ("text", 3)


SHOUTING = """
from pydantic import BaseModel, field_serializer


class Shouts(BaseModel):
    @field_serializer("text", check_fields=False)
    def shout(self, text):
        return text.upper()
"""


@pytest.mark.parametrize(
    "setting",
    ['base-class = "..shouting.Shouts"', 'models.mixins.TextContent = "..shouting.Shouts"'],
)
def test_a_generated_class_is_written_with_the_serializers_of_a_users_base(cli, setting):
    settings = f"""
        [tool.mcp-typegen]
        sources = ["{NEW}"]
        out = "sdk/wire"
        unified = true
        {setting}
    """
    support.write("pyproject.toml", settings)
    support.write("sdk/__init__.py", "")
    support.write("sdk/shouting.py", SHOUTING)
    assert cli("generate").code == 0
    models = importlib.import_module(f"{support.load('sdk').__name__}.wire.unified")
    result = models.CallToolResult(content=[models.TextContent(text="tea")])
    encoded = [models.encode_response(1, result, revision=NEW) for _ in range(2)]
    assert [json.loads(each)["result"]["content"][0]["text"] for each in encoded] == ["TEA"] * 2


def test_a_releases_own_result_is_still_sent_after_one_stood_in_free_json():
    own = support.models(NOVEMBER).CallToolResult(content=[])
    holder = u.CallToolResult(content=[], structured_content={"inner": own})
    assert answered(holder, revision=NEW)["structuredContent"] == {"inner": {"content": []}}
    assert answered(own, revision=NEW) == {"resultType": "complete", "content": []}


def containers(value):
    """Yield each dict and list that holds a part of a model, and that no validator watches."""
    if isinstance(value, pydantic.BaseModel):
        yield value.model_extra
        value = vars(value)
    if isinstance(value, dict | list):
        yield value
        for held in value.values() if isinstance(value, dict) else value:
            yield from containers(held)


DAMAGE = [*drawing.JUNK, float("nan"), b"\xff", (1,), object(), u.TextContent(text=""), u.Result()]


def damage(rng, model):
    holder = rng.choice(list(containers(model)))
    value = copy.copy(rng.choice(DAMAGE))
    if isinstance(holder, list):
        holder.append(value)
    elif holder and rng.random() < 0.2:
        del holder[rng.choice(list(holder))]
    else:
        holder[rng.choice([*holder, "type", "_meta", "title"])] = value


@pytest.mark.filterwarnings("ignore:.*is deprecated")
@pytest.mark.parametrize("source", drawn.CORES, ids=str)
def test_a_damaged_model_is_refused_or_written_as_a_valid_message(source):
    outcomes = set()
    for seed in range(400):
        rng = random.Random(seed)
        method, to = drawn.method(rng, source), rng.choice(support.RELEASES)
        is_result = bool(method.results) and (method.embedded or rng.random() < 0.6)
        try:
            if is_result:
                given = drawn.result(rng, source, method)
                model = u.parse_result(method.name, given, revision=source.revision)
            else:
                given = drawn.message(rng, source, method)
                model = u.parse_message(given, revision=source.revision).params
        except u.ProtocolError:
            continue
        model = model or u.RequestParams()
        damage(rng, model)
        try:
            if is_result:
                line = u.encode_response(1, model, revision=to, method=method.name)
            else:
                line = u.encode_message(method.name, model, id=given.get("id"), revision=to)
        except u.ConversionError:
            outcomes.add("refused")
            continue
        outcomes.add("written")
        own = support.models(to)
        if not is_result:
            own.parse_message(line)
        elif method.name in own.METHODS:
            own.parse_result(method.name, json.loads(line)["result"])
    assert outcomes == {"refused", "written"}
