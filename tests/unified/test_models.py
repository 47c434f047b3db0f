"""The unified classes: which there are, their fields, and when they warn."""

import gc
import inspect
import pickle
import warnings
import weakref

import mcp_types
import pydantic
import pytest
from mcp_models import MCPDeprecationWarning
from mcp_models import unified as mcp

from tests import support

# Classes of the official SDK that have another meaning here, or other fields, and why.
EXCEPTIONS = {
    "JSONRPCResponse": "since 2025-11-25 the name is the union of a result and an error response",
}


def official_classes():
    in_a_schema = {
        name
        for revision in support.RELEASES
        for name, declaration in support.builtin(revision).declarations.items()
        if declaration.exported
    }
    classes = {name: getattr(mcp_types, name, None) for name in sorted(in_a_schema)}
    return {
        name: found
        for name, found in classes.items()
        if inspect.isclass(found) and issubclass(found, pydantic.BaseModel)
    }


def test_every_official_class_is_there_with_the_same_field_names():
    # The official messages leave the envelope to the transport. Any result here may be tagged.
    only_ours = {"jsonrpc", "id", "result_type"}
    differing = set()
    for name, theirs in official_classes().items():
        ours = getattr(mcp, name)
        fields = set(ours.model_fields) if inspect.isclass(ours) else set()
        if not set(theirs.model_fields) <= fields <= set(theirs.model_fields) | only_ours:
            differing.add(name)
    assert len(official_classes()) > 100
    assert differing == set(EXCEPTIONS)


@pytest.mark.parametrize("revision", support.RELEASES)
def test_every_name_and_method_of_a_release_is_there(revision):
    schema, exact = support.builtin(revision), support.models(revision)
    names = [*schema.declarations, *(constant.name for constant in schema.constants)]
    with warnings.catch_warnings(action="ignore"):
        assert [name for name in names if not hasattr(mcp, name)] == []
    having = {name for name, method in mcp.METHODS.items() if revision in method.revisions}
    assert having == set(exact.METHODS)


def test_a_feature_has_its_newest_name_and_earlier_names_are_aliases():
    assert mcp.ResourceReference is mcp.ResourceTemplateReference
    assert mcp.JSONRPCError is mcp.JSONRPCErrorResponse
    assert mcp.RequestParamsMeta is mcp.RequestMetaObject
    assert mcp.RequestMetaObject.__name__ == "RequestMetaObject"
    assert not inspect.isclass(mcp.JSONRPCResponse)
    assert (mcp.LATEST_PROTOCOL_VERSION, mcp.REVISIONS) == ("2026-07-28", tuple(support.RELEASES))


@pytest.mark.parametrize(
    ("model", "required"),
    [
        ("CallToolResult", {"content"}),
        ("ListToolsResult", {"tools"}),
        ("RequestMetaObject", set()),
        ("CancelledNotificationParams", set()),
        ("DiscoverRequest", {"method"}),
        ("ElicitRequestURLParams", {"mode", "message", "url"}),
    ],
)
def test_a_field_is_required_only_if_always_required_and_without_default(model, required):
    fields = getattr(mcp, model).model_fields
    assert {name for name, info in fields.items() if info.is_required()} == required


def test_a_class_keeps_the_bases_of_every_release():
    results = {each for method in mcp.METHODS.values() for each in method.results.values()}
    assert all(issubclass(result, mcp.Result) for result in results)
    assert issubclass(mcp.CallToolRequest, mcp.JSONRPCRequest)
    assert issubclass(mcp.GetTaskRequestParams, mcp.RequestParams)


def test_docstrings_say_since_or_until_only_where_that_applies():
    assert "Since 2025-06-18." in mcp.ResourceLink.__doc__
    assert "Since" not in mcp.Tool.__doc__
    after_execution = inspect.getsource(mcp.Tool).partition("execution:")[2]
    assert "2025-11-25" in after_execution.split('"""')[1]


def test_none_means_absent_and_a_null_from_the_wire_stays():
    made = mcp.CallToolResult(content=[], structured_content=None, is_error=None)
    assert made.model_dump() == {"content": []}
    received = mcp.parse_result(
        "tools/call", b'{"content": [], "structuredContent": null}', revision="2026-07-28"
    )
    assert pickle.loads(pickle.dumps(received)).model_dump()["structuredContent"] is None
    received.structured_content = None
    assert "structuredContent" not in received.model_dump()


def test_none_is_a_value_where_a_field_is_required():
    with warnings.catch_warnings(action="ignore"):
        params = mcp.LoggingMessageNotificationParams(level="info", data=None)
    assert params.model_dump() == {"level": "info", "data": None}
    with pytest.raises(TypeError, match="did you mean 'is_error'"):
        mcp.CallToolResult(content=[], is_eror=None)


