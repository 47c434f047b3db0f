"""Every kind of SOURCE."""

import json
import shutil

import pytest

from tests import support

POT = "export interface Pot { size: number }"


def names(cli, *sources):
    shutil.rmtree("out", ignore_errors=True)
    done = cli("generate", *sources, "--out", "out")
    assert done.code == 0, done.err
    return support.load("out").REVISIONS


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("my pots/pot.d.ts", ("pot",)),
        ("spec/schema/2030-01-01/schema.ts", ("2030-01-01",)),
        ("spec/schema/draft", ("draft",)),
        ("spec/schema", ("2030-01-01", "draft")),
        ("spec/", ("2030-01-01", "draft")),
        ("2031-01-01=my pots/pot.d.ts", ("2031-01-01",)),
        ("mine=2024-11-05", ("mine",)),
    ],
)
def test_paths_and_names(cli, source, expected):
    for path in (
        "my pots/pot.d.ts",
        *(f"spec/schema/{n}/schema.ts" for n in ("2030-01-01", "draft")),
    ):
        support.write(path, POT)
    assert names(cli, source) == expected


def test_a_git_ref_is_read_with_its_imports(cli):
    support.write("api/schema.ts", 'import { Size } from "./size.js"; export type Pot = Size')
    support.write("api/size.ts", "export type Size = 1")
    support.commit(".")
    support.write("api/size.ts", "export type Size = 1 | 2")
    assert names(cli, "main:api") == ("api",)
    done = cli("diff", "main:api/schema.ts", "api/schema.ts", "--format", "json")
    assert [(c["rule"], c["files"]["new"]) for c in json.loads(done.out)["changes"]] == [
        ("value-added", "size.ts")
    ]
    assert "no commit 'mane'" in cli("diff", "mane:api", "api").err
    assert "main:apo is missing" in cli("diff", "main:apo", "api").err
    assert "no commit" in cli("diff", "--", "--output=x:api", "api").err


@pytest.mark.parametrize(
    "source",
    [
        "HEAD@{2099-01-01 00:00:00}:a:b/pot.ts",
        "main@{2099-01-01T09:30}:./a:b/pot.ts",
        "main^{/Star{1}t|fix: x}:a:b/pot.ts",
        "pot=HEAD@{2099-01-01 00:00:00}:a:b/pot.ts",
        ":a:b/pot.ts",
        ":0:a:b/pot.ts",
    ],
)
def test_a_git_source_is_split_where_git_splits_it(cli, source):
    support.write("a:b/pot.ts", POT)
    support.commit(".")
    shutil.rmtree("a:b")
    assert names(cli, source) == ("pot",)


def test_a_generated_package_is_a_source_of_the_same_bytes(cli):
    assert cli("generate", support.KETTLE, "--out", "a", "--docs", "none").code == 0
    assert cli("generate", "a", "--out", "b", "--docs", "none").code == 0
    assert support.tree("a") == support.tree("b")
    done = cli("diff", "a/v2030_09_01", support.KETTLE / "2030-09-01")
    assert done.code == 0
    assert done.out.startswith("No changes. (a/v2030_09_01 to ")


def test_a_revision_name_says_which_copy_it_used(cli, monkeypatch):
    assert "2024-11-05: using the built-in snapshot" in cli("deprecations", "2024-11-05").err
    support.write("spec/schema/2024-11-05/schema.ts", POT)
    assert "using the checkout spec" in cli("deprecations", "2024-11-05", "--spec", "spec").err
    assert "because spec does not have it" in cli("deprecations", "draft", "--spec", "spec").err
    monkeypatch.setenv("MCP_SPEC", "spec")
    assert "using the checkout spec" in cli("deprecations", "2024-11-05").err


def test_a_dated_folder_that_disagrees_with_its_constant_warns(cli):
    for name in ("2030-01-01", "draft"):
        support.write(
            f"s/{name}/schema.ts", f'export const LATEST_PROTOCOL_VERSION = "2029-01-01"\n{POT}'
        )
    (warning,) = cli("generate", "s", "--out", "out").err.splitlines()
    assert warning.endswith("is named 2030-01-01, but its LATEST_PROTOCOL_VERSION is 2029-01-01")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ["generate", "2027-03-01", "--out", "o"],
            "; get it with 'mcp-typegen fetch 2027-03-01 --ref",
        ),
        (["generate", "nope/schema.ts", "--out", "o"], "no such file or folder: 'nope/schema.ts'"),
        (["generate", "2026-07-29", "--out", "o"], "did you mean '2026-07-28'?"),
        (["generate", "empty", "--out", "o"], "holds no schema.ts"),
        (["generate", "a/pot.ts", "b/pot.ts", "--out", "o"], "both called 'pot'"),
        (["generate", "x.y=a/pot.ts", "x-y=b/pot.ts", "--out", "o"], "both be the module 'x_y'"),
        (["generate", "draft", "--spec", "nowhere", "--out", "o"], "nowhere is not a folder"),
        (["diff", support.KETTLE, "draft"], "holds several schemas"),
    ],
)
def test_a_source_that_cannot_be_used(cli, here, arguments, cause):
    for path in ("a/pot.ts", "b/pot.ts", "empty/readme.txt"):
        support.write(path, POT)
    done = cli(*arguments)
    assert (done.code, done.out, (here / "o").exists()) == (2, "", False)
    assert cause in done.err
