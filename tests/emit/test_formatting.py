"""Black sees only some statements, so check that it would change none of the others."""

import json

import black
import pytest
from hypothesis import given, settings

from codegen.emit import package
from codegen.emit.plan import Module, RevisionPlan
from codegen.protocol import lifecycle
from codegen.protocol.extensions import Entry
from tests import drawing, support

BITS = ['"', "'", "\\", '"""', " ", "\n * ", "\n *   ", "\t", "茶" * 20, "é", "x" * 39, "a b " * 9]
BITS += ["{@includeCode x}", "\\N", "#", ",", "1e+21", "- item", "\x0c", "\u2028"]


def module(schema):
    return Module(schema, lifecycle.history([schema])[schema.name])


def assert_formatted(plan):
    for name, text in package.revision(plan).items():
        if name.endswith(".py"):
            assert text == black.format_str(text, mode=black.Mode()), name


@settings(max_examples=3)
@given(drawing.BATCHES)
def test_awkward_text_and_drawn_types(rng):
    def words():
        return "".join(rng.choices(BITS, k=rng.randrange(4)))

    text = drawing.schema_text(rng)
    for n in range(60):
        tag = rng.choice(["", f"\n * @deprecated {words()}"])
        key, value = json.dumps(f"k{words()}"), json.dumps(words())
        text += f"""
            /** {words()} {tag} */
            export interface I{n} {{ /** {words()} {tag} */ {key}?: {value} | 1e21; k2: {value} }}
            /** {words()} {tag} */ export type A{n} = {value} | A{n}[];
            /** {words()} */ export const C{n} = {rng.choice([value, "1e21", f"[{value}] as const"])};
        """
    assert_formatted(RevisionPlan(module(support.schema(text)), "full"))


@settings(max_examples=1)
@given(drawing.BATCHES)
def test_lines_of_any_length(rng):
    def name(start):
        return start + "x" * rng.randrange(1, 45)

    a, b, c = name("A"), name("B"), name("C")
    text = f"""
        export interface {a} {{ tag: "a" }} export interface {b} {{ tag: "b" }}
        export interface {c} {{ {name("c")}: number }}
    """
    types = [a, f"{a} | {b}", f"({a} | {c})[]", f"Record<string, {a} | {b} | null>"]
    types += [f"[{a}, {b}]", f"string | {c}[]", f'"{a}"', f'"{a}" | "{b}"', "unknown"]
    for n, type_ in enumerate(types * 3):
        tag = rng.choice(["", "/** @deprecated */"])
        text += f"""
            {tag} export interface {name(f"I{n}")} {{ {name("aB")}: {type_}; {tag} {name("c")}?: {type_} }}
            export type {name(f"U{n}")} = {type_};
        """
    assert_formatted(RevisionPlan(module(support.schema(text)), "full"))


@pytest.mark.parametrize(
    "text",
    [
        "export type A = string",
        "export interface A {}",
        "/** @deprecated */ export interface A { a: 1 }",
        "/** @deprecated */ export type A = 1",
        "export interface N { method: 'n' } export type ClientNotification = N",
    ],
)
def test_nearly_empty_modules(text):
    core = support.schema(text)
    extension = (Entry("a.b/c"), module(support.schema(text, "c", core=core)))
    assert_formatted(RevisionPlan(module(core), "none", (extension,)))
