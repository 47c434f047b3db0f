"""`generate --unified`: on revisions that do not exist yet, and on schemas of other shapes."""

import importlib
import json
import re

import pytest

from tests import support

NEW = "2026-07-28"


def unified(folder="pkg"):
    return importlib.import_module(f"{support.load(folder).__name__}.unified")


def generated(cli, *texts):
    for year, text in enumerate(texts, 2030):
        support.write(f"schemas/{year}-01-01/schema.ts", text)
    done = cli("generate", "schemas", "--unified", "--out", "pkg")
    assert done.code == 0, done.err
    return unified()


def test_conversion_reaches_into_maps_tuples_and_recursive_types(cli):
    text = """
        export interface Leaf { name: string; COLOUR }
        export type Tree = Leaf | Tree[];
        export interface Garden { tree: Tree; beds: { [name: string]: [Leaf, number] } }
    """
    support.write("pyproject.toml", '[[tool.mcp-typegen.conversions]]\ndrop = "Leaf.colour"')
    models = generated(cli, text.replace("COLOUR", ""), text.replace("COLOUR", "colour?: string"))
    leaf = {"name": "n", "colour": "green"}
    garden = models.Garden.model_validate({"tree": [[[[leaf]]]], "beds": {"a": [leaf, 1]}})
    outcome = models.convert(garden, to="2030-01-01")
    assert [each.path for each in outcome.changes] == [
        "$.tree[0][0][0][0].colour",
        "$.beds.a[0].colour",
    ]
    assert "colour" not in outcome.value.model_dump_json()


def test_a_field_takes_the_values_of_every_release(cli):
    models = generated(
        cli,
        "export interface Pot { size: number; lid: 'on'; /** @maxItems 1 */ cups: string[] }",
        "export interface Pot { size: string; lid?: 'on' | 'off' | null; cups: number[] }",
    )
    old = models.Pot(size=1, lid="on", cups=["a"])
    new = models.Pot.model_validate({"size": "big", "lid": None, "cups": [1, 2]})
    assert models.convert(old, to="2030-01-01").changes == ()
    assert models.convert(new, to="2031-01-01").value.model_dump() == new.model_dump()
    with pytest.raises(models.ConversionError, match=r"\$.size: 2031-01-01 refuses it") as refused:
        models.convert(old, to="2031-01-01")
    assert refused.value.revisions == ("2030-01-01",)


def test_mcps_defaults_are_not_another_protocols(cli):
    models = generated(
        cli, "export interface Pot { a?: 1 }", "export interface Pot { ttlMs: number }"
    )
    with pytest.raises(models.ConversionError, match="requires 'ttlMs'"):
        models.convert(models.Pot(), to="2031-01-01")
    assert not any("mcp_rules" in path for path in support.tree("pkg"))


def test_a_schemas_names_step_aside_for_those_of_the_package(cli):
    models = generated(
        cli,
        "export interface Converted { a: 1 } export interface Lid { b: 1 }",
        "export interface Converted { a: 1 } export type Lid = string",
    )
    assert type(models.convert(models.Converted_(), to="2030-01-01")) is models.Converted
    old_lid = models.convert(models.Lid(), to="2030-01-01").value
    assert (type(old_lid).__name__, models.Lid_v2031_01_01) == ("Lid", str)


def test_schema_text_stays_text(cli):
    models = generated(cli, *support.HOSTILE)
    key = next(info.alias for info in models.Pot.model_fields.values() if info.alias)
    pot = models.Pot.model_validate({"a": key, "b": 1})
    filled = models.convert(pot, to="2031-01-01").value.model_dump()
    assert filled == {"a": key, "b": 1, key: 1}
    assert support.python("-m", "black", "--check", "pkg").code == 0


def test_it_covers_the_releases_and_needs_one(cli):
    support.write("pot.ts", "export interface Pot { a: 1 }")
    done = cli("generate", "pot.ts", "--unified", "--out", "pkg")
    assert (done.code, "dated" in done.err) == (2, True)
    assert cli("generate", "pot.ts", "2030-01-01=pot.ts", "--unified", "--out", "pkg").code == 0
    assert unified().REVISIONS == ("2030-01-01",)
    done = cli("generate", "unified=pot.ts", "2030-01-01=pot.ts", "--unified", "--out", "pkg")
    assert (done.code, "'unified'" in done.err) == (2, True)


def test_it_follows_a_revision_that_is_rebuilt_alone_and_goes_when_turned_off(cli):
    sources = ["2030-01-01/", "2031-01-01/"]
    settings = f"[tool.mcp-typegen]\nsources = {json.dumps(sources)}\nout = 'pkg'\nunified = true"
    support.write("pyproject.toml", settings)
    for source in sources:
        support.write(f"{source}schema.ts", "export interface Pot { a: 1 }")
    assert cli("generate").code == 0
    support.write("2031-01-01/schema.ts", "export interface Pot { a: 1; b?: 1 }")
    assert cli("generate", "2031-01-01").code == 0
    assert list(unified().Pot.model_fields) == ["a", "b"]
    assert cli("generate", "--check").out == "pkg: up to date\n"
    assert cli("generate", "--no-unified").code == 0
    assert [path for path in support.tree("pkg") if re.search("unified", path)] == []


def test_an_extensions_params_are_converted_in_a_package_of_late_releases(cli):
    old, version = "2025-11-25", "io.modelcontextprotocol/protocolVersion"
    support.write(
        "poke.ts",
        """import type { JSONRPCRequest, RequestParams } from "mcp";
        export interface PokeRequest extends JSONRPCRequest {
          method: "poke/it"; params?: RequestParams }""",
    )
    support.write(
        "pyproject.toml",
        f"""[tool.mcp-typegen]
        sources = ["{old}", "{NEW}"]
        extensions."com.example/poke" = {{ source = "poke.ts", revisions = ["{old}", "{NEW}"] }}""",
    )
    done = cli("generate", "--unified", "--out", "pkg")
    assert done.code == 0, done.err
    mcp = unified()
    package = mcp.__name__.removesuffix(".unified")
    homes = ("v2025_11_25", "v2026_07_28")
    pokes = [importlib.import_module(f"{package}.{home}.extensions.poke") for home in homes]

    def sent(params, revision):
        built = mcp.build_message("poke/it", params, id=1, revision=revision, extensions=pokes)
        return built.model_dump().get("params")

    assert sent(None, NEW)["_meta"][version] == NEW
    assert sent(None, old) is None
    assert sent({"a": 1, "_meta": {version: NEW}}, old) == {"a": 1}
    assert sent({"_meta": {version: NEW}}, old) == {}
