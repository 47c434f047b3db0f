"""`any` and `{}`, which operators tell from `unknown` and `object`, though the wire does not."""

import itertools
import json
import subprocess
from pathlib import Path

import pytest

from codegen.model.spelling import spell
from codegen.model.types import Ref, union
from tests import support

GENERICS = """type F<T> = T extends string ? "s" : "n"; type G<T> = string extends T ? "s" : "n";
interface Box<T> { item: T; lid: { of: T } } type Loose = unknown;"""
ANSWERS = {
    "F<any>": '"s" | "n"',
    "F<unknown>": '"n"',
    "F<any | null>": '"s" | "n"',
    "F<Loose | string>": '"n"',
    'F<Box<any>["item"]>': '"s" | "n"',
    'F<Box<unknown>["item"]>': '"n"',
    "G<Object>": '"s"',
    "G<{}>": '"s"',
    "G<object>": '"n"',
    "F<Exclude<any, string>>": '"s" | "n"',
    "F<Extract<any, number>>": '"s" | "n"',
    "F<NonNullable<any | null>>": '"s" | "n"',
    "F<keyof any>": '"s" | "n"',
    "keyof unknown": "never",
}


@pytest.mark.parametrize("order", [list, reversed])
def test_an_answer_does_not_depend_on_what_was_asked_before(order):
    asked = list(order(list(ANSWERS)))
    aliases = "".join(f"export type T{n} = {written};" for n, written in enumerate(asked))
    schema = support.schema(GENERICS + aliases)
    found = [spell(schema, union(schema.arms(Ref(f"T{n}")))) for n in range(len(asked))]
    assert found == [ANSWERS[written] for written in asked]


def test_the_answers_are_the_compilers(tmp_path):
    support.npm("typescript")
    lines = [GENERICS]
    for written, answer in ANSWERS.items():
        for a, b in itertools.permutations([written, answer]):
            lines.append(f"{{ const v: [{a}] = null! as [{b}]; }}")
    file = support.write(tmp_path / "cases.ts", "\n".join(lines))
    command = [support.program("node"), Path(__file__).parents[1] / "oracle.js", file]
    assert json.loads(subprocess.run(command, capture_output=True, check=True).stdout) == {}


@pytest.mark.parametrize(("a", "b"), [("any", "unknown"), ("unknown", "any")])
def test_instances_share_a_name_unless_they_differ(a, b):
    schema = support.schema(
        f"""{GENERICS} export interface T {{
          one: Box<Box<{a}>>; two: Box<Box<{b}>>; either: Box<{a}> | Box<{b}>; x: F<{a}>; y: F<{b}>
        }}"""
    )
    boxes = {"BoxOfUnknown", "BoxOfUnknownLid", "BoxOfBoxOfUnknown", "BoxOfBoxOfUnknownLid"}
    assert set(schema.declarations) == {"T", "FOfAny", "FOfUnknown", *boxes}
    assert schema.object("T").get("either").type == Ref("BoxOfUnknown")
    assert spell(schema, schema.declarations["FOfAny"].body) == '"s" | "n"'


def test_unknown_for_a_default_of_any_is_the_exported_class():
    schema = support.schema(
        "export interface T { a: Box<unknown> } export interface Box<V = any> { v: V }"
    )
    assert list(schema.declarations) == ["Box", "T"]
