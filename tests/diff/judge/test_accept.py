"""The accept file: fingerprints, and entries that `--write-accept` adds."""

import json
import tomllib
from pathlib import Path

import pytest

from codegen.diff.run import diff
from tests import support

REAL = ("2025-11-25", "2026-07-28")
WRITE = ("--write-accept", "accept.toml", "--reason", "Agreed.")
ENTRY = '[[accept]]\nrule = "{}"\npath = "{}"\nreason = "Agreed."\n'.format


def pair(old, new):
    return support.write("old.ts", old), support.write("new.ts", new)


def entries():
    return tomllib.loads(Path("accept.toml").read_text("utf-8-sig"))["accept"]


def fingerprints(old, new):
    report = diff(support.schema(old), support.schema(new))
    return {(c.rule, c.path): c.fingerprint for c in report.changes if c.scope == "wire"}


def test_written_entries_accept_every_break_and_are_written_once(cli):
    first = cli("diff", *REAL, *WRITE)
    written = Path("accept.toml").read_bytes()
    assert (first.code, f"{len(entries())} more breaks accepted" in first.err) == (0, True)
    assert "PingRequest" not in [entry["path"] for entry in entries()], "it goes with ping"
    again = cli("diff", *REAL, "--accept", "accept.toml", *WRITE)
    assert (again.code, "matches no change" in again.out) == (0, False)
    assert Path("accept.toml").read_bytes() == written


def test_an_entry_for_an_earlier_edit_does_not_accept_a_later_one(cli):
    case = support.finding("stale-accept-hides-new-break")
    assert (
        cli("diff", *pair("export interface Pie { size: number }", case["old"]), *WRITE).code == 0
    )
    done = cli("diff", *pair(case["old"], case["new"]), *case["args"])
    assert done.code == 1
    assert "its fingerprint is that of another edit" in done.out
    support.write("accept.toml", ENTRY("type-changed", "Pie.size"))
    assert cli("diff", "old.ts", "new.ts", *case["args"], "--fail-on", "wire").code == 0


def test_stored_fingerprints_stay_valid():
    old = "export interface Pie { size: number; lid?: 1; tin: 'a' | 'b'; top?: string }"
    new = "export interface Pie { size: string; tin: 'a'; top: string; jam: boolean }"
    assert fingerprints(old, new) == {
        ("field-now-required", "Pie.top"): "3ab4ba1084b4",
        ("field-removed", "Pie.lid"): "49dd9fedca02",
        ("required-field-added", "Pie.jam"): "6ae6011ae910",
        ("type-changed", "Pie.size"): "5165cd21b839",
        ("value-removed", "Pie.tin"): "aae03a7652d9",
    }


def test_a_fingerprint_ignores_layout_comments_and_other_edits():
    old, key = "export type Tin = 'a' | 'b' | 'c'", ("value-removed", "Tin")
    plain = fingerprints(old, "export type Tin = 'a' | 'b'")[key]
    assert fingerprints(old, "\n/** Tins. */\nexport type Tin = 'b' | 'a'")[key] == plain
    assert fingerprints(f"{old} | 'd'", "export type Tin = 'a' | 'b' | 'd'")[key] == plain
    assert fingerprints(old, "export type Tin = 'a' | 'c'")[key] != plain


def test_a_fingerprint_looks_through_an_alias():
    size = "export type Size = {}; export interface Pie {{ size: Size }}".format
    assert fingerprints(size("number"), size("string")) != fingerprints(
        size("string"), size("null")
    )


@pytest.mark.parametrize(
    "before",
    [
        "# Ours.\n" + ENTRY("field-removed", "Pie.hat") + "# The end.",
        "\ufeff# Ours.\r\n" + ENTRY("field-removed", "Pie.hat").replace("\n", "\r\n"),
        '# Ours.\naccept = [\n  { rule = "field-removed", path = "Pie.hat", reason = "Agreed." },\n]',
    ],
    ids=["tables", "windows", "inline"],
)
def test_other_entries_and_comments_stay(cli, before):
    support.write("accept.toml", before)
    sides = pair("export interface Pie { size?: 1 }", "export interface Pie { size: 1 }")
    reason = 'He said "yes"\\\n[[accept]] \x1b'
    assert cli("diff", *sides, "--write-accept", "accept.toml", "--reason", reason).code == 0
    after = Path("accept.toml").read_bytes().decode()
    assert after.startswith(before.removeprefix("\ufeff").removesuffix("]"))
    assert after.count("\r\n") == (after.count("\n") if "\r" in before else 0)
    assert [(e["path"], e["reason"]) for e in entries()] == [
        ("Pie.hat", "Agreed."),
        ("Pie.size", reason),
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (WRITE[:2], "needs --reason"),
        ((*WRITE[:3], " "), "needs --reason"),
        (WRITE[2:], "give --write-accept too"),
        (WRITE, "invalid TOML"),
    ],
)
def test_a_refusal_leaves_the_file_alone(cli, flags, cause):
    support.write("accept.toml", "[[accept]")
    done = cli("diff", *pair("export type A = 1", "export type A = 2"), *flags)
    assert (done.code, cause in done.err) == (2, True)
    assert Path("accept.toml").read_text() == "[[accept]"


def test_the_configured_file_is_created(cli):
    support.write("pyproject.toml", '[tool.mcp-typegen]\naccept = "accept.toml"')
    sides = pair("export type A = 1", "export type A = 2")
    assert cli("diff", *sides, *WRITE).code == cli("diff", *sides).code == 0


def test_an_accepted_method_takes_its_types_along(cli):
    support.write("accept.toml", ENTRY("method-removed", "ping"))
    report = json.loads(cli("diff", *REAL, "--accept", "accept.toml", "--format", "json").out)
    accepted = [change for change in report["changes"] if change["accepted"]]
    assert {change["under"] or change["path"] for change in accepted} == {"ping"}
    assert "PingRequest" in [change["path"] for change in accepted]


def test_entries_for_each_moved_field_accept_the_move(cli):
    case = support.finding("one-field-moved-down")
    rules = ("field-removed", "removed-without-deprecation")
    support.write("accept.toml", "".join(ENTRY(rule, "Pie.bake") for rule in rules))
    done = cli("diff", *pair(case["old"], case["new"]), "--accept", "accept.toml")
    assert (done.code, "matches no change" in done.out) == (0, False), done.out


def test_a_stale_or_faulty_entry_is_reported(cli):
    command = ["diff", *pair("export type A = 1", "export type A = 1"), "--accept", "accept.toml"]
    support.write("accept.toml", ENTRY("field-removed", "Pot.hat"))
    assert "field-removed at Pot.hat matches no change" in cli(*command).out
    support.write("accept.toml", ENTRY("field-remove", "Pot.hat").replace("Agreed.", ""))
    done = cli(*command)
    assert done.code == 2
    assert "needs a 'reason'" in done.err
    assert "did you mean 'field-removed'?" in done.err
