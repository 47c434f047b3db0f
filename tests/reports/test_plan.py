"""The plan that a report starts with."""

import json
import re

import pytest

from codegen.diff.run import diff
from codegen.protocol import features
from codegen.reports.diff import plan
from codegen.reports.phrases import plain
from tests import support

REAL = ("2025-11-25", "2026-07-28")
SITE = "https://modelcontextprotocol.io/specification"
SHOP = """
export interface OrderRequest {{ method: "order"; params: {{ pies: Pie[]; tag?: "a" {tag} }} }}
export interface Pie {{ size: number; {pie} }}
export interface OrderResult {{ slot: {slot} }}
export type ClientRequest = OrderRequest {union};
{more}
"""


def shop(tag="", pie="", slot="number", union="", more=""):
    return support.schema(SHOP.format(tag=tag, pie=pie, slot=slot, union=union, more=more))


def work(old, new):
    return {
        entry.title: {side: plain(text) for side, text in entry.work.items()}
        for entry in plan.entries(diff(old, new))
        if entry.work
    }


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_the_features_come_before_any_change(cli, name):
    report = cli("diff", *REAL, "--format", name).out
    titles = [feature.title for feature in features.upgrade_to(REAL[1]).features]
    places = [report.index(title) for title in titles]
    assert places == sorted(places)
    # The page folds each feature's changes under it, and the others list them further down.
    assert places[0 if name == "html" else -1] < report.index("method-removed")
    assert "Last-Event-ID" in report
    assert f"{SITE}/2026-07-28/changelog" in report


def test_each_change_is_in_one_feature_of_the_json(cli):
    report = json.loads(cli("diff", *REAL, "--format", "json").out)
    paths = [path for feature in report["features"] for path in feature["paths"]]
    assert set(paths) == {change["path"] for change in report["changes"]}
    (codes,) = (each for each in report["features"] if "-32002" in each["paths"])
    assert codes["after"][0]["message"]["error"]["code"] == -32602


def test_each_removed_method_says_what_replaces_it(cli):
    changes = json.loads(cli("diff", *REAL, "--format", "json").out)["changes"]
    removed = [change for change in changes if change["rule"] == "method-removed"]
    assert len(removed) == 13
    assert [c["path"] for c in removed if not (c["replaced_by"] or c["provided_by"])] == []


def test_a_required_key_is_given_by_its_place_in_the_message():
    assert work(shop(), shop(pie="tin: string")) == {
        "order": {"server": "Read Pie.tin.", "client": "In order, send params.pies[].tin."}
    }


def test_smaller_changes_are_named():
    found = work(shop(tag='| "b"'), shop(pie="lid?: 1", slot="string"))["order"]
    assert found["client"].split(". ") == [
        'Stop sending OrderRequest.params.tag = "b"',
        "Adapt OrderResult.slot (was number, now string)",
        "You may use Pie.lid.",
    ]
    assert found["server"].startswith('Stop expecting OrderRequest.params.tag = "b". ')


def test_a_pair_that_skips_releases_has_groups_and_names_the_steps(cli):
    found = work(support.builtin("2025-03-26"), support.builtin("2026-07-28"))
    assert "JSONRPCBatchRequest, JSONRPCBatchResponse" in found["JSON-RPC"]["client"]
    assert "resources/subscribe" in found["Removed methods"]["server"]
    assert "toolsListChanged" in found["subscriptions/listen"]["client"]
    assert "-32002" in found["Rules that no type shows"]["server"]
    report = cli("diff", "2025-06-18", "2026-07-28", "--format", "markdown").out
    assert "`mcp-typegen diff 2025-11-25 2026-07-28`" in report


