"""Two versions of an extension: its entry, its identifier, and the manual's CI recipe."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests import support

ENTRY = '[tool.mcp-typegen.extensions."{}"]\nsource = "{}"\n{}\n'.format
CLIENT_SENDS = 'senders = { "pie/order" = ["client"] }'
PIE = """import type {{ JSONRPCRequest, Result }} from "core";
export interface OrderRequest extends JSONRPCRequest {{ method: "pie/order"; params: {{ {} }} }}
export interface Small {{ tins?: number }}
export interface Large {{ tins: number }}
export interface Later extends Result {{ resultType: "later"; ticket: string }}
""".format


def write_case(name):
    case = support.finding(name)
    return [
        support.write("old.ts", case["old"]),
        support.write("new.ts", case["new"]),
        *case["args"],
    ]


def changes(done):
    return [change for change in json.loads(done.out)["changes"] if not change["under"]]


def test_a_break_asks_for_the_next_identifier_and_passes_under_it(cli):
    arguments = write_case("extension-break-under-new-identifier")
    same = cli("diff", *arguments)
    assert (same.code, "publish as com.example/pie-v3" in same.out) == (1, True)
    done = cli("diff", *arguments, "--old-extension-id", "com.example/pie", "--format=json")
    assert (done.code, [c["severity"] for c in changes(done)]) == (0, ["review"])
    assert cli("diff", *arguments, "--old-extension-id", "com.example/pie-v2").code == 1


def test_a_removal_is_told_apart_by_its_window(cli):
    *arguments, _ = write_case("extension-removal-after-window")
    late, early = (cli("diff", *arguments, date).out for date in ("2028-01-01", "2027-01-01"))
    assert "it was deprecated, and its window closed on 2027-12-01" in late
    assert "removed on 2027-01-01, but must stay until 2027-12-01" in early
    assert "removed-too-early" not in late


def test_the_configured_senders_say_who_breaks(cli):
    support.write("pyproject.toml", ENTRY("com.example/pie", "elsewhere", CLIENT_SENDS))
    done = cli("diff", *write_case("extension-senders-ignored"), "--format=json")
    assert changes(done)[0]["who"] == ["old clients"]


def test_a_configured_extension_needs_no_flags(cli):
    arguments = write_case("extension-ci-recipe")
    refused = cli("diff", *arguments)
    assert (refused.code, "--extension-id" in refused.err) == (2, True)
    support.write("pyproject.toml", ENTRY("com.example/pie", "new.ts", ""))
    assert cli("diff", *arguments).code == 0


@pytest.mark.parametrize(
    ("before", "after", "rule", "path"),
    [
        (CLIENT_SENDS, CLIENT_SENDS.replace("client", "server"), "sender-removed", "pie/order"),
        ('settings = "Small"', 'settings = "Large"', "field-now-required", "settings.tins"),
        ("", 'results = { "tools/call" = "Later" }', "arm-added", "tools/call.result"),
        (
            'results = { "pie/order" = "Small" }',
            'results = { "pie/order" = "Large" }',
            "field-now-required",
            "pie/order.result.tins",
        ),
    ],
    ids=["senders", "settings", "further result", "result"],
)
def test_each_side_has_the_entry_of_its_own_commit_or_checkout(cli, before, after, rule, path):
    support.write("pie/schema.ts", PIE(""))
    support.write("pyproject.toml", ENTRY("com.example/pie", "pie", before))
    support.commit(".")
    shutil.copytree("pie", "checkout/pie")
    shutil.copy("pyproject.toml", "checkout")
    support.write("pyproject.toml", ENTRY("com.example/pie", "pie", after))
    for old in ("main:pie", "checkout/pie"):
        done = cli("diff", old, "pie", "--format=json")
        assert (done.code, changes(done)[0]["rule"], changes(done)[0]["path"]) == (1, rule, path)


def test_two_configured_versions_are_told_apart_by_their_sources(cli):
    support.write("v1.ts", PIE(""))
    support.write("v2.ts", PIE("tin: string"))
    entries = ENTRY("com.example/pie", "v1.ts", "") + ENTRY("com.example/pie-v2", "v2.ts", "")
    support.write("pyproject.toml", entries)
    assert cli("diff", "v1.ts", "v2.ts").code == 0
    support.write("pyproject.toml", entries.replace("v1.ts", "v2.ts"))
    assert "choose one with --extension-id" in cli("diff", "v1.ts", "v2.ts").err


def test_a_misspelt_entry_gets_a_warning(cli):
    support.write("pie.ts", PIE(""))
    support.write("pyproject.toml", ENTRY("com.example/pie", "pie.ts", 'settings = "Smal"'))
    assert "names what no side has: Smal" in cli("diff", "pie.ts", "pie.ts").err


def test_a_pinned_extension_is_known_by_its_identifier(cli):
    generated = support.ROOT / "generated/mcp_models/v2026_07_28/extensions/tasks"
    report = json.loads(cli("diff", support.TASKS, generated, "--format=json").out)
    assert (report["extension"]["new"], report["changes"]) == (support.TASKS, [])


@pytest.mark.parametrize(
    ("identifier", "rules"),
    [
        ("com.example/pie", ["deprecated"]),
        ("io.modelcontextprotocol/pie", ["deprecation-incomplete", "deprecated"]),
    ],
)
def test_only_an_official_extensions_tag_needs_a_sep(cli, identifier, rules):
    support.write("old.ts", PIE("fast?: 1"))
    support.write("new.ts", PIE("/** @deprecated Since 2026-12-01. */ fast?: 1"))
    done = cli("diff", "old.ts", "new.ts", "--extension-id", identifier, "--format=json")
    assert [change["rule"] for change in changes(done)] == rules


def test_an_authors_journey_with_the_manuals_recipe_alone(here):
    manual = (support.ROOT / "docs/extensions.md").read_text("utf-8")
    (configuration,) = re.findall(r"(?ms)^```toml file=pie/pyproject.toml\n(.*?)^```", manual)
    (schema,) = re.findall(r"(?ms)^```ts file=pie/schema.ts\n(.*?)^```", manual)
    (workflow,) = re.findall(r"(?ms)^```yaml\n(.*?)^```", manual)
    steps = re.findall(r"- run: (mcp-typegen .*)", workflow)
    support.write("pyproject.toml", configuration)
    support.write("schema.ts", schema)
    support.commit(".")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]

    def merge():
        subprocess.run([*git, "commit", "-qa", "--no-gpg-sign", "--allow-empty", "-m."], check=True)
        subprocess.run([*git, "update-ref", "refs/remotes/origin/main", "HEAD"], check=True)

    def pull_request(file, old, new):
        """Make an edit, and return the job's exit code, its annotations and its summary."""
        assert old in Path(file).read_text()
        support.write(file, Path(file).read_text().replace(old, new))
        summary = support.write("summary.md", "")
        variables = {"PATH": support.PATH_WITH_TOOL, "GITHUB_STEP_SUMMARY": str(summary)}
        done = subprocess.run(
            ["sh", "-ec", "\n".join(steps)],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=False,
        )
        return done.returncode, done.stdout, summary.read_text()

    merge()
    code, annotations, summary = pull_request("schema.ts", "size: number", "size: number; tin?: 1")
    assert (code, "::error" in annotations) == (0, False)
    assert "`OrderRequest.params.tin`: new optional field" in summary

    merge()
    tag = "/** @deprecated Since 2026-12-01. */"
    code, annotations, _ = pull_request("schema.ts", "fast?", f"{tag} fast?")
    assert (code, "::warning" in annotations) == (0, False)
    assert "may be removed from 2027-12-01" in annotations

    merge()
    code, annotations, summary = pull_request("schema.ts", "tin?", "tin")
    assert code == 1
    assert "publish as com.example/pie-v2" in annotations.splitlines()[1]
    assert re.search(r"::error file=schema.ts,line=\d+.*breaks old clients;", annotations)
    assert "Clients: In `pie/order`, send `params.tin`." in summary

    code, annotations, _ = pull_request("pyproject.toml", "com.example/pie", "com.example/pie-v2")
    assert (code, "::error" in annotations) == (0, False)

    merge()
    code, annotations, _ = pull_request("schema.ts", "size: number", "size: string")
    assert (code, "publish as com.example/pie-v3" in annotations) == (1, True)


