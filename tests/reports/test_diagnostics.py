"""The two formats that `diff`, `impact` and `validate` write for a CI service."""

import json
import ntpath
from pathlib import Path

import pytest

from codegen import text
from codegen.reports.diagnostics import Diagnostic, Gap, Level, Place, Rule, Run, github, sarif
from tests import support

RULE = Rule("lid-open", "The lid is open. Steam\nescapes.", "Close it.")
OLD = "export interface Pot { size?: number; lid?: 1 }"
NEW = "export interface Pot {\n  size: number; lid: 1 }"


def sarif_run(written):
    (run,) = json.loads(written)["runs"]
    return run


def test_text_cannot_end_an_annotation_or_start_a_command(here):
    found = Diagnostic(RULE, Level.ERROR, Place(Path("a,b:c.ts"), 3), "100%\n::stop::x ##[y]")
    assert github.render(Run("One.", [found], [Gap("cannot read b")])).splitlines() == [
        "::notice title=mcp-typegen::One.",
        "::error title=not checked::cannot read b",
        r"::error file=a%2Cb%3Ac.ts,line=3,title=lid-open::100%25\n::stop::x ## [y]",
    ]


def test_paths_are_from_the_root_of_the_repository(here, monkeypatch):
    support.write("repo/api/schema.ts", "")
    assert Place(Path("repo/api/schema.ts")).path == "repo/api/schema.ts"
    support.commit("repo")
    assert Place(Path("repo/api/schema.ts")).path == "api/schema.ts"
    monkeypatch.chdir("repo/api")
    assert Place(Path("schema.ts")).path == "api/schema.ts"


def test_a_path_on_another_drive_is_given_whole(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(text.os, "path", ntpath)
        patch.setattr(text.os, "sep", "\\")
        ways = [text.path_from(r"C:\work", path) for path in (r"C:\work\a\b.ts", r"D:\a\b.ts")]
    assert ways == ["a/b.ts", "D:/a/b.ts"]


def test_sarif_describes_rules_and_places_and_names_gaps(here):
    found = Diagnostic(RULE, Level.WARNING, Place(Path("a b.py"), 2, 5, 9), "[a](b) {0}")
    run = sarif_run(sarif.render(Run("", [found, found], [Gap("unread", Place(Path("c.py")))])))
    assert run["tool"]["driver"]["rules"] == [
        {
            "id": "lid-open",
            "shortDescription": {"text": "The lid is open."},
            "fullDescription": {"text": "The lid is open. Steam escapes."},
            "help": {"text": "Close it."},
        }
    ]
    first, second = run["results"]
    assert first["message"] == {"text": r"\[a\](b) {{0}}"}
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.py"},
        "region": {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 9},
    }
    assert first["partialFingerprints"] != second["partialFingerprints"]
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is False
    assert invocation["toolExecutionNotifications"][0]["message"] == {"text": "unread"}


def test_a_changes_fingerprint_stays_when_its_line_moves(cli):
    support.write("old.ts", OLD)
    lines, fingerprints = [], []
    for new in (NEW, "\n\n" + NEW):
        support.write("new.ts", new)
        results = sarif_run(cli("diff", "old.ts", "new.ts", "--format", "sarif").out)["results"]
        regions = (r["locations"][0]["physicalLocation"]["region"] for r in results)
        lines += [(each["startLine"], each["endLine"], each["endColumn"]) for each in regions]
        assert {key for r in results for key in r["partialFingerprints"]} == {"mcpTypegen/v1"}
        fingerprints += [r["partialFingerprints"] for r in results]
    assert lines == [(2, 2, 25)] * 2 + [(4, 4, 25)] * 2
    assert fingerprints[:2] == fingerprints[2:]
    assert fingerprints[0] != fingerprints[1]


@pytest.mark.parametrize("file", ["pyproject.toml", "schema/2025-11-25/schema.ts"])
def test_changes_to_a_pinned_revision_point_at_the_configuration_if_there_is_one(cli, file):
    if file == "pyproject.toml":
        support.write(file, "[tool.mcp-typegen]\n")
    results = sarif_run(cli("diff", "2025-06-18", "2025-11-25", "--format", "sarif").out)["results"]
    files = {r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for r in results}
    assert files == {file}


@pytest.mark.parametrize("sides", [(OLD, OLD), (OLD, NEW), support.HOSTILE])
def test_the_diffs_sarif_passes_its_schema(cli, sides):
    support.write("old.ts", sides[0])
    support.write("new.ts", sides[1])
    log = json.loads(cli("diff", "old.ts", "new.ts", "--format", "sarif").out)
    support.assert_fits_sarif(log)
