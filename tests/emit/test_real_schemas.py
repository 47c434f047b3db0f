"""The committed MCP models against upstream's own data."""

import json
import re
from functools import cache
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegen.model.types import Ref
from tests import drawing, support

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@cache
def json_schema(revision, name):
    path = Path(support.models(revision).__file__).with_name("schema.json")
    return jsonschema.Draft202012Validator(
        {**json.loads(path.read_text()), "$ref": f"#/$defs/{name}"}
    )


def check(revision, name, value, valid):
    expected = support.canonical(value) if valid else None
    assert support.verdict(support.models(revision), name, value) == expected, (name, value)
    assert json_schema(revision, name).is_valid(value) == valid, (name, value)


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_every_export_is_there(revision):
    text = support.pinned_file(revision).read_text("utf-8")
    names = re.findall(r"^export (?:interface|type|const) (\w+)", text, re.MULTILINE)
    assert len(names) > 80
    assert [name for name in names if not hasattr(support.models(revision), name)] == []
    jsonschema.Draft202012Validator.check_schema(json_schema(revision, "Tool").schema)


@pytest.mark.parametrize("revision", support.RELEASES)
def test_labelled_wire_values(revision):
    cases = support.wire_cases(revision)
    assert len(cases) > 800
    for case in cases:
        check(revision, case["type"], case["value"], case["valid"])


def test_official_examples():
    examples = support.official_examples()
    assert len(examples) == 129
    for name, value in examples:
        check("2026-07-28", name, value, True)


@pytest.mark.parametrize("revision", support.REVISIONS)
@settings(max_examples=8)
@given(rng=st.randoms(use_true_random=True))
def test_values_drawn_from_the_model_round_trip(revision, rng):
    schema, module = support.builtin(revision), support.models(revision)
    for name in schema.declarations:
        value = drawing.value_of(rng, schema, Ref(name), extra=True)
        assert support.verdict(module, name, value) == support.canonical(value), name


@pytest.mark.parametrize(
    ("path", "name", "value"),
    [
        (
            "@types/geojson/index.d.ts",
            "GeoJSON",
            {
                "type": "Feature",
                "geometry": {"type": "Point", "coordinates": [1, 2.5]},
                "properties": None,
                "bbox": [0, 0, 1, 1],
            },
        ),
        (
            "@vscode/debugprotocol/lib/debugProtocol.d.ts",
            "StoppedEvent",
            {"seq": 1, "type": "event", "event": "stopped", "body": {"reason": "step"}},
        ),
        ("vscode-languageserver-types/lib/esm/main.d.ts", "Position", {"line": 1, "character": 2}),
        (
            "devtools-protocol/types/protocol.d.ts",
            "RuntimeRemoteObject",
            {"type": "object", "value": None},
        ),
    ],
    ids=lambda each: each if isinstance(each, str) and "/" not in each else "",
)
def test_other_packages_generate_and_build_every_model(cli, path, name, value):
    assert cli("generate", f"other={support.npm(path)}", "--out", "pkg").code == 0
    script = """
import sys, json, pydantic, pkg.other as other
for name in sorted(other.__all__, reverse=True):
    if isinstance(model := getattr(other, name), type) and issubclass(model, pydantic.BaseModel):
        model.model_rebuild()
        assert model.__pydantic_complete__, name
checker = pydantic.TypeAdapter(getattr(other, sys.argv[1]))
print(checker.dump_json(checker.validate_json(sys.argv[2])).decode())
"""
    done = support.python("-c", script, name, json.dumps(value))
    assert done.code == 0, done.err
    assert json.loads(done.out) == value
