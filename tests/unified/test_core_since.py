"""A made-up release of MCP whose core has taken in the Tasks extension."""

import importlib
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from codegen.model import snapshot
from codegen.model.schema import rename_body
from codegen.model.types import Ref, union
from tests import support
from tests.unified import shop
from tests.unified.shop import FIRST, SECOND, THIRD, release
from tests.unified.test_questions import offered
from tests.unified.writing import answered, sent

CORE_TASKS, EXTENDED, JOINED = "2025-11-25", "2026-07-28", "2027-03-01"
TASKS = f'[tool.mcp-typegen.extensions."{support.TASKS}"]\n'
CORE_SINCE = f'core-since = "{JOINED}"\n'
TIMES = {"createdAt": "t", "lastUpdatedAt": "t"}
WORKING = {"taskId": "7", "status": "working", **TIMES, "ttlMs": None}

# This was written before the new release, and prints all that its peers and its handlers see.
HANDLERS = """
import json, sys, warnings
from sdk.wire import unified as u
from sdk.wire.extensions import negotiate
from sdk.wire.unified.extensions import tasks

warnings.simplefilter("ignore")
TASK = dict(task_id="7", created_at="t", last_updated_at="t")

def handle(request, revision):
    if isinstance(request, u.GetTaskRequest):
        return u.GetTaskResult(status="working", ttl=5, **TASK)
    if isinstance(request, u.CancelTaskRequest):
        return u.CancelTaskResult(status="cancelled", ttl=5, **TASK)
    if isinstance(request, u.CallToolRequest) and revision == "2025-11-25":
        return u.CreateTaskResult(task=u.Task(status="working", ttl=5, **TASK))
    if isinstance(request, u.CallToolRequest) and revision < "2025-11-25":
        return u.CallToolResult(content=[])
    if isinstance(request, u.SubscriptionsListenRequest):
        return request.params.notifications.model_dump()["taskIds"]
    client = request.params.meta["io.modelcontextprotocol/clientCapabilities"]
    server = u.ServerCapabilities(extensions={tasks.EXTENSION.identifier: {}})
    negotiate(client, server, require=[tasks], revision=revision)
    if isinstance(request, tasks.GetTaskRequest):
        return tasks.GetTaskResultWorkingTask(ttl_ms=None, **TASK)
    if isinstance(request, tasks.CancelTaskRequest):
        return tasks.CancelTaskResult()
    if isinstance(request, tasks.UpdateTaskRequest):
        return tasks.UpdateTaskResult()
    return tasks.CreateTaskResult(status="working", ttl_ms=None, **TASK)

def exchange(method, params, revision):
    options = dict(revision=revision, extensions=[tasks])
    try:
        line = u.encode_message(method, params, id=1, **options)
    except u.ProtocolError:
        return None
    request = u.parse_message(line, sender="client", **options)
    result = handle(request, revision)
    if isinstance(result, list):
        return {"request": line.decode(), "taskIds": result}
    reply = u.encode_response(1, result, revision=revision)
    read = u.parse_response(request, reply, **options).result
    assert type(read) is type(result), (read, result)
    return {"request": line.decode(), "reply": reply.decode(), "read": repr([request, read])}

calls = {
    "tools/call": {"name": "t", "task": None},
    "tasks/get": {"taskId": "7"},
    "tasks/cancel": {"taskId": "7"},
    "tasks/update": {"taskId": "7", "inputResponses": {}},
    "subscriptions/listen": {"notifications": {"taskIds": ["7"]}},
}
seen = {}
for revision in sys.argv[1:]:
    calls["tools/call"] = {"name": "t", **({"task": {}} if revision == "2025-11-25" else {})}
    seen[revision] = {method: exchange(method, each, revision) for method, each in calls.items()}
json.dump(seen, sys.stdout)
"""


def release_with_tasks():
    core = support.builtin(EXTENDED)
    extension = support.builtin(support.TASKS)
    declarations = dict(core.declarations)
    for each in extension.own():
        body = rename_body(each.body, lambda name: extension.declarations[name].written_name)
        declarations[each.name] = replace(each, body=body)

    def change(name, body):
        declarations[name] = replace(declarations[name], body=body)

    def with_arms(type_, *names):
        return union([type_, *map(Ref, names)])

    requests = "GetTaskRequest", "UpdateTaskRequest", "CancelTaskRequest"
    results = "GetTaskResult", "UpdateTaskResult", "CancelTaskResult", "CreateTaskResult"
    for name, arms in {
        "ClientRequest": requests,
        "ServerNotification": ["TaskStatusNotification"],
        "ServerResult": results,
    }.items():
        change(name, with_arms(declarations[name].body, *arms))
    response = declarations["CallToolResultResponse"].body
    fields = [
        replace(each, type=with_arms(each.type, "CreateTaskResult"))
        if each.name == "result"
        else each
        for each in response.fields
    ]
    change("CallToolResultResponse", replace(response, fields=tuple(fields)))
    wanted = declarations["SubscriptionFilter"].body
    (task_ids,) = declarations["TaskSubscriptionNotifications"].body.fields
    task_ids = replace(task_ids, owner="SubscriptionFilter")
    change("SubscriptionFilter", replace(wanted, fields=(*wanted.fields, task_ids)))
    return replace(core, name=JOINED, declarations=declarations)


