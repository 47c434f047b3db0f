"""Names, imports, what is left out, and the user's adjustments."""

import pytest

from codegen.errors import InputError
from codegen.model import snapshot
from codegen.model.spelling import outline
from codegen.typescript.resolve import Options, adjust
from tests import support


def shape(schema, name):
    return " ".join(line.strip() for line in outline(schema, name))


def test_inline_objects_are_named_for_their_place_whatever_surrounds_them():
    text = """export interface Pot {
      lid: { knob: { size: 1 } }; cups: { ml: 1 }[]; by: Record<string, { n: 1 }>;
      heat: { kind: "gas" } | { kind: "coil" }; at: { x: 1; z: 1 } | { y: 1; z: 1 }; box: Box<Cup>;
    } interface Box<V> { v: V } interface Cup { c: 1 }"""
    names = set(support.schema(text).declarations)
    expected = "Pot PotLid PotLidKnob PotCupsItem PotByValue PotHeatGas PotHeatCoil PotAtX1 PotAtY1 BoxOfCup Cup"
    assert names == set(expected.split())
    assert names < set(
        support.schema("export interface Other { lid: { a: 1 } }\n" + text).declarations
    )


def test_a_declared_name_wins_over_an_inline_one():
    schema = support.schema(
        "export interface Pot { lid: { a: 1 } } export interface PotLid { b: 1 }"
    )
    assert shape(schema, "PotLid") == "PotLid { b: 1 }"
    assert shape(schema, "Pot") == "Pot { lid: Pot_Lid }"


def test_namespaces_prefix_their_names_and_enums_give_constants():
    schema = support.schema(
        """export namespace A.B { export interface C { d: D } interface D { e: 1 } export const N = 2 }
        export enum Tea { Black = "b" }"""
    )
    assert set(schema.declarations) == {"ABC", "ABD", "Tea"}
    assert {c.name: c.value for c in schema.constants} == {"ABN": 2, "TeaBlack": "b"}


def test_constants_of_every_kind_reach_python():
    module = support.build(
        """export const A = `v${1}`, B = [1, { c: null }] as const, C: number = -(2 ** 3), T = true;
        export declare const D: T["a"]; export interface T { a: "x" }"""
    )
    assert (module.A, module.B, module.C, module.D, module.T_) == (
        "v1",
        [1, {"c": None}],
        -8,
        "x",
        True,
    )


def test_imports_and_re_exports():
    files = {
        "a.ts": 'export interface A { n: 1 } export interface Same { s: 1 } export * from "./deep"',
        "deep/index.d.ts": 'import type { A } from "../a.js"; interface Deep { a: A }',
        "b.ts": "export default interface B { b: 1 } export interface Hidden { h: 1 }",
    }
    text = """import { A as X } from "./a.js"; import * as all from "./a"; import B from "./b";
    export type * from "./deep"; export { A as Renamed } from "./a";
    export interface Same { x: X; y: all.Same; z: import("./b").Hidden[]; b: B }"""
    schema = support.schema(text, files=files)
    assert {d.name for d in schema.own() if d.exported} == {"Same", "Renamed", "Deep"}
    assert shape(schema, "Same") == "Same { x: Renamed y: Same_ z: Hidden[] b: B }"
    assert schema.declarations["Deep"].doc.file == "deep/index.d.ts"
    assert schema.sha256 != support.schema(text, files=files | {"b.ts": files["b.ts"] + " "}).sha256


def test_what_is_not_data_is_left_out_and_counted():
    found = support.resolved(
        """export function f() { for (;;) {} } export class C {} export interface Api { get(): void }
        export type Handler = () => void; export interface G<X> { x: X }
        export interface T { at?: Date; id: string | symbol }"""
    )
    assert list(found.schema.declarations) == ["T"]
    assert found.notices == (
        "schema.ts:3: T.at takes no value: JSON cannot hold Date",
        "schema.ts:3: an arm of T.id takes no value: JSON cannot hold symbol",
        "schema.ts: left out 4 declarations (not data): f, C, Api, Handler",
        "schema.ts: left out 1 declaration (generic without defaults): G",
    )


NEEDY = "export interface T { at: Date; n: 1 } export interface U extends T {} export type V = 1"


def test_an_override_or_an_exclusion_settles_a_need():
    assert (
        shape(support.schema(NEEDY, overrides={"T.at": "V | string"}), "U")
        == "U { at: V | string n: 1 }"
    )
    assert shape(support.schema(NEEDY, exclude=["T.at"]), "U") == "U { n: 1 }"
    assert list(support.schema(NEEDY, exclude=["T"]).declarations) == ["V"]


def test_an_override_must_be_one_type():
    with pytest.raises(InputError, match="one TypeScript type"):
        support.schema(NEEDY, overrides={"T.at": "1; type X = 2"})


@pytest.mark.parametrize(
    "options",
    [
        {"overrides": {"Tool.inputSchema.properties": "{ [key: string]: object | boolean }"}},
        {"overrides": {"Result._meta": "{ trace: Cursor }", "RequestId": "string | integer"}},
        {
            "overrides": {"Tool.name": "/** @maxLength 9 */ string"},
            "exclude": ["BaseMetadata.title"],
        },
    ],
)
def test_adjusting_a_snapshot_equals_adjusting_the_text(options):
    text = support.pinned_file("2025-11-25").read_text("utf-8")
    from_text = support.schema(text, "2025-11-25", **options)
    from_snapshot = adjust(support.builtin("2025-11-25"), Options(**options)).schema
    assert from_text != support.builtin("2025-11-25")
    assert snapshot.dumps(from_snapshot) == snapshot.dumps(from_text)


def test_a_file_imported_for_its_effects_cannot_add_members_unnoticed():
    text = 'import "./style.css"; import "./more"; export interface T { a: 1 }'
    assert list(support.schema(text, files={"more.ts": ""}).declarations) == ["T"]
    with pytest.raises(InputError, match=r"more\.ts:1:1: error: adding to another file"):
        support.schema(
            text, files={"more.ts": 'declare module "./schema" { interface T { b: 1 } }'}
        )


@pytest.mark.parametrize(
    "start",
    ["interface Part$1 { a: { b: 1 }; next?: Part$1 }", 'import { P as Part$1 } from "./chunk";'],
)
def test_a_bundlers_alias_is_the_class_itself(start):
    found = support.resolved(
        f"""{start} type Part = Part$1; declare const Part: {{ make(): Part }};
        interface Text extends Part$1 {{ text: string }} export {{ Part, type Text }};""",
        files={"chunk.d.ts": "interface Part { a: { b: 1 }; next?: Part } export { Part as P }"},
    )
    assert set(found.schema.declarations) == {"Part", "PartA", "Text"}
    assert shape(found.schema, "Part") == "Part { a: PartA next?: Part }"
    assert found.notices == ()
    module = support.build(found.schema)
    assert issubclass(module.Text, module.Part) and module.Part.__name__ == "Part"


def test_an_alias_of_a_type_with_another_name_stays_an_alias():
    schema = support.schema("interface Piece { a: 1 } export type Part = Piece")
    assert shape(schema, "Part") == "Part = Piece"
