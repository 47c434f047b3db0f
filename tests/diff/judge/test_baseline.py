"""Two drafts, judged by what they do to the last release."""

import json

import pytest

from tests import support

PIE = "export interface Pie {{ size: number; {} }}".format
TAG = "/** @deprecated Since 2027-01-15 (SEP-1). */"


@pytest.fixture
def judge(cli):
    def run(released, old, new, *flags):
        for name, text in (("2027-01-15", released), ("old", old), ("new", new)):
            support.write(f"{name}.ts", text)
        done = cli("diff", "old.ts", "new.ts", "--baseline=2027-01-15.ts", "--format=json", *flags)
        changes = [c for c in json.loads(done.out)["changes"] if not c["under"]]
        return done.code, [(c["rule"], c["severity"], c["unreleased"]) for c in changes]

    return run


def test_removing_what_never_shipped_is_for_review(judge, cli):
    case = support.finding("policy-on-undated-sources")
    assert judge(PIE(""), case["old"], case["new"]) == (0, [("field-removed", "review", True)])
    assert "unreleased" in cli("diff", "old.ts", "new.ts", "--baseline", "2027-01-15.ts").out
    assert cli("diff", "old.ts", "new.ts").code == 1


def test_removing_what_shipped_still_breaks(judge):
    assert judge(PIE("glaze?: 1"), PIE("glaze?: 1"), PIE("")) == (
        1,
        [("field-removed", "breaking", False), ("removed-without-deprecation", "breaking", False)],
    )


def test_an_earlier_break_at_the_same_path_is_not_charged_again(judge):
    released, old, new = (PIE(f"tin: {t}") for t in ("'a' | 'b'", "'a' | 'c'", "'a'"))
    assert judge(released, old, new) == (0, [("value-removed", "review", True)])


def test_taking_back_an_unreleased_break_is_for_review(judge):
    assert judge(PIE("tin?: 1"), PIE("tin: 1"), PIE("tin?: 1")) == (
        0,
        [("field-now-optional", "review", True)],
    )


def test_requiring_an_unreleased_field_breaks_the_release(judge):
    assert judge(PIE(""), PIE("tin?: 1"), PIE("tin: 1")) == (
        1,
        [("field-now-required", "breaking", False)],
    )


def test_a_break_is_found_where_the_type_was_reshaped_since_the_release(judge):
    based = "export interface Base {{ size: number; {} }} export interface Pie extends Base {{}}"
    code, changes = judge(PIE("glaze?: 1"), based.format("glaze?: 1"), based.format(""))
    assert (code, changes[0]) == (1, ("field-removed", "breaking", False))


def test_only_a_released_tag_announces_a_removal(judge):
    flags = ["--release-date", "2029-01-01", "--fail-on", "policy"]
    assert judge(PIE(f"{TAG} tin?: 1"), PIE(f"{TAG} tin?: 1"), PIE(""), *flags)[0] == 0
    assert judge(PIE("tin?: 1"), PIE(f"{TAG} tin?: 1"), PIE(""), *flags)[0] == 1


def test_an_extension_needs_no_new_identifier_for_what_never_shipped(judge):
    flags = ["--extension-id", "com.example/pie"]
    assert judge(PIE(""), PIE("tin?: 1"), PIE(""), *flags) == (
        0,
        [("field-removed", "review", True)],
    )
    assert judge(PIE("tin?: 1"), PIE("tin?: 1"), PIE(""), *flags)[1][-1][0] == (
        "extension-needs-new-identifier"
    )


def test_the_configured_baseline_is_for_drafts_and_not_for_releases(cli):
    support.write("pyproject.toml", '[tool.mcp-typegen]\nbaseline = "2028-01-01.ts"')
    for name in ("2028-01-01", "2027-06-01", "new"):
        support.write(f"{name}.ts", PIE(""))
    for name in ("2027-01-01", "old"):
        support.write(f"{name}.ts", PIE("glaze?: 1"))
    assert cli("diff", "old.ts", "new.ts").code == 0
    assert cli("diff", "2027-01-01.ts", "2027-06-01.ts").code == 1


def test_a_drafts_tag_is_dated_against_the_release(judge):
    def tagged(date):
        return PIE(f"/** @deprecated Since {date} (SEP-1). */ tin?: 1")

    code, changes = judge(PIE("tin?: 1"), PIE("tin?: 1"), tagged("2027-01-15"))
    assert (code, changes[0][0]) == (1, "deprecation-backdated")
    assert judge(PIE("tin?: 1"), tagged("2027-09-01"), tagged("2027-06-01")) == (0, [])
