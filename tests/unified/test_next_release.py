"""MCP on the day of a release: a made-up sixth one, and real steps of the draft as releases."""

import difflib
import importlib
import itertools
import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from codegen.config.conversions import of_mcp
from codegen.model import snapshot
from codegen.model.schema import Declaration, Field, Object
from codegen.model.types import Literal, Ref, String, Union
from codegen.unify import entries, questions
from codegen.unify.releases import Source
from codegen.unify.run import unify
from tests import support
from tests.unified.writing import answered, sent

NEW, SIXTH, BEFORE = "2026-07-28", "2027-12-01", "2026-03-01"
HEAD = '[tool.mcp-typegen]\nout = "{}/wire"\nunified = true\ndocs = "links"\nsources = {}\n'
TASKS = '[tool.mcp-typegen.extensions."io.modelcontextprotocol/tasks"]\n'
ANSWERS = """
[[tool.mcp-typegen.conversions]]
same = ["CallToolResult.isError", "CallToolResult.failed"]

[[tool.mcp-typegen.conversions]]
same = ["ToolResultContent.isError", "ToolResultContent.failed"]

[[tool.mcp-typegen.conversions]]
type = "VideoContent"
instead = "..rules.video_as_text"

[[tool.mcp-typegen.conversions]]
key = "GetPromptResult.locale"
fill = "en"

[[tool.mcp-typegen.conversions]]
drop = "Tool.category"
"""
RULES = """
from .wire import unified as mcp

def video_as_text(video):
    return mcp.TextContent(text=video.url)
"""
HANDLER = """
import json, sys
from sdk.wire import unified as mcp

def handle(request):
    if isinstance(request, mcp.GetPromptRequest):
        return mcp.GetPromptResult(messages=[])
    if isinstance(request, mcp.ListToolsRequest):
        hints = mcp.ToolAnnotations(read_only_hint=True)
        tool = mcp.Tool(name="t", input_schema={"type": "object"}, annotations=hints)
        return mcp.ListToolsResult(tools=[tool])
    sound = mcp.AudioContent(data="", mime_type="audio/wav")
    result = mcp.CallToolResult(content=[sound], is_error=False)
    result.is_error = not result.is_error
    return result

def serve(method, params, revision):
    line = mcp.encode_message(method, params, id=1, revision=revision)
    request = mcp.parse_message(line, default_revision=revision, sender="client")
    return json.loads(mcp.encode_response(1, handle(request), revision=revision))["result"]

calls = [("tools/call", {"name": "t"}), ("prompts/get", {"name": "p"}), ("tools/list", None)]
json.dump({r: [serve(*call, r) for call in calls] for r in mcp.REVISIONS}, sys.stdout)
"""


def edited(name, *replacements):
    """Return the newest release under another date, with some words replaced."""
    text = snapshot.dumps(support.builtin(NEW))
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return replace(snapshot.loads(text, name), name=name)


def sixth_release():
    """It has a new field, a new required key, a new block, a renamed field and renamed types."""
    renames = {"isError": "failed", "AudioContent": "SoundContent", "ToolAnnotations": "ToolHints"}
    schema = edited(SIXTH, *((f'"{old}"', f'"{new}"') for old, new in renames.items()))
    declarations = dict(schema.declarations)

    def change(name, body):
        declarations[name] = replace(declarations[name], body=body)

    for name, key, is_required in (
        ("Tool", "category", False),
        ("GetPromptResult", "locale", True),
    ):
        body = declarations[name].body
        change(name, replace(body, fields=(*body.fields, Field(key, String(), is_required, name))))
    fields = (Field("type", Literal("video"), True), Field("url", String(), True))
    declarations["VideoContent"] = Declaration("VideoContent", Object(fields), "VideoContent", True)
    change("ContentBlock", Union((*declarations["ContentBlock"].body.arms, Ref("VideoContent"))))
    return replace(schema, declarations=declarations)


def generate(cli, package, sources, more=""):
    support.write(f"{package}/__init__.py", "")
    support.write("pyproject.toml", HEAD.format(package, json.dumps(sources)) + more)
    done = cli("generate")
    assert done.code == 0, done.err
    return done.err


