"""The unified classes: which there are, their fields, and when they warn."""

import inspect
import pickle
import warnings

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
        ("DiscoverRequest", {"jsonrpc", "id", "method"}),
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


def test_docstrings_say_which_releases_have_a_class_and_a_field():
    assert "Releases: 2025-06-18, 2025-11-25, 2026-07-28." in mcp.ResourceLink.__doc__
    source = inspect.getsource(mcp.Tool)
    after_execution = source.partition("execution:")[2]
    assert after_execution.split('"""')[1] == "Releases: 2025-11-25."
    assert f"Releases: {', '.join(support.RELEASES)}." in source.partition("name: str")[2]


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
        mcp.CallToolResult(content=[], isError=None)


def test_a_deprecated_feature_warns_when_constructed_and_at_no_other_time():
    with pytest.warns(MCPDeprecationWarning, match="Root is deprecated") as caught:
        mcp.Root(uri="file:///tea")
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        data = {"roots": [{"uri": "file:///tea"}]}
        result = mcp.parse_result("roots/list", data, revision="2025-06-18")
        mcp.convert(mcp.convert(result, to="2026-07-28").value, to="2024-11-05")
        mcp.build_response(1, result, revision="2025-11-25")
        line = mcp.build_message("roots/list", id=1, revision="2025-11-25").model_dump_json()
        assert mcp.parse_message(line, revision="2025-11-25").id == 1


def test_only_the_releases_in_use_are_imported():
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
    assert done.out == "v2025_03_26\n", done.err
