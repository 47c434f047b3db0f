"""How the details of a report are laid out and worded."""

import json
import re

import pytest

from tests import support

REAL = ("2025-11-25", "2026-07-28")


@pytest.fixture
def report(cli):
    def run(name, *flags):
        case = support.finding(name)
        sides = support.write("old.ts", case["old"]), support.write("new.ts", case["new"])
        return cli("diff", *sides, *case.get("args", ()), *flags).out

    return run


def test_a_break_outside_the_breaking_section_is_marked(report):
    name = "python-break-unmarked-in-text"
    assert "Top: renamed to Cover [type-renamed, breaking]" in report(name)
    assert "(**breaking**, `type-renamed`)" in report(name, "--format=markdown")


def test_a_long_witness_is_abridged_outside_json(report):
    assert '`{"pies": ["x" x 101]}`' in report("long-witness")
    (change,) = json.loads(report("long-witness", "--format=json"))["changes"]
    assert change["witness"]["value"] == {"pies": ["x"] * 101}


def test_a_new_type_is_listed_with_the_change_that_brought_it(report):
    breaking, added = report("variant-folded-under-wrong-break").split("[variant-added")
    assert ("in Python: Many" in breaking, "in Python: Fancy" in breaking) == (True, False)
    assert "in Python: Fancy" in added


def test_the_details_name_heirs_extensions_and_the_methods_of_deprecations(cli):
    text = cli("diff", *REAL, "--format", "markdown").out
    assert re.search(r"`CacheableResult.ttlMs`: .* Inherited by `ListPromptsResult`", text)
    assert re.search(
        r"\| `tasks/get` \|.*Now in the extension `io.modelcontextprotocol/tasks`", text
    )
    assert not re.search(r"\| `tasks/list` \|.*extension", text)
    assert "- `roots/list`: `ListRootsRequest`, `ListRootsResult`, `Root`\n" in text


def test_the_first_ten_annotations_have_lines_and_the_widest_changes(cli):
    new = support.pinned_file(REAL[1])
    verdict, *lines = cli("diff", REAL[0], new, "--format", "github").out.splitlines()
    assert verdict.startswith("::notice title=mcp-typegen::Breaking: ")
    shown = [line for line in lines if line.startswith("::error")][:10]
    assert all(",line=" in line for line in shown)
    facts = ["13 methods removed: initialize", "inside a result", "Result.resultType", "_meta: now"]
    assert [fact for fact in facts if fact not in "".join(shown)] == []


def test_annotations_give_paths_from_the_repositorys_root(cli, monkeypatch):
    support.write("api/schema.ts", "export interface Pot { size?: 1 }")
    support.commit(".")
    support.write("api/schema.ts", "export interface Pot { size: 1 }")
    monkeypatch.chdir("api")
    done = cli("diff", "main:./schema.ts", "schema.ts", "--format", "github")
    assert "::error file=api/schema.ts,line=1," in done.out
