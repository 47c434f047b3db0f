"""Small schemas, each with values that its models must round-trip or reject."""

import json
from pathlib import Path

import jsonschema
import pytest

from codegen.model.types import Ref
from codegen.model.values import accepts
from tests import support

CASES = support.cases("types.toml") + support.cases("more_types.toml")


@pytest.mark.parametrize("case", CASES)
def test_models_json_schema_and_the_model_agree_with_the_labels(case):
    schema = support.schema(case["ts"])
    module = support.build(schema)
    document = json.loads(Path(module.__file__).with_name("schema.json").read_text())
    checker = jsonschema.Draft202012Validator({**document, "$ref": "#/$defs/T"})
    for text in case["valid"] + case["invalid"]:
        value, valid = json.loads(text), text in case["valid"]
        assert support.verdict(module, "T", value) == (
            support.canonical(value) if valid else None
        ), text
        assert accepts(schema, Ref("T"), value) == valid, text
        if "(?<" not in case["ts"]:
            assert checker.is_valid(value) == valid, text
    assert support.adapter(module, "T").json_schema()


def test_a_rest_item_may_stand_in_the_middle():
    module = support.build("export type T = [string, ...number[], boolean];")
    for value in (["a", True], ["a", 1, 2.5, False]):
        assert support.verdict(module, "T", value) == support.canonical(value)
    for value in (["a"], ["a", 1], ["a", True, 1]):
        assert support.verdict(module, "T", value) is None


def test_a_pattern_ends_where_javascript_says():
    module = support.build("/** @pattern ^\\d.$ */ export type T = string;")
    assert support.verdict(module, "T", "1a") == '"1a"'
    assert [support.verdict(module, "T", v) for v in ("1a\n", "٣a", "1\r")] == [None] * 3


def test_all_cases_pass_the_type_checkers_and_linters(cli, here):
    for at, case in enumerate(CASES):
        support.write(f"schemas/case{at}/schema.ts", case.values[0]["ts"])
    assert cli("generate", "schemas", "--out", "pkg").code == 0
    # An alias keeps the name that its schema gave it, in CamelCase or not.
    ruff = ["ruff", "check", "--isolated", "--ignore", "PYI042"]
    for tool in (
        ["mypy", "--strict"],
        ["pyright"],
        ["black", "--check"],
        ruff,
    ):
        done = support.python("-m", *tool, "pkg")
        assert done.code == 0, done.out + done.err


@pytest.mark.parametrize("arm", ['"v{0}"', '{{ kind: "k{0}"; n: number }}'])
def test_a_flat_union_of_three_thousand_members_is_ordinary(arm):
    module = support.build("export type T = " + " | ".join(map(arm.format, range(3000))))
    value = {"kind": "k2999", "n": 1} if "kind" in arm else "v2999"
    assert support.verdict(module, "T", value) == support.canonical(value)
    assert support.verdict(module, "T", "v3000") is None


def test_types_and_the_packages_own_names_step_aside_for_each_other():
    provided = ["build_message", "build_response", "parse_message", "parse_result", "METHODS"]
    types = "".join(f"export interface {name} {{ a: 1 }}" for name in [*provided, "Message"])
    module = support.build(types + 'export type ClientRequest = R; interface R { method: "r" }')
    assert [getattr(module, f"{name}_")().a for name in provided] == [1] * len(provided)
    assert module.Message().a == 1
    assert isinstance(module.build_response(1, {}), module.Message_)


@pytest.mark.parametrize(
    "name", ["build_message", "build_response", "parse_message", "parse_result", "METHODS"]
)
def test_a_type_has_the_same_name_before_its_protocol_has_methods(name):
    module = support.build(f"export interface {name} {{ a: 1 }}")
    assert getattr(module, f"{name}_")().a == 1
