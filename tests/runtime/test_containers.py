"""The errors of a bad value stay small, whatever its shape."""

import pytest
from mcp_models import v2026_07_28 as m
from pydantic import TypeAdapter, ValidationError

from tests import support


def errors_of(hint, value):
    with pytest.raises(ValidationError) as caught:
        TypeAdapter(hint).validate_python(value)
    return caught.value.errors()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ReadResourceResult", {"contents": [{}] * 1000, "ttlMs": 0, "cacheScope": "public"}),
        ("CallToolResult", {"content": [{"type": "text"}] * 1000}),
        ("ServerCapabilities", {"experimental": dict.fromkeys(map(str, range(1000)), 1)}),
        ("ServerCapabilities", {"experimental": {"a": {"b": [[float("inf")] * 1000]}}}),
        ("SamplingMessage", {"role": "user", "content": [{"type": "text"}] * 1000}),
        ("InputResponses", dict.fromkeys(map(str, range(1000)), 1)),
    ],
)
def test_a_list_or_a_map_stops_at_its_first_fault(name, value):
    assert len(errors_of(getattr(m, name), {"resultType": "complete", **value})) < 3


def test_a_tuple_stops_at_its_first_fault():
    module = support.build("export type T = [string, ...number[]]")
    assert len(errors_of(module.T, ["a"] * 1000)) == 1


def test_a_fault_deep_in_a_recursive_union_is_one_error():
    value = float("inf")
    for _ in range(100):
        value = {"k": value}
    assert len(errors_of(m.JSONObject, value)) == 1


def test_a_long_key_is_kept_but_not_copied_into_each_error():
    keys = ["k" * 100_000 + ending for ending in "ab"]
    good = {key: {"action": "cancel"} for key in keys}
    assert support.verdict(m, "InputResponses", good) == support.canonical(good)
    errors = errors_of(m.InputResponses, {keys[0]: {"role": 1, "model": 1, "stopReason": 1}})
    assert len(errors) == 5
    assert all(len(error["loc"][0]) < 300 for error in errors)


@pytest.mark.parametrize("key", [1, b"k", ("k",) * 1000])
def test_a_key_is_a_string(key):
    with pytest.raises(ValidationError, match="valid string"):
        m.ServerCapabilities(experimental={key: {}})


@pytest.mark.parametrize("name", ["ContentBlock", "PrimitiveSchemaDefinition", "InputRequest"])
@pytest.mark.parametrize("tag", ["t" * 10_000, ["t" * 10_000]], ids=["string", "list"])
def test_a_bad_tag_is_not_copied_into_its_error(name, tag):
    (error,) = errors_of(getattr(m, name), {"type": tag, "method": tag})
    assert error["msg"].startswith("Input should have '")
    assert len(str({**error, "input": None})) < 300


def test_a_recursive_union_does_not_copy_a_bad_tag_either():
    module = support.build("export type T = { k: 'a'; next?: T } | { k: 'b'; next?: T }")
    (error,) = errors_of(module.T, {"k": "a", "next": {"k": "t" * 10_000}})
    assert len(str({**error, "input": None})) < 300