def generate(sources, more):
    head = '[tool.mcp-typegen]\nout = "sdk/wire"\nunified = true\ndocs = "links"\n'
    support.write("pyproject.toml", f"{head}sources = {json.dumps(sources)}\n{more}")
    done = support.python("-m", "codegen", "generate")
    assert done.code == 0, done.err
    return done.err


def served(*later):
    done = support.python("-c", HANDLERS, *support.RELEASES, *later)
    assert done.code == 0, done.err
    return json.loads(done.out)


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    """What happens before the release, while its question is open, and once that is answered."""
    previous, folder = Path.cwd(), tmp_path_factory.mktemp("core_since")
    os.chdir(folder)
    try:
        support.write("sdk/__init__.py", "")
        support.write("joined/snapshot.json", snapshot.dumps(release_with_tasks()))
        sources = [*support.RELEASES, "joined"]
        generate(support.RELEASES, TASKS)
        found = {"folder": folder, "before": served(), "asked": generate(sources, TASKS)}
        found["while open"] = served()
        found["answered"] = generate(sources, TASKS + CORE_SINCE)
        return found | {"after": served(JOINED)}
    finally:
        os.chdir(previous)


@pytest.fixture(scope="module")
def mcp(steps):
    return importlib.import_module(f"{support.load(steps['folder'] / 'sdk/wire').__name__}.unified")


@pytest.fixture(scope="module")
def tasks(mcp):
    return importlib.import_module(f"{mcp.__name__}.extensions.tasks")


def test_one_question_is_asked_and_one_line_answers_it(steps):
    assert f"From {EXTENDED} to {JOINED}: 1 open question." in steps["asked"]
    assert f"    {TASKS}    {CORE_SINCE}" in steps["asked"]
    assert "question" not in steps["answered"]


@pytest.mark.parametrize("step", ["while open", "after"])
def test_nothing_changes_for_the_peers_of_earlier_releases(steps, step):
    before = steps["before"]
    assert all(before[EXTENDED].values()) and before[CORE_TASKS]["tasks/get"]
    assert '"taskIds":["7"]' in before[EXTENDED]["subscriptions/listen"]["request"]
    assert {revision: steps[step][revision] for revision in before} == before


def test_the_handlers_of_the_extension_serve_the_core(steps):
    extended, joined = steps["after"][EXTENDED], steps["after"][JOINED]
    for method, seen in joined.items():
        assert seen.get("reply") == extended[method].get("reply")
        assert support.TASKS in extended[method]["request"]
        assert support.TASKS not in seen["request"]


def test_the_core_needs_no_list_of_extensions(mcp, tasks):
    call = sent("tasks/get", tasks.GetTaskRequestParams(task_id="7"), mcp, id=1, revision=JOINED)
    assert type(mcp.parse_message(call, revision=JOINED, sender="client")) is tasks.GetTaskRequest
    assert mcp.parse_params("tasks/get", call["params"], revision=JOINED).task_id == "7"
    created = {"resultType": "task", **WORKING}
    read = mcp.parse_result("tools/call", created, revision=JOINED)
    assert type(read) is tasks.CreateTaskResult
    assert answered(created, mcp, revision=JOINED, method="tools/call") == created
    note = sent("notifications/tasks", WORKING, mcp, revision=JOINED)
    assert type(mcp.parse_message(note, revision=JOINED)) is tasks.TaskStatusNotification
    own = mcp.convert(read, to=JOINED).value
    assert type(own).__module__.endswith("v2027_03_01._models")
    assert type(mcp.convert(own, to=EXTENDED).value).__module__.endswith("tasks._models")
    with pytest.raises(mcp.ProtocolError, match="taskId"):
        mcp.parse_message({**call, "params": {"_meta": call["params"]["_meta"]}}, revision=JOINED)
    with pytest.raises(mcp.ProtocolError):
        mcp.parse_message(call, revision=EXTENDED)


def test_the_older_core_tasks_are_still_other_classes(mcp, tasks):
    older = mcp.GetTaskResult.model_validate({**WORKING, "ttl": 5})
    with pytest.raises(mcp.ConversionError, match="do not convert into each other"):
        answered(older, mcp, revision=JOINED)
    with pytest.raises(mcp.ConversionError):
        answered(tasks.CancelTaskResult(), mcp, revision=CORE_TASKS)


