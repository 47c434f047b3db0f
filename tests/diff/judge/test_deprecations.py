"""Tags that come and go, and the twelve months that they start."""

import json
from pathlib import Path

import pytest

from codegen.diff.run import diff
from codegen.protocol.extensions import ExtensionVersions
from tests import support

BACKDATED = "As of 2025-06-18 (SEP-1)."


def pot(tag=None):
    comment = "" if tag is None else f"/** @deprecated {tag} */"
    return f"export interface Pot {{ size: 1; {comment} lid?: 1 }}"


def policy(old, new, old_name="2026-07-28", new_name="2026-09-01", **options):
    report = diff(support.schema(old, old_name), support.schema(new, new_name), **options)
    return [change.rule for change in report.changes if change.scope == "policy"]


@pytest.mark.parametrize(
    "tag",
    [
        BACKDATED,
        "Since 2026-08-31 (SEP-1).",
        "Since 2026-09-01 (SEP-1). Kept for 3 months.",
        "Since 2026-09-01 (SEP-1). It will be removed on 2027-01-01.",
    ],
)
def test_a_tag_that_would_shorten_the_window_is_a_break(tag):
    assert policy(pot(), pot(tag)) == ["deprecation-backdated", "deprecated"]


@pytest.mark.parametrize(
    "tag", ["Since 2026-09-01 (SEP-1).", "Since 2026-01-01 (SEP-1). Not removed before 2027-09-01."]
)
def test_a_tag_that_keeps_the_window_is_none(tag):
    assert policy(pot(), pot(tag)) == ["deprecated"]


def test_a_draft_cannot_date_a_tag_to_a_release_without_it():
    assert "deprecation-backdated" in policy(
        pot(), pot("Since 2026-07-28 (SEP-1)."), new_name="draft"
    )
    assert policy(pot(), pot("Since 2026-09-01 (SEP-1)."), new_name="draft") == ["deprecated"]
    assert policy(pot(), pot(BACKDATED), "old", "new") == ["deprecated"]


def test_a_date_cannot_be_moved_back():
    assert policy(pot("Since 2026-07-28 (SEP-1)."), pot(BACKDATED)) == ["deprecation-backdated"]
    assert policy(pot(BACKDATED), pot(BACKDATED)) == []


def test_a_renamed_type_is_neither_restored_nor_deprecated_anew():
    old = "export interface Pot { lid: Top } /** @deprecated SEP-1 */ export interface Top { a: 1 }"
    assert policy(old, old.replace("Top", "Cover")) == []


@pytest.fixture
def releases(here):
    support.write("schema/2026-07-28/schema.ts", pot())
    support.write("schema/2026-09-01/schema.ts", pot(BACKDATED))
    support.write("schema/2026-12-01/schema.ts", "export interface Pot { size: 1 }")


TOO_EARLY = "removed on 2026-12-01, but must stay until 2027-09-01"


def test_the_window_counts_from_the_releases_beside_the_old_one(cli, releases):
    done = cli("diff", "schema/2026-09-01", "schema/2026-12-01", "--fail-on", "policy")
    assert (done.code, TOO_EARLY in done.out) == (1, True)
    support.commit(".")
    assert TOO_EARLY in cli("diff", "main:schema/2026-09-01", "main:schema/2026-12-01").out
    cli("generate", "schema", "--out", "wire", "--reports", "reports")
    assert TOO_EARLY in Path("reports/2026-09-01_to_2026-12-01.md").read_text()
    assert TOO_EARLY in cli("diff", "wire/v2026_09_01", "wire/v2026_12_01").out


def test_without_the_release_before_the_tags_date_stands(cli, releases):
    Path("schema/2026-07-28").rename("first")
    command = ["diff", "schema/2026-09-01", "schema/2026-12-01", "--fail-on", "policy"]
    assert cli(*command).code == 0
    sources = '["2026-07-28=first", "schema"]'
    support.write("pyproject.toml", f"[tool.mcp-typegen]\nsources = {sources}")
    assert cli(*command).code == 1


def test_a_broken_release_beside_the_old_one_is_only_named(cli, releases):
    support.write("schema/2026-07-28/schema.ts", "export interface {")
    done = cli("diff", "schema/2026-09-01", "schema/2026-12-01", "--fail-on", "policy")
    assert (done.code, "2026-07-28 is left unread" in done.err) == (0, True)


def test_a_diff_that_skips_a_release_sees_the_tag_there(cli, releases):
    for name in ("2026-09-01", "2026-12-01"):
        support.write(f"schema/{name}/schema.ts", pot("Since 2026-09-01 (SEP-1)."))
    done = cli("diff", "schema/2026-07-28", "schema/2026-12-01", "--format", "json")
    ((rule, message),) = ((c["rule"], c["message"]) for c in json.loads(done.out)["changes"])
    assert (rule, message.endswith("2027-09-01")) == ("deprecated", True)


@pytest.mark.parametrize("new", ["2026-07-28", "draft"])
def test_the_real_tags_break_no_policy(cli, new):
    assert "deprecation-backdated" not in cli("diff", "2025-11-25", new).out


def test_a_pull_request_to_the_draft_cannot_backdate_a_tag(cli):
    support.write("schema/2026-07-28/schema.ts", pot())
    support.write("schema/draft/schema.ts", pot())
    support.commit(".")
    for date, code in (("2026-07-28", 1), ("2026-12-01", 0)):
        support.write("schema/draft/schema.ts", pot(f"As of {date} (SEP-1)."))
        assert cli("diff", "main:schema/draft", "schema/draft").code == code


def test_taking_a_tag_away_needs_a_sep():
    def restored(**options):
        sides = support.schema(pot("Since 2026-07-28 (SEP-1).")), support.schema(pot())
        (change,) = diff(*sides, **options).changes
        return change.rule, change.severity, "SEP that supersedes SEP-1" in change.message

    assert restored() == ("restored", "review", True)
    of_third_party = ExtensionVersions.of("com.example/pots")
    assert restored(extension=of_third_party) == ("restored", "compatible", False)
