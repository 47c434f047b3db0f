"""The first screen of a report."""

import json
import re

import pytest

from codegen.diff.run import diff
from codegen.reports.diff import summary
from codegen.reports.phrases import plain
from tests import support

FIRST_SCREEN = [
    "The handshake: initialize, notifications/initialized",
    "elicitation/create, roots/list, sampling/createMessage now travel only inside results",
    "To the extension io.modelcontextprotocol/tasks: tasks/cancel, tasks/get",
    "Clients must now send In every request: params._meta with",
    "io.modelcontextprotocol/clientCapabilities, io.modelcontextprotocol/protocolVersion",
    "Servers must now send In every result: resultType",
    "resources/templates/list, tools/list: cacheScope, ttlMs",
    "Deprecated notifications/message, roots/list, sampling/createMessage",
    "ServerCapabilities.logging (SEP-2577; may be removed from 2027-07-28)",
]
SHOP = """
export interface OrderRequest {{ method: "order"; params: {{ pies: Pie[]; tag?: "a" {tag} }} }}
export interface Pie {{ size: number; {pie} }}
export interface OrderResult {{ slot: {slot} }}
export type ClientRequest = OrderRequest {union};
{more}
"""


def shop(tag="", pie="", slot="number", union="", more=""):
    return support.schema(SHOP.format(tag=tag, pie=pie, slot=slot, union=union, more=more))


def topics(old, new):
    found = summary.topics(diff(old, new))
    return {topic.title: [plain(each.text) for each in topic.statements] for topic in found}


@pytest.mark.parametrize("name", ["text", "markdown"])
def test_the_first_screen_tells_the_story_of_the_stateless_revision(cli, name):
    lines = cli("diff", "2025-11-25", "2026-07-28", "--format", name).out.splitlines()[:24]
    if name == "text":
        assert max(map(len, lines[1:])) <= 100
    lines = [re.sub(r"\[(`[^`]*`)\]\(.*?\)", r"\1", line) for line in lines]
    words = " ".join(lines).replace(":**", "").replace("`", "").replace(" - ", " ").split()
    assert [fact for fact in FIRST_SCREEN if fact not in " ".join(words)] == []


def test_a_required_key_is_given_by_its_place_in_the_message():
    assert topics(shop(), shop(pie="tin: string")) == {
        "Clients must now send": ["In order: params.pies[].tin"]
    }


def test_smaller_changes_are_named():
    assert topics(shop(tag='| "b"'), shop(pie="lid?: 1", slot="string")) == {
        "Gone from messages": ['OrderRequest.params.tag = "b"'],
        "New in messages": ["Pie.lid"],
        "Other breaks": ["OrderResult.slot"],
    }


def test_an_arm_goes_by_the_name_that_people_know():
    found = topics(support.builtin("2025-03-26"), support.builtin("2025-06-18"))
    assert found["Gone from messages"] == ["JSONRPCBatchRequest, JSONRPCBatchResponse"]


def test_only_mcp_loses_methods_to_its_extensions():
    old = shop(union="| GetRequest", more='export interface GetRequest { method: "tasks/get" }')
    assert topics(old, shop()) == {"Methods removed": ["tasks/get"]}


def test_a_deprecated_method_stands_for_its_types():
    tag = "/** @deprecated Since 2027-01-01 (SEP-1). */"
    request = '{0} export interface EatRequest {{ method: "eat"; fork: Fork }} {0} export interface Fork {{ tines: 4 }}'
    old, new = (shop(union="| EatRequest", more=request.format(each)) for each in ("", tag))
    assert topics(old, new) == {"Deprecated": ["eat (SEP-1; may be removed from 2028-01-01)"]}


SITE = "https://modelcontextprotocol.io/specification"


def test_the_summary_is_complete_and_links_to_the_specification(cli):
    markdown, html = (
        cli("diff", "2025-11-25", "2026-07-28", "--format", name).out
        for name in ("markdown", "html")
    )
    first_screen = markdown.partition("\n## ")[0]
    assert not re.search(r"and \d+ more", markdown + html)
    for name, page in {
        "server/discover": "2026-07-28/schema#discoverrequest",
        "ping": "2025-11-25/schema#pingrequest",
        "ElicitResult._meta": "2025-11-25/schema#elicitresult",
        "Tool.execution": "2025-11-25/schema#tool",
        "ServerCapabilities.tasks": "2025-11-25/schema#servercapabilities",
        "ServerCapabilities.extensions": "2026-07-28/schema#servercapabilities",
    }.items():
        assert f"[`{name}`]({SITE}/{page})" in first_screen
        assert f'<a href="{SITE}/{page}"><code>{name}</code></a>' in html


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
