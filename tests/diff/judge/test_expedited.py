"""For a security risk, a window may be cut to ninety days, and never to fewer."""

import json
from pathlib import Path

import pytest

from tests import support

FIRST, TAGGED = "2026-10-01", "2027-01-15"
WRITE = ("--write-accept", "accept.toml", "--reason", "Approved for the advisory.")
ENTRY = '[[accept]]\nrule = "{}"\npath = "Pot.lid"\nreason = "Agreed."\n'.format
SHORT_NOTICE = "notice-under-ninety-days"


def release(date, tag=None, *, has_lid=True):
    comment = "" if tag is None else f"/** @deprecated Since {TAGGED} (SEP-1). {tag} */"
    lid = f"{comment} lid?: 1; {comment} cap?: 1" if has_lid else f"{comment} cap?: 1"
    return support.write(f"schema/{date}/schema.ts", f"export interface Pot {{ {lid} }}").parent


def failing(done):
    changes = json.loads(done.out)["changes"]
    on_lid = (c for c in changes if c["path"] == "Pot.lid" and c["scope"] == "policy")
    return [c["rule"] for c in on_lid if c["severity"] == "breaking" and not c["accepted"]]


def earliest_removals(cli):
    records = json.loads(cli("deprecations", "schema", "--format", "json").out)["deprecations"]
    return {record["feature"]: record["earliest_removal"] for record in records}


@pytest.mark.parametrize(
    ("date", "rules"),
    [("2027-02-15", [SHORT_NOTICE]), ("2027-04-14", [SHORT_NOTICE]), ("2027-04-15", [])],
)
def test_no_entry_accepts_a_removal_within_ninety_days(cli, date, rules):
    sides = release(TAGGED, ""), release(date, "", has_lid=False)
    support.write("accept.toml", ENTRY("removed-too-early") + ENTRY(SHORT_NOTICE))
    done = cli("diff", *sides, *WRITE, "--format", "json")
    assert (done.code, failing(done)) == (len(rules), rules)
    assert Path("accept.toml").read_text().count(SHORT_NOTICE) == 1


@pytest.mark.parametrize("tag", ["Removed on 2027-04-14.", "Kept for two months."])
def test_no_entry_accepts_a_tag_that_gives_fewer_than_ninety_days(cli, tag):
    support.write("pyproject.toml", '[tool.mcp-typegen]\naccept = "accept.toml"')
    support.write("accept.toml", ENTRY("deprecation-backdated"))
    done = cli("diff", release(FIRST), release(TAGGED, tag), *WRITE, "--format", "json")
    assert (done.code, failing(done)) == (1, [SHORT_NOTICE])
    assert earliest_removals(cli)["Pot.lid"] == "2027-04-15"


@pytest.mark.parametrize("tag", ["Unsafe, so removed on 2027-05-15.", "Kept for four months."])
def test_an_accepted_early_removal_has_the_tags_date_everywhere(cli, tag):
    support.write("pyproject.toml", '[tool.mcp-typegen]\naccept = "accept.toml"')
    support.write("accept.toml", "")
    sides = release(FIRST), release(TAGGED, tag)
    before = cli("diff", *sides)
    assert (before.code, "Only an expedited removal" in before.out) == (1, True)
    assert cli("generate", "schema", "--out", "wire").code == 0
    assert earliest_removals(cli)["Pot.lid"] == "2028-01-15"

    after = cli("diff", *sides, *WRITE)
    assert (after.code, "may be removed from 2027-05-15" in after.out) == (0, True)
    assert "2028-01-15" not in after.out
    assert earliest_removals(cli)["Pot.lid"] == "2027-05-15"
    assert cli("generate", "schema", "--out", "wire").code == 0
    record = support.load("wire").revision(TAGGED).DEPRECATIONS["Pot.lid"]
    assert record.earliest_removal == "2027-05-15"

    removal = cli(
        "diff", sides[1], release("2027-05-15", tag, has_lid=False), "--fail-on", "policy"
    )
    assert (removal.code, "matches no change" in removal.out) == (0, False)


def test_an_approval_is_for_one_feature_and_one_date(cli):
    support.write("pyproject.toml", '[tool.mcp-typegen]\naccept = "accept.toml"')
    sides = release(FIRST), release(TAGGED, "Removed on 2027-09-01.")
    cli("diff", *sides, *WRITE)
    entries = Path("accept.toml").read_text().split("\n\n")
    support.write("accept.toml", "".join(entry for entry in entries if "Pot.lid" in entry))
    assert earliest_removals(cli) == {"Pot.cap": "2028-01-15", "Pot.lid": "2027-09-01"}
    release(TAGGED, "Removed on 2027-05-01.")
    assert failing(cli("diff", *sides, "--format", "json")) == ["deprecation-backdated"]
    assert earliest_removals(cli)["Pot.lid"] == "2028-01-15"


def test_a_later_release_may_expedite_a_removal(cli):
    support.write("pyproject.toml", '[tool.mcp-typegen]\naccept = "accept.toml"')
    sides = release(TAGGED, ""), release("2027-06-01", "Unsafe, so removed on 2027-07-01.")
    assert cli("diff", *sides, *WRITE).code == 0
    assert earliest_removals(cli)["Pot.lid"] == "2027-07-01"
