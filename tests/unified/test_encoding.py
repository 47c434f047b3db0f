"""The encoders take shortcuts, and still refuse and write what the builders do."""

import gc
import json
import os
import weakref

import pydantic
import pytest
from mcp_models import ProtocolError
from mcp_models import unified as u
from mcp_models import v2026_07_28 as m

from tests import support
from tests.unified.writing import answered, sent

NEW, OLD = "2026-07-28", "2025-11-25"
TEXT = u.TextContent(text="hi")


class Reading(pydantic.BaseModel):
    temp_c: float = pydantic.Field(alias="tempC")


@pytest.mark.parametrize("revision", support.RELEASES)
@pytest.mark.parametrize("count", [0, 1, 20])
def test_a_value_of_the_wrong_type_is_refused_after_a_right_one_has_passed(revision, count):
    def result(*more):
        made = u.CallToolResult(content=[TEXT] * count)
        made.content.extend(more)
        return made

    assert len(answered(result(TEXT), revision=revision)["content"]) == count + 1
    wrong = [
        result("text"),
        result(u.Implementation(name="n", version="1")),
        result(TEXT.model_copy(update={"text": 1})),
        result(TEXT.model_copy(update={"text": None})),
        result(u.TextContent.model_construct()),
        result().model_copy(update={"is_error": "yes"}),
        result().model_copy(update={"content": None}),
    ]
    for each in wrong:
        with pytest.raises(u.ConversionError):
            answered(each, revision=revision)


def test_a_wrong_item_among_strings_is_refused():
    result = u.CompleteResult(completion={"values": ["a"]})
    assert answered(result, revision=OLD) == {"completion": {"values": ["a"]}}
    result.completion.values.append(1)
    with pytest.raises(u.ConversionError):
        answered(result, revision=OLD)


@pytest.mark.parametrize("revision", [OLD, NEW])
@pytest.mark.parametrize(
    "held", [map(str, [1, 2]), float("nan"), float("-inf"), Reading(tempC=float("nan")), object()]
)
def test_what_is_no_json_is_refused_each_time(revision, held):
    for _ in range(2):
        with pytest.raises(ProtocolError):
            answered(
                u.CallToolResult(content=[], structured_content={"a": held}), revision=revision
            )
        with pytest.raises(ProtocolError):
            params = u.CallToolRequestParams(name="t", arguments={"a": [held]})
            sent("tools/call", params, id=1, revision=revision)


def test_text_may_say_nan():
    result = u.CallToolResult(content=[u.TextContent(text="NaN and Infinity")])
    assert answered(result, revision=OLD)["content"][0]["text"] == "NaN and Infinity"


@pytest.mark.parametrize("revision", [OLD, NEW])
def test_a_users_own_model_has_its_aliases_on_every_route(revision):
    given, expected = {"now": Reading(tempC=1)}, {"now": {"tempC": 1.0}}
    result = u.CallToolResult(content=[], structured_content=given)
    params = u.CallToolRequestParams(name="t", arguments=given)
    assert answered(result, revision=revision)["structuredContent"] == expected
    assert sent("tools/call", params, id=1, revision=revision)["params"]["arguments"] == expected
    exact = m.CallToolResult(result_type="complete", content=[], structured_content=given)
    for each in (result, exact, m.build_response(1, exact).result):
        assert each.model_dump()["structuredContent"] == expected
        assert json.loads(each.model_dump_json())["structuredContent"] == expected


def test_none_in_a_copy_is_absent():
    result = u.CallToolResult(content=[], structured_content=[1])
    assert answered(result.model_copy(update={"structured_content": None}), revision=OLD) == {
        "content": []
    }
    exact = m.CallToolResult(result_type="complete", content=[])
    assert m.CallToolResult(**dict(exact)).model_dump() == exact.model_dump()


def test_each_fill_gets_its_own_outcome():
    listed = u.ListToolsResult(tools=[])
    for ttl in (1, 1.0, 2, 1):
        written = answered(listed, revision=NEW, fill={"ttlMs": ttl})["ttlMs"]
        assert (written, type(written)) == (ttl, int)
    for ttl in (True, -1, "1", float("nan"), iter([1])):
        with pytest.raises(u.ConversionError):
            answered(listed, revision=NEW, fill={"ttlMs": ttl})
    own = u.ListToolsResult(tools=[], ttl_ms=5)
    assert answered(own, revision=NEW, fill={"ttlMs": 1})["ttlMs"] == 5


@pytest.mark.parametrize("id", [0, -1, 2**70, 1.0, "", 'a"\n', "é"])
def test_an_id_is_written_as_it_is(id):
    response = json.loads(u.encode_response(id, u.Result(), revision=OLD))
    request = sent("tools/list", u.PaginatedRequestParams(), id=id, revision=OLD)
    assert support.canonical([response["id"], request["id"]]) == support.canonical([id, id])


@pytest.mark.parametrize("id", [True, None, [1]])
def test_what_is_no_id_is_refused(id):
    with pytest.raises((ProtocolError, TypeError, ValueError)):
        u.encode_response(id, u.Result(), revision=OLD)


@pytest.mark.parametrize("write", [u.build_response, u.encode_response])
def test_on_change_hears_each_change_of_a_conversion_that_succeeds(write):
    changes, link = [], u.ResourceLink(name="n", uri="a:b")
    write(1, u.CallToolResult(content=[link]), revision="2025-03-26", on_change=changes.append)
    write(1, u.Result(), revision=NEW, on_change=changes.append)
    expected = [("$.content[0]", "rewritten"), ("$.resultType", "filled")]
    assert [(each.path, each.action) for each in changes] == expected


@pytest.mark.parametrize("write", [u.build_message, u.encode_message])
def test_a_request_in_place_of_a_methods_name_is_explained(write):
    with pytest.raises(TypeError, match="expected a method's name and its params"):
        write(u.ListToolsRequest(id=1), revision=NEW)


def test_an_error_about_a_file_name_that_is_no_text_can_be_sent():
    error = ProtocolError(-32603, os.fsdecode(b"caf\xe9"))
    assert answered(error, revision=NEW)["message"].startswith("caf")


def test_a_subclass_that_was_converted_is_freed():
    def serve():
        class Mine(u.CallToolResult):
            job: int = 1

        class Block(u.TextContent):
            pass

        assert answered(Mine(content=[]), revision=OLD) == {"content": [], "job": 1}
        answered(u.CallToolResult(content=[Block(text="hi")]), revision=OLD)
        answered(u.CallToolResult(content=[], structured_content=Block(text="hi")), revision=NEW)
        return weakref.ref(Mine), weakref.ref(Block)

    classes = serve()
    gc.collect()
    assert [each() for each in classes] == [None, None]
