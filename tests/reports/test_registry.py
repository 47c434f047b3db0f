import json

from tests import support


def test_the_pinned_revisions(cli):
    data = json.loads(cli("deprecations", "--format", "json").out)
    assert (data["revision"], len(data["deprecations"]), len(data["removed"])) == (
        "2026-07-28",
        21,
        13,
    )
    assert {each["earliest_removal"] for each in data["deprecations"]} == {"2027-07-28"}
    assert json.loads(cli("deprecations", "2026-07-28", "--format", "json").out) == data
    assert cli("deprecations", "2025-11-25").out == "0 deprecated in 2025-11-25.\n"
    markdown = cli("deprecations", "--format", "markdown").out
    assert "| `Root` | 2026-07-28 | SEP-2577 | 2027-07-28 |" in markdown
    assert markdown == (support.ROOT / "generated/reports/deprecations.md").read_text()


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