def imported(package, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    return importlib.import_module(f"{package}.wire.unified")


def changed_lines(before, after):
    count = 0
    for name in (name for name in before if name.endswith(".py")):
        sides = (tree[name].decode().splitlines() for tree in (before, after))
        lines = list(difflib.unified_diff(*sides, n=0))[2:]
        count += sum(line.startswith(("+", "-")) for line in lines)
    return count


def served():
    done = support.python("-c", HANDLER)
    assert done.code == 0, done.err
    return json.loads(done.out)


def test_a_sixth_release(cli, monkeypatch):
    support.write("sdk/rules.py", RULES)
    assert "question" not in generate(cli, "sdk", support.RELEASES, TASKS)
    files, replies = support.tree("sdk/wire"), served()

    support.write("sixth/snapshot.json", snapshot.dumps(sixth_release()))
    sources = [*support.RELEASES, "sixth"]
    assert f"From {NEW} to {SIXTH}: 5 open questions." in generate(cli, "sdk", sources, TASKS)
    assert "question" not in generate(cli, "sdk", sources, TASKS + ANSWERS)

    after = support.tree("sdk/wire")
    assert files.keys() <= after.keys()
    assert "v2027_12_01/extensions/tasks/__init__.py" in after
    assert 0 < changed_lines(files, after) <= 400

    new_replies = served()
    called, prompt, _ = new_replies.pop(SIXTH)
    assert new_replies == replies
    assert (called["failed"], "isError" in called, prompt["locale"]) == (True, False, "en")

    mcp = imported("sdk", monkeypatch)
    assert (mcp.ToolAnnotations, mcp.AudioContent) == (mcp.ToolHints, mcp.SoundContent)
    video = {"resultType": "complete", "content": [{"type": "video", "url": "u"}], "failed": True}
    result = mcp.parse_result("tools/call", video, revision=SIXTH)
    expected = {"content": [{"type": "text", "text": "u"}], "isError": True}
    assert answered(result, mcp, revision="2024-11-05") == expected
    for name in [name for name in sys.modules if name.partition(".")[0] == "sdk"]:
        del sys.modules[name]


STEPS = [
    ('"ttlMs"', '"ttl"'),
    ('"resultType"', '"result_type"'),
    ('"input_required"', '"incomplete"'),
    ("-32022", "-32004"),
]
ANSWERS_TO_STEPS = """
conversions = [
    { same = ["CacheableResult.ttl", "CacheableResult.ttlMs"], up = "..rules.up", down = "..rules.down" },
    { same = ["Result.result_type", "Result.resultType"] },
    { type = "ResultType", same-values = ["incomplete", "input_required"] },
]
"""


def test_steps_of_the_draft_are_asked_about(cli, monkeypatch):
    support.write("before/snapshot.json", snapshot.dumps(edited(BEFORE, *STEPS)))
    listing = generate(cli, "asking_sdk", ["before", NEW])
    assert 'same = ["CacheableResult.ttl", "CacheableResult.ttlMs"]' in listing
    assert 'same = ["Result.result_type", "Result.resultType"]' in listing
    mcp = imported("asking_sdk", monkeypatch)
    for result in (
        mcp.InputRequiredResult(request_state="s"),
        mcp.ListToolsResult(tools=[], ttl_ms=1),
    ):
        with pytest.raises(mcp.ConversionError, match="a question is open"):
            answered(result, mcp, revision=BEFORE)


def test_steps_of_the_draft_convert_once_they_are_answered(cli, monkeypatch):
    support.write("before/snapshot.json", snapshot.dumps(edited(BEFORE, *STEPS)))
    support.write("answered_sdk/rules.py", "up, down = lambda s: s * 1000, lambda ms: ms // 1000")
    assert "question" not in generate(cli, "answered_sdk", ["before", NEW], ANSWERS_TO_STEPS)
    mcp = imported("answered_sdk", monkeypatch)
    listed = {"tools": [], "cacheScope": "public"}
    spellings = {
        "tools/list": {
            BEFORE: {"result_type": "complete", "ttl": 2, **listed},
            NEW: {"resultType": "complete", "ttlMs": 2000, **listed},
        },
        "tools/call": {
            BEFORE: {"result_type": "incomplete", "requestState": "s"},
            NEW: {"resultType": "input_required", "requestState": "s"},
        },
    }
    for method, results in spellings.items():
        for source, to in itertools.product(results, repeat=2):
            result = mcp.parse_result(method, results[source], revision=source)
            assert answered(result, mcp, revision=to) == results[to]
    assert (
        answered(mcp.ListToolsResult(tools=[]), mcp, revision=BEFORE)["result_type"] == "complete"
    )

    data = {"supported": [], "requested": "r"}
    error = mcp.ProtocolError(mcp.UNSUPPORTED_PROTOCOL_VERSION, "No.", data)
    codes = [answered(error, mcp, revision=each)["code"] for each in (BEFORE, NEW)]
    assert codes == [-32004, -32022]


PREFIX = "io.modelcontextprotocol/"
RENAMED_RULES = {
    f"RequestMetaObject.{PREFIX}protocolVersion": f"RequestMetaObject.{PREFIX}version",
    f"RequestMetaObject.{PREFIX}clientCapabilities": f"RequestMetaObject.{PREFIX}offer",
    "notifications/tools/list_changed": "notifications/tools/changed",
    "InputRequiredResult.requestState": "InputRequiredResult.state",
    "InputResponseRequestParams.requestState": "InputResponseRequestParams.state",
}


def test_the_rules_of_the_prose_and_the_settings_follow_a_rename(cli, monkeypatch):
    words = [[f'"{n.partition(".")[2] or n}"' for n in pair] for pair in RENAMED_RULES.items()]
    renamed = edited(SIXTH, *dict(words).items())
    support.write("sixth/snapshot.json", snapshot.dumps(renamed))
    listed = ", ".join(f"{{ same = {json.dumps(pair)} }}" for pair in RENAMED_RULES.items())
    default = 'models.defaults = { "InputRequiredResult.requestState" = "none" }'
    more = f"conversions = [{listed}]\n{default}\n{TASKS}"
    assert "question" not in generate(cli, "renamed_sdk", [NEW, "sixth"], more)
    mcp = imported("renamed_sdk", monkeypatch)
    tasks = importlib.import_module(f"{mcp.__name__}.extensions.tasks")

    assert mcp.InputRequiredResult().request_state == "none"
    assert answered(mcp.InputRequiredResult(request_state="s"), mcp, revision=SIXTH)["state"] == "s"
    for revision, offer in ((NEW, "clientCapabilities"), (SIXTH, "offer")):
        options = {"revision": revision, "extensions": [tasks]}
        call = sent("tasks/get", {"taskId": "t"}, mcp, id=1, **options)
        assert call["params"]["_meta"][PREFIX + offer] == {"extensions": {support.TASKS: {}}}
        request = mcp.parse_message(call, default_revision=NEW, extensions=[tasks])
        assert (mcp.revision_of(call), mcp.revision_of(request)) == (revision, revision)
        assert request.params.meta[f"{PREFIX}protocolVersion"] == revision
        with pytest.raises(mcp.ConversionError, match="only on a subscription"):
            sent("notifications/tools/list_changed", None, mcp, revision=revision)


def test_a_release_that_renames_types_keeps_its_tags_and_does_not_stop_the_run(cli, monkeypatch):
    names = [('"InputRequiredResult"', '"NeedsInputResult"'), ('"InputRequests"', '"Questions"')]
    support.write("sixth/snapshot.json", snapshot.dumps(edited(SIXTH, *names)))
    notes = generate(cli, "retyped_sdk", [NEW, "sixth"], TASKS)
    assert f"{SIXTH} is left without {support.TASKS}: tasks needs InputRequests" in notes
    assert Path("retyped_sdk/wire/v2026_07_28/extensions/tasks").is_dir()
    mcp = imported("retyped_sdk", monkeypatch)
    asking = answered(mcp.InputRequiredResult(request_state="s"), mcp, revision=SIXTH)
    assert type(mcp.parse_result("tools/call", asking, revision=SIXTH)) is mcp.NeedsInputResult


def test_a_dict_is_converted_when_an_override_leaves_its_class_no_required_key(cli, monkeypatch):
    more = """
        overrides = [{ path = "CallToolResult.content", type = "ContentBlock[] | undefined" }]
    """
    generate(cli, "loose_sdk", ["2025-06-18", NEW], more)
    mcp = imported("loose_sdk", monkeypatch)
    written = answered({"content": [], "structuredContent": [1]}, mcp, revision="2025-06-18")
    assert written["structuredContent"] == {"result": [1]}


def test_no_key_of_a_next_release_is_dropped_unasked():
    declarations = dict(support.builtin(NEW).declarations)
    added = {"SubscriptionFilter": "only", "RequestMetaObject": "ifMatch", "Result": "partial"}
    for name, each in declarations.items():
        if isinstance(each.body, Object):
            family = (name, *support.builtin(NEW).ancestors(name))
            more = [Field(added[n], Literal(True), False, n) for n in family if n in added]
            kept = [field for field in each.body.fields if field.name != "audience"]
            declarations[name] = replace(each, body=replace(each.body, fields=(*kept, *more)))
    sixth = replace(support.builtin(NEW), name=SIXTH, declarations=declarations)
    sources = [Source(each, {}, []) for each in (support.builtin(NEW), sixth)]
    left_open = questions.distinct(unify(sources, None, of_mcp(), is_whole=True).decisions.open)
    expected = {"Annotations.audience", *map(".".join, added.items())}
    assert {name for case in left_open for name in entries.names(case)} == expected


def test_the_draft_can_be_tried_as_a_release(cli):
    done = cli("generate", NEW, "2027-06-01=draft", "--unified", "--out", "pkg")
    assert done.code == 0, done.err
    assert importlib.import_module(f"{support.load('pkg').__name__}.unified").REVISIONS == (
        NEW,
        "2027-06-01",
    )


@pytest.mark.parametrize("pair", list(itertools.combinations(support.RELEASES, 2)), ids=" ".join)
def test_no_choice_of_pinned_releases_has_an_open_question(pair):
    """Questions are between neighbours, and any two releases can be made neighbours."""
    sources = [Source(support.builtin(name), {}, []) for name in pair]
    left_open = unify(sources, None, of_mcp(), is_whole=True).decisions.open
    assert not left_open, questions.listing(left_open)
