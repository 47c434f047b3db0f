import json
from pathlib import Path

import pytest

from tests import support


def test_the_pinned_revisions(cli):
    data = json.loads(cli("deprecations", "--format", "json").out)
    assert (data["revision"], len(data["deprecations"]), len(data["removed"])) == (
        "2026-07-28",
        21,
        17,
    )
    assert {each["earliest_removal"] for each in data["deprecations"]} == {"2027-07-28"}
    assert json.loads(cli("deprecations", "2026-07-28", "--format", "json").out) == data
    assert cli("deprecations", "2025-11-25").out == "0 deprecated in 2025-11-25.\n"
    markdown = cli(
        "deprecations", "--format", "markdown", "--config", support.ROOT / "config/mcp.toml"
    ).out
    assert "| `Root` | 2026-07-28 | SEP-2577 | 2027-07-28 |" in markdown
    assert markdown == (support.ROOT / "generated/reports/deprecations.md").read_text()


def test_the_features_are_those_of_the_specifications_registry(cli):
    data = json.loads(cli("deprecations", "--format", "json").out)
    assert [(each["since"], each["sep"]) for each in data["features"]] == [
        *[("2026-07-28", "SEP-2577")] * 3,
        ("2026-07-28", "PR #2858"),
        ("2025-11-25", "SEP-2596"),
        ("2025-03-26", "SEP-2596"),
    ]
    for each in data["deprecations"]:
        (feature,) = (f for f in data["features"] if each["feature"] in f["paths"])
        assert all(each[key] == feature[key] for key in ("since", "earliest_removal", "migration"))
    assert "The HTTP+SSE transport: since 2025-03-26 (SEP-2596)" in cli("deprecations").out


def test_what_went_before_the_policy_is_told_from_what_went_under_it(cli):
    removed = json.loads(cli("deprecations", "--format", "json").out)["removed"]
    assert not any(each["under_policy"] for each in removed)
    assert {each["feature"] for each in removed if each["sep"] == "SEP-2577"} == {
        "ClientCapabilities.tasks.requests.sampling",
        *["RootsListChangedNotification", "notifications/roots/list_changed"],
        *["SetLevelRequest", "SetLevelRequestParams", "logging/setLevel"],
    }
    assert "Removed under the deprecation policy: nothing." in cli("deprecations").out
    kettle = json.loads(cli("deprecations", support.KETTLE, "--format", "json").out)
    assert kettle["features"] == []
    assert {each["under_policy"] for each in kettle["removed"]} == {True}


def test_a_feature_is_scheduled_deprecated_and_removed(cli):
    pot = "export interface Pot {{ size: 1; {} }}".format

    def registry(name, member):
        support.write(f"s/{name}/schema.ts", pot(member))
        return [
            line.split() for line in cli("deprecations", "s").out.splitlines() if "Pot.lid " in line
        ]

    tagged = "/** @deprecated SEP-7 */ lid?: 1"
    assert registry("2030-01-01", "lid?: 1") == []
    assert registry("draft", tagged) == [["Pot.lid", "scheduled", "SEP-7", "-"]]
    assert registry("2030-06-01", tagged) == [["Pot.lid", "2030-06-01", "SEP-7", "2031-06-01"]]
    registry("draft", "")
    assert registry("2031-07-01", "") == [["Pot.lid", "2031-07-01", "2030-06-01", "SEP-7"]]


POT = "export interface Pot {{ lid: {0} }} {1} export interface {0} {{ vents: 1; {2} }}".format
TAG = "/** @deprecated SEP-7 */"


def test_a_renamed_type_keeps_its_deprecation_and_is_not_removed(cli):
    support.write("s/2030-01-01/schema.ts", POT("Top", TAG, f"{TAG} colour?: string"))
    support.write("s/2030-06-01/schema.ts", POT("Cover", TAG, f"{TAG} color?: string"))
    data = json.loads(cli("deprecations", "s", "--format", "json").out)
    assert data["removed"] == []
    assert [(each["feature"], each["earliest_removal"]) for each in data["deprecations"]] == [
        ("Cover", "2031-01-01"),
        ("Cover.color", "2031-01-01"),
    ]


def test_an_older_release_marks_what_is_deprecated_under_a_later_name(cli):
    support.write("s/2030-01-01/schema.ts", POT("Top", "", "colour?: string"))
    support.write("s/2030-06-01/schema.ts", POT("Cap", "", "color?: string"))
    support.write("s/2031-01-01/schema.ts", POT("Cover", TAG, f"{TAG} color?: string"))
    assert cli("generate", "s", "--out", "wire").code == 0
    oldest = support.load("wire").revision("2030-01-01")
    assert sorted(oldest.DEPRECATIONS) == ["Top", "Top.colour"]
    with pytest.warns(DeprecationWarning, match="Top is deprecated since 2031-01-01"):
        oldest.Top(vents=1)


def test_a_configured_extension_is_listed(cli):
    support.write(
        "pie/schema.ts",
        'import type { Result } from "core";\n'
        "export interface Pie extends Result { /** @deprecated Since 2026-12-01. */ fast?: 1 }",
    )
    support.write("pyproject.toml", '[tool.mcp-typegen.extensions."com.example/pie"]\nsource="pie"')
    last = json.loads(cli("deprecations", "--format", "json").out)["deprecations"][-1]
    assert (last["extension"], last["feature"]) == ("com.example/pie", "Pie.fast")
    assert "1 deprecated in the extension com.example/pie." in cli("deprecations").out
    assert "Pie.fast  2026-12-01  -    2027-12-01" in cli("deprecations", "pie").out
    flags = ["--out", "wire", "--reports", "reports"]
    assert cli("generate", "2026-07-28", *flags).code == 0
    assert (
        "| `Pie.fast` | 2026-12-01 | - | 2027-12-01 |"
        in Path("reports/deprecations.md").read_text()
    )