def test_a_meta_key_that_loses_its_type_or_gets_another_is_a_break(cli):
    support.write("schema.ts", PIE(""))

    def meta_changes(before, after):
        for name, line in (("old", before), ("new", after)):
            support.write(f"{name}/pyproject.toml", ENTRY("com.example/pie", "schema.ts", line))
            shutil.copy("schema.ts", name)
        sides = "old/schema.ts", "new/schema.ts", "--extension-id", "com.example/pie"
        found = changes(cli("diff", *sides, "--format=json"))
        return [(c["rule"], c["path"]) for c in found if c["scope"] == "wire"]

    small, large = (f'meta = {{ "Tool._meta.pie" = "{name}" }}' for name in ("Small", "Large"))
    assert meta_changes("", small) == meta_changes(small, small) == []
    assert meta_changes(small, large) == [("field-now-required", "Tool._meta.pie.tins")]
    assert meta_changes(small, "") == [("type-widened", "Tool._meta.pie")]


def test_a_break_between_other_parties_is_put_down_to_neither_client_nor_server(cli):
    senders = 'senders = { "pie/order" = ["view"] }'
    support.write("pyproject.toml", ENTRY("com.example/pie", "new.ts", senders))
    sides = support.write("old.ts", PIE("tin: 1")), support.write("new.ts", PIE("tin: 2"))
    change = changes(cli("diff", *sides, "--format=json"))[0]
    assert (change["who"], change["methods"]) == (["old readers", "old senders"], ["pie/order"])
    assert change["roles"] == ["client", "server"]
