"""The diff's formats and exit codes, and the accept file."""

import json
import re

import jsonschema
import pytest
from markdown_it import MarkdownIt

from codegen.diff.judge.rules import HEADINGS, rules
from codegen.reports.diff import as_json, explain
from tests import support

REAL = ("2025-11-25", "2026-07-28")
ACCEPT = '[[accept]]\nrule = "{}"\npath = "{}"\nreason = "Agreed."\n'


@pytest.fixture
def pots(here):
    support.write("old.ts", "export interface Pot { size?: number }\nexport type Lid = 1")
    support.write("api/new.ts", "\nexport interface Pot {\n  size: number }")
    return "old.ts", "api/new.ts"


def test_json_follows_its_published_schema(cli, pots):
    schema = json.loads((support.ROOT / "codegen/reports/diff/diff.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    support.write(
        "a.toml", ACCEPT.format("type-removed", "Lid") + ACCEPT.format("type-removed", "X")
    )
    texts = [as_json.render(explain.example(rule)) for rule in rules().values()]
    texts += [cli("diff", *REAL, "--format", "json").out]
    texts += [cli("diff", *pots, "--format", "json", "--accept", "a.toml").out]
    for text in texts:
        jsonschema.validate(json.loads(text), schema)
    report = json.loads(texts[-1])
    assert report["changes"][0] | {"message": ""} == {
        "methods": [],
        "fingerprint": report["changes"][0]["fingerprint"],
        "roles": ["client", "server"],
        "heirs": [],
        "notes": [],
        "unreleased": False,
        "provided_by": None,
        "moved_from": None,
        "replaced_by": None,
        "details": [],
        **dict.fromkeys(["reason", "under"]),
        "rule": "field-now-required",
        "path": "Pot.size",
        "scope": "wire",
        "severity": "breaking",
        "breaks": ["old-senders"],
        "who": ["old senders"],
        "types": ["Pot"],
        "message": "",
        "accepted": False,
        "lines": {"old": 1, "new": 3},
        "files": {"old": None, "new": None},
        "witness": {"type": "Pot", "value": {}, "valid_in": "old"},
    }
    del report["changes"][0]["rule"]
    assert not jsonschema.Draft202012Validator(schema).is_valid(report)


def test_markdown_has_the_six_headings_and_every_change(cli):
    text = cli("diff", *REAL, "--format", "markdown").out
    assert tuple(re.findall(r"(?m)^## (.*)", text)) == HEADINGS
    changes = json.loads(cli("diff", *REAL, "--format", "json").out)["changes"]
    assert [c["path"] for c in changes if f"`{c['path']}`" not in text] == []


def test_annotations_point_at_the_new_file(cli, pots):
    first = cli("diff", *pots, "--format", "github").out.splitlines()[1]
    assert first.startswith(
        "::error file=api/new.ts,line=3,title=field-now-required (wire)::Pot.size"
    )


def test_schema_text_stays_text(cli):
    support.write("old.ts", support.HOSTILE[0])
    support.write("new.ts", support.HOSTILE[1])
    text, markdown, github = (
        cli("diff", "old.ts", "new.ts", "--format", name).out
        for name in ("text", "markdown", "github")
    )
    assert "\x1b" not in text + markdown + github
    assert "[bold]" in text
    assert all(re.match(r"::(error|warning|notice) ", line) for line in github.splitlines())
    registry = cli("deprecations", "new.ts", "--format", "markdown").out
    for source in (markdown, registry):
        page = MarkdownIt("commonmark").enable("table").render(source)
        assert "&lt;img src=x" in page
        assert not {"img", "script", "a"} & set(re.findall(r"<(\w+)", page))
        assert page.count("<h1") == 1


@pytest.mark.parametrize(
    ("flags", "accepted", "code"),
    [
        ([], [], 1),
        (["--fail-on", "none"], [], 0),
        (["--fail-on", "wire"], ["field-now-required"], 0),
        (["--fail-on", "wire,python"], ["field-now-required"], 1),
        ([], ["field-now-required", "type-removed"], 1),
        ([], ["field-now-required", "type-removed", "removed-without-deprecation"], 0),
        (["--release-date", "2026-01-01"], ["field-now-required", "type-removed"], 0),
    ],
)
def test_exit_codes(cli, pots, flags, accepted, code):
    entries = (ACCEPT.format(rule, "Pot.size" if "field" in rule else "Lid") for rule in accepted)
    support.write("accept.toml", "".join(entries))
    done = cli("diff", *pots, "--accept", "accept.toml", *flags)
    assert (done.code, done.out.count("accepted: Agreed.")) == (code, len(accepted))


def test_an_extension_is_compared_against_its_core(cli):
    text = (support.ROOT / "examples/kettle-steam/schema.ts").read_text()
    support.write("old.ts", text)
    support.write("new.ts", text.replace("seconds: number", "seconds: number; valve: string"))
    flags = ["--extension-id", "com.example/steam", "--core", support.KETTLE / "2031-10-01"]
    changes = json.loads(cli("diff", "old.ts", "new.ts", *flags, "--format", "json").out)["changes"]
    assert [(c["rule"], c["methods"]) for c in changes if not c["under"]] == [
        ("required-field-added", ["steam/vent"]),
        ("extension-needs-new-identifier", []),
    ]


def test_explain_shows_real_output(cli):
    assert "Pot.lid: removed on 2027-09-01" in cli("explain", "removed-too-early").out
    assert re.findall(r"(?m)^(\S+) \(", cli("explain").out) == list(rules())