def test_a_category_groups_changes_also_in_a_snapshot(cli):
    text = "/** @category Pastry */ export interface {} {{ size{}: 1 }}"
    for name, mark in (("old", "?"), ("new", "")):
        support.write(f"{name}.ts", text.format("Pie", mark) + "\n" + text.format("Tart", mark))
    cli("generate", "old.ts", "new.ts", "--out", "wire")
    for sides in (["old.ts", "new.ts"], ["wire/old", "wire/new"]):
        (feature,) = json.loads(cli("diff", *sides, "--format", "json").out)["features"]
        assert (feature["title"], feature["paths"]) == ("Pastry", ["Pie.size", "Tart.size"])


def test_a_change_to_a_base_has_the_category_of_the_base():
    text = """
        /** @category Pastry */ interface Pie {{ size{}: 1 }}
        /** @category Orders */ export interface Order extends Pie {{ slot: 1 }}
    """
    report = diff(support.schema(text.format("?")), support.schema(text.format("")))
    assert [entry.title for entry in plan.entries(report)] == ["Pastry"]


def test_only_mcp_loses_methods_to_its_extensions():
    old = shop(union="| GetRequest", more='export interface GetRequest { method: "tasks/get" }')
    assert work(old, shop())["tasks/get"]["client"] == "Stop sending tasks/get."


def test_a_deprecated_method_stands_for_its_types():
    tag = "/** @deprecated Since 2027-01-01 (SEP-1). */"
    request = '{0} export interface EatRequest {{ method: "eat"; fork: Fork }} {0} export interface Fork {{ tines: 4 }}'
    old, new = (shop(union="| EatRequest", more=request.format(each)) for each in ("", tag))
    assert work(old, new)["eat"]["server"] == "By 2028-01-01, stop using eat."


def test_the_plan_links_to_the_specification(cli):
    markdown, html = (cli("diff", *REAL, "--format", name).out for name in ("markdown", "html"))
    assert not re.search(r"and \d+ more", markdown + html)
    for name, page in {
        "server/discover": "2026-07-28/schema#discoverrequest",
        "ping": "2025-11-25/schema#pingrequest",
    }.items():
        assert f"[`{name}`]({SITE}/{page})" in markdown.partition("<details>")[0]
        assert f'<a href="{SITE}/{page}"><code>{name}</code></a>' in html
    assert f'<a href="{SITE}/2026-07-28/changelog">' in html


@pytest.mark.parametrize("columns", [30, 50, 80])
def test_the_text_fits_a_narrow_terminal_and_loses_nothing(cli, monkeypatch, columns):
    monkeypatch.delenv("COLUMNS", raising=False)
    whole = cli("diff", *REAL).out
    monkeypatch.setenv("COLUMNS", str(columns))
    narrow = cli("diff", *REAL).out
    assert max(map(len, narrow.splitlines())) <= columns
    assert "".join(narrow.split()) == "".join(whole.split())


def test_a_changed_requirement_of_a_snapshot_links_to_both_pages(cli):
    def report(name):
        return cli("diff", "2025-11-25", "2026-07-28", "--format", name).out

    pages = [f"{SITE}/{name}/schema#icon" for name in ("2025-11-25", "2026-07-28")]
    (change,) = (c for c in json.loads(report("json"))["changes"] if c["path"] == "Icon.src")
    assert [line.split()[-1] for line in change["details"]] == pages
    for name, form in {"text": "{}", "github": "{}", "markdown": "]({})", "html": '"{}"'}.items():
        assert all(form.format(page) in report(name) for page in pages)


def test_a_snapshot_of_another_protocol_gives_the_lines_to_read(cli):
    for name, verb in (("old", "MAY"), ("new", "MUST")):
        support.write(f"{name}.ts", f"\n/** Cooks {verb} rinse it. */\nexport type Pot = 1")
    cli("generate", "old.ts", "new.ts", "--out", "wire")
    (change,) = json.loads(cli("diff", "wire/old", "new.ts", "--format", "json").out)["changes"]
    assert change["details"] == [
        "+ Cooks MUST rinse it.",
        "Read old in the comment above line 3 of its schema",
        "Read new in the comment above line 3 of its schema",
    ]
