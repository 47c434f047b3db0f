import pytest

from codegen.diff.run import diff
from codegen.protocol.extensions import ExtensionVersions
from tests import support

TAG = "/** @deprecated Since 2027-01-15 (SEP-1). */"
GONE = "export interface Pot { mode: 'a' | 'b' }"


def policy(old, new, name="new", **options):
    report = diff(support.schema(old, "2027-06-01"), support.schema(new, name), **options)
    return [(c.rule, c.severity, c.message) for c in report.changes if c.scope == "policy"]


@pytest.mark.parametrize(
    "old",
    [
        f"export interface Pot {{ mode: 'a' | 'b'; {TAG} lid?: 1 }}",
        f"export interface Pot {{ mode: 'a' | 'b'; lid?: Lid }} {TAG} export interface Lid {{ a: 1 }}",
        "export interface Pot { /** @deprecated 'c' since 2027-01-15 (SEP-1). */ mode: 'a' | 'b' | 'c' }",
        f"{GONE} {TAG} export interface Lid {{ a: 1 }}",
    ],
    ids=["field", "type of a field", "value", "type"],
)
def test_a_removal_waits_for_its_window(old):
    went = 'the value "c" was removed' if "'c'" in old else "removed"
    assert policy(old, GONE, "2028-01-14") == [
        ("removed-too-early", "breaking", f"{went} on 2028-01-14, but must stay until 2028-01-15")
    ]
    assert policy(old, GONE, "2028-01-15") == policy(old, GONE, release_date="2028-01-15") == []
    assert policy(old, GONE) == [
        ("removed-too-early", "review", f"{went}; this must not ship before 2028-01-15")
    ]


def test_a_deprecated_value_does_not_cover_its_siblings():
    old = "export interface Pot { /** @deprecated 'b' since 2027-01-15. */ mode: 'a' | 'b' | 'c' }"
    new = old.replace(" | 'c'", "")
    assert [rule for rule, *_ in policy(old, new, "2030-01-01")] == ["removed-without-deprecation"]


def test_a_rename_or_an_inlined_type_is_no_removal():
    old = "export interface Pot { mode: Mode } export type Mode = 'a' | 'b'"
    assert policy(old, GONE) == policy(GONE, GONE.replace("Pot", "Pan")) == []


def test_the_example_protocol_keeps_the_policy(cli):
    assert (
        cli(
            "diff",
            support.KETTLE / "2030-09-01",
            support.KETTLE / "2031-10-01",
            "--fail-on",
            "policy",
        ).code
        == 0
    )
    assert (
        cli(
            "diff",
            support.KETTLE / "2030-01-15",
            support.KETTLE / "2031-10-01",
            "--fail-on",
            "policy",
        ).code
        == 1
    )


def test_an_extension_that_breaks_needs_a_flag_or_a_new_identifier():
    old = "export interface Pot { mode: 'a' | 'b'; lid?: 1 }"
    ((rule, severity, message),) = policy(
        old, GONE, extension=ExtensionVersions.of("com.example/pots-v2")
    )
    assert (rule, severity) == ("extension-needs-new-identifier", "breaking")
    assert "flag in the settings" in message
    assert message.endswith("com.example/pots-v3")


@pytest.mark.parametrize("before", ["lid?", "export"])
def test_an_experimental_part_of_an_extension_may_break(before):
    old = "export interface Pot { mode: 'a' | 'b'; lid?: 1 }".replace(
        before, f"/** @experimental */ {before}"
    )
    report = diff(
        support.schema(old),
        support.schema(GONE),
        extension=ExtensionVersions.of("com.example/pots"),
    )
    assert [(c.rule, c.severity) for c in report.changes] == [
        ("field-removed", "review"),
        ("attribute-removed", "review"),
    ]


def test_an_experimental_base_may_break_through_its_heirs():
    old = """/** @experimental */ export interface Task { a?: 1 } export interface Heir extends Task {}
    export interface GetResult { heir: Heir } export interface GetRequest { method: "get" }"""
    assert (
        policy(old, old.replace("a?", "a"), extension=ExtensionVersions.of("com.example/pots"))
        == []
    )


@pytest.mark.parametrize(
    ("name", "thing"),
    [
        ("policy-says-removed-but-type-remains", 'the value "deep" was removed without'),
        ("fields-moved-into-object", "the keys id, state and note were removed without"),
        ("arm-renamed-with-its-tag", "the arm Jam was removed without"),
    ],
)
def test_a_verdict_names_the_very_thing_that_went(name, thing):
    case = support.finding(name)
    ((_, _, message),) = policy(case["old"], case["new"])
    assert message.startswith(thing)


def test_a_list_belongs_to_the_requirement_that_leads_it():
    old = (
        "/** Pots {}:\n * - tea,\n *   if green.\n * - water\n *\n * They are round. */"
        + GONE.replace("{", "{{").replace("}", "}}")
    )

    def rules(verb, word):
        sides = (support.schema(t) for t in (old.format(verb), old.format(verb).replace(word, "x")))
        return [change.rule for change in diff(*sides).changes]

    assert rules("MUST hold", "green") == rules("MUST hold", "water") == ["requirement-changed"]
    assert rules("MUST hold", "round") == rules("hold", "water") == []