def test_a_copy_takes_none_as_the_constructor_does():
    result = mcp.CallToolResult(content=[], structured_content=[1])
    for copy in (
        result.model_copy(update={"structured_content": None}),
        mcp.CallToolResult.model_construct(content=[], structured_content=None),
    ):
        assert (copy.model_dump(), copy.model_fields_set) == ({"content": []}, {"content"})
    result.structured_content = None
    assert result.model_fields_set == {"content"}


def test_meta_and_schemas_are_read_by_wire_key():
    meta = mcp.CallToolRequestParams(name="n", meta={"a": None, "progressToken": 1}).meta
    assert [key in meta for key in ("a", "progressToken", "progress_token")] == [True, True, False]
    assert (meta["progressToken"], meta.get("a", 2), meta.get("b", 2)) == (1, None, 2)
    with pytest.raises(KeyError):
        meta["io.modelcontextprotocol/clientInfo"]
    form = {"type": "object", "properties": {"tea": {"type": "string", "minLength": 2}}}
    asked = mcp.ElicitRequestFormParams(message="?", requested_schema=form)
    assert asked.requested_schema["properties"]["tea"]["minLength"] == 2
    assert mcp.Tool(name="n", input_schema=form).input_schema["type"] == "object"


@pytest.mark.parametrize("given", [dict, mcp.RequestMetaObject, mcp.ResultMetaObject])
@pytest.mark.parametrize(
    "holder", [mcp.Result(), mcp.RequestParams(), mcp.TextContent(text="a")], ids=type
)
def test_meta_takes_the_same_values_on_every_class(holder, given):
    meta = {"a": 1} if given is dict else given().with_extra({"a": 1})
    assigned = holder.model_copy()
    assigned.meta = meta
    assert assigned == type(holder)(**dict(holder) | {"meta": meta})
    assert assigned.model_dump()["_meta"] == {"a": 1}
    with pytest.raises(pydantic.ValidationError):
        assigned.meta = mcp.Icon(src="s")


def test_a_request_is_a_whole_message_while_it_has_an_id():
    bare, whole = {"method": "tools/list"}, {"jsonrpc": "2.0", "id": 0, "method": "tools/list"}
    request = mcp.ListToolsRequest()
    assert request.model_dump() == mcp.ListToolsRequest(id=None).model_dump() == bare
    assert mcp.ListToolsRequest(id=0).model_dump() == whole
    assert request.model_copy(update={"id": 0}).model_dump() == whole
    request.id = 0
    assert request.model_dump() == whole
    request.id = None
    assert request.model_dump() == bare


def test_equality_ignores_what_says_no_more_than_its_absence():
    line = '{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}'
    assert mcp.parse_message(line, revision="2025-11-25") == mcp.ToolListChangedNotification()
    assert mcp.Result(result_type="complete") == mcp.Result() != mcp.Result(result_type="task")
    assert mcp.ListToolsRequest(id=1) != mcp.ListToolsRequest(id=2)

    class Frozen(mcp.Result, frozen=True):
        pass

    assert len({Frozen(), Frozen(result_type="complete"), Frozen(result_type="task")}) == 2


def test_a_subclass_that_is_no_longer_used_is_freed():
    class Mine(mcp.CallToolResult):
        note: str

    made = Mine(content=[], note="a")
    assert made == made.model_copy()
    assert mcp.JSONRPCResultResponse(id=1, result=made).model_dump()["result"]["note"] == "a"
    reference = weakref.ref(Mine)
    del Mine, made
    gc.collect()
    assert reference() is None


def test_a_deprecated_feature_warns_when_constructed_and_at_no_other_time():
    with pytest.warns(MCPDeprecationWarning, match="Root is deprecated") as caught:
        mcp.Root(uri="file:///tea")
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        data = {"roots": [{"uri": "file:///tea"}]}
        result = mcp.parse_result("roots/list", data, revision="2025-06-18")
        mcp.convert(mcp.convert(result, to="2026-07-28").value, to="2024-11-05")
        mcp.build_response(1, result, revision="2025-11-25")
        line = mcp.encode_message("roots/list", mcp.RequestParams(), id=1, revision="2025-11-25")
        assert mcp.parse_message(line, revision="2025-11-25").id == 1


def test_writing_imports_no_classes_of_a_release():
    script = """
import sys
from mcp_models import unified as mcp
mcp.encode_response(1, {"content": []}, revision="2026-07-28")
print(*{name.split(".")[1] for name in sys.modules if name.startswith("mcp_models.v")})
"""
    done = support.python("-c", script, cwd=support.ROOT / "generated")
    assert done.out == "\n", done.err


def test_no_release_is_imported_for_what_the_tables_can_answer():
    script = """
import sys
from mcp_models import unified as mcp
result = mcp.parse_result("tools/call", b'{"content": []}', revision="2025-03-26")
try:
    mcp.build_response(1, mcp.InputRequiredResult(request_state="s"), revision="2025-03-26")
except mcp.ConversionError:
    print(*{name.split(".")[1] for name in sys.modules if name.startswith("mcp_models.v")})
"""
    done = support.python("-c", script, cwd=support.ROOT / "generated")
    assert done.out == "\n", done.err