def test_the_diff_says_that_the_methods_moved(cli, steps):
    sides = EXTENDED, str(steps["folder"] / "joined")
    for form in ("text", "markdown", "html"):
        said = cli("diff", *sides, "--format", form).out
        assert said.lower().count("moved into the core from the extension") >= 4, form
    changes = json.loads(cli("diff", *sides, "--format", "json").out)["changes"]
    assert [each["moved_from"] for each in changes if each["moved_from"]] == [support.TASKS] * 4


GIFTS = """
    export interface WrapParams { colour: string; MORE }
    export interface WrapRequest extends JSONRPCRequest { method: "gift/wrap"; params: WrapParams }
    export interface WrapResult extends Result { paper: Paper }
    export interface Paper { size: number }
"""
EXTENSION = 'import type { JSONRPCRequest, Result } from "core";' + GIFTS.replace("MORE", "")
GIFTS_ENTRY = '[tool.mcp-typegen.extensions."com.example/gifts"]\nsource = "gifts.ts"\n'


def with_gifts(more="", **parts):
    text = release(more=GIFTS.replace("MORE", more), **parts)
    return text.replace("= BuyRequest;", "= BuyRequest | WrapRequest;")


def gift_shop(cli, releases, setting, *entries):
    support.write("gifts.ts", EXTENSION)
    return shop.generate(cli, releases, *entries, more=GIFTS_ENTRY + setting)


def test_other_differences_are_questions_like_any_other(cli):
    releases = [release(), with_gifts("bow?: boolean"), with_gifts("bow?: boolean; tag: string")]
    since = f'core-since = "{SECOND}"'
    listing = gift_shop(cli, releases, since).err
    assert f"{SECOND} has the key gifts.WrapParams.bow, and {FIRST} does not." in listing
    assert f"gifts.WrapParams.tag is required in {THIRD}." in listing
    made = gift_shop(cli, releases, since, *offered(listing)[::2])
    assert made.err == ""
    gifts = importlib.import_module(f"{made.models.__name__}.extensions.gifts")
    params = gifts.WrapParams(colour="red", bow=True)
    written = [
        sent("gift/wrap", params, made.models, id=1, revision=each, extensions=[gifts])["params"]
        for each in (FIRST, SECOND, THIRD)
    ]
    with_bow = {"colour": "red", "bow": True}
    assert written == [{"colour": "red"}, with_bow, {**with_bow, "tag": "x"}]
    assert "moved into the core from the extension com.example/gifts" in (
        cli("diff", f"schemas/{FIRST}", f"schemas/{SECOND}").out
    )


def test_a_type_that_the_rest_of_the_core_holds_stays_there(cli):
    releases = [release(), with_gifts(result="paper?: Paper")]
    made = gift_shop(cli, releases, f'core-since = "{SECOND}"', 'drop = "BuyResult.paper"')
    assert made.err == ""
    gifts = importlib.import_module(f"{made.models.__name__}.extensions.gifts")
    result = gifts.WrapResult(paper=gifts.Paper(size=1))
    for revision in (FIRST, SECOND):
        assert answered(result, made.models, revision=revision) == {"paper": {"size": 1}}
        options = {"revision": revision, "extensions": [gifts]}
        read = made.models.parse_result("gift/wrap", {"paper": {"size": 1}}, **options)
        assert (type(read), read.paper.size) == (gifts.WrapResult, 1)
    assert made.models.parse_result(
        "gift/wrap", {"paper": {"size": 1}}, revision=FIRST, extensions=[gifts]
    ) == gifts.WrapResult(paper=gifts.Paper(size=1))


def test_methods_that_only_have_the_same_name_get_their_own_classes(cli):
    releases = [release(), with_gifts()]
    (unrelated,) = offered(gift_shop(cli, releases, "").err)
    made = gift_shop(cli, releases, "", unrelated)
    assert made.err == ""
    call = {"jsonrpc": "2.0", "id": 1, "method": "gift/wrap", "params": {"colour": "red"}}
    assert type(made.models.parse_message(call, revision=SECOND)) is made.models.WrapRequest


@pytest.mark.parametrize(
    ("releases", "since", "reason"),
    [
        ([release(), with_gifts()], "soon", "a release's date"),
        ([release(), release()], SECOND, f"{SECOND} has no method and no type of"),
        ([release(), with_gifts()], FIRST, "extends no earlier source"),
        ([release(), with_gifts(result="last?: WrapResult")], SECOND, "hold or extend WrapResult"),
    ],
)
def test_a_wrong_entry_is_an_error_at_its_line(cli, releases, since, reason):
    code, error, _ = gift_shop(cli, releases, f'core-since = "{since}"')
    assert (code, "pyproject.toml:7:" in error, reason in error) == (2, True, True), error
