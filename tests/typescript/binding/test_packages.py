"""`imports` in the configuration, which says where a package's declarations are."""

import json
import re
import shutil

import pytest
from pydantic import ValidationError

from tests import support

SCHEMA = """import type { Base } from "pkg";
export interface A extends Base { /** @deprecated */ own?: 1 }"""
MAPPED = '[tool.mcp-typegen.imports]\npkg = "vendor/index.d.ts"\n'


@pytest.fixture
def project(here):
    support.write("schema/a.ts", SCHEMA)
    support.write("vendor/index.d.ts", 'export * from "./lib/base";')
    support.write("vendor/lib/base.d.ts", "export interface Base { id: string }")
    support.write("pyproject.toml", MAPPED)
    return here


def test_the_errors_advice_works_as_it_is_written(cli, here):
    support.write("a.ts", SCHEMA)
    support.write("node_modules/pkg/index.d.ts", "export interface Base { id: string }")
    refused = cli("generate", "a.ts", "--out", "out")
    assert refused.code == 2
    table, entry = re.search(r'(\[tool\.\S+\]).* like (".*")', refused.err).groups()
    support.write("pyproject.toml", f"{table}\n{entry}\n")
    assert cli("generate", "a.ts", "--out", "out").code == 0
    assert support.load("out").revision("a").A(id="x").model_dump() == {"id": "x"}


def test_a_rerun_notices_a_change_in_an_imported_file(cli, project):
    generate = ("generate", "schema/a.ts", "--out", "out")
    assert cli(*generate).code == 0
    assert "up to date" in cli(*generate).out
    support.write("vendor/lib/base.d.ts", "export interface Base { id: number }")
    assert cli(*generate, "--check").code == 1
    assert cli(*generate).code == 0
    with pytest.raises(ValidationError):
        support.load("out").revision("a").A(id="x")


def test_the_output_does_not_depend_on_where_the_package_lies(cli, project):
    assert cli("generate", "schema/a.ts", "--out", "out").code == 0
    moved = shutil.move("vendor", project / "elsewhere")
    support.write("pyproject.toml", MAPPED.replace("vendor", moved.as_posix()))
    assert cli("generate", "schema/a.ts", "--out", "out", "--check").code == 0


def test_paths_are_from_the_configurations_folder(cli, project, monkeypatch):
    monkeypatch.chdir("schema")
    assert cli("generate", "a.ts", "--out", "out").code == 0


def test_diff_and_deprecations_follow_imports(cli, project):
    assert "A.own" in cli("deprecations", "schema/a.ts").out
    support.write("b.ts", "export interface A { own?: 1 }")
    assert "Base.id" in cli("diff", "b.ts", "schema/a.ts").out


def test_validate_follows_imports(cli, project):
    support.write(
        "schema/a.ts",
        """import type { Base } from "pkg";
        export interface JSONRPCRequest { jsonrpc: "2.0"; id: number; method: string }
        export interface PourRequest extends JSONRPCRequest { method: "pour"; params: Base }
        export type ClientRequest = PourRequest;""",
    )
    for identifier, code in (("x", 0), (1, 1)):
        message = {"jsonrpc": "2.0", "id": 1, "method": "pour", "params": {"id": identifier}}
        support.write("log.jsonl", json.dumps(message))
        assert cli("validate", "schema/a.ts", "log.jsonl").code == code


def test_a_schema_in_a_commit_takes_its_packages_from_the_disk(cli, project):
    support.write(".gitignore", "vendor\n")
    support.commit(project)
    assert cli("diff", "main:schema/a.ts", "schema/a.ts").code == 0


def test_a_file_may_wrap_its_declarations_in_declare_module(cli, project):
    support.write("vendor/index.d.ts", 'declare module "pkg" { interface Base { n: 2 } }')
    assert cli("generate", "schema/a.ts", "--out", "out").code == 0
    assert support.load("out").revision("a").A.model_validate({"n": 2}).n == 2


def test_adding_to_a_package_is_refused(cli, project):
    support.write("schema/a.ts", SCHEMA + 'declare module "pkg" { interface Base { more: 1 } }')
    assert "adding to another file" in cli("generate", "schema/a.ts", "--out", "out").err


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('pkg = "gone.d.ts"', "maps it to gone.d.ts, which is not a file"),
        ('pkg = "vendor"', "maps it to vendor, which is not a file"),
        ('pkgs = "vendor/index.d.ts"', "did you mean 'pkgs'?"),
        ("pkg = 1", "must be the path of a file"),
        ('socket.io = "x.d.ts"', "put a name that has a dot in quotes"),
        ('"./a" = "x.d.ts"', "a relative import needs no entry"),
    ],
)
def test_a_bad_entry_is_explained(cli, project, entry, cause):
    support.write("pyproject.toml", f"[tool.mcp-typegen.imports]\n{entry}\n")
    refused = cli("generate", "schema/a.ts", "--out", "out")
    assert refused.code == 2 and cause in refused.err


TEXT = {"type": "text", "value": "Tea", "data": {"x": 1}}
CELL = {"cell_type": "markdown", "metadata": {"tags": ["a"], "x": [1]}, "source": ["# Tea"]}


@pytest.mark.parametrize(
    ("source", "package", "main_file", "name", "good", "bad"),
    [
        (
            "@types/mdast/index.d.ts",
            "unist",
            "@types/unist/index.d.ts",
            "Root",
            {"type": "root", "children": [{"type": "heading", "depth": 1, "children": [TEXT]}]},
            {"type": "root", "children": [], "position": {"start": 1}},
        ),
        (
            "@jupyterlab/nbformat/lib/index.d.ts",
            "@lumino/coreutils",
            "@lumino/coreutils/types/index.d.ts",
            "INotebookContent",
            {"metadata": {}, "nbformat": 4, "nbformat_minor": 5, "cells": [CELL]},
            {"metadata": {}, "nbformat": 4, "nbformat_minor": 5, "cells": [{"source": 1}]},
        ),
    ],
    ids=["mdast", "nbformat"],
)
def test_published_packages(cli, source, package, main_file, name, good, bad):
    entry = f"{json.dumps(package)} = {json.dumps(str(support.npm(main_file)))}"
    support.write("pyproject.toml", f"[tool.mcp-typegen.imports]\n{entry}\n")
    done = cli("generate", f"other={support.npm(source)}", "--out", "out")
    assert done.code == 0, done.err
    module = support.load("out").revision("other")
    assert support.verdict(module, name, good) == support.canonical(good)
    assert support.verdict(module, name, bad) is None
