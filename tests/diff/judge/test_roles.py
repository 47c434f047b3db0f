import json

from tests import support

REAL = ("2025-11-25", "2026-07-28")
PROTOCOL = """
export interface OrderRequest {{ method: "order"; params: {{ {} }} }}
export interface OrderResult {{ slot: number }}
export type ClientRequest = OrderRequest;
""".format


def test_each_side_gets_its_own_work(cli):
    client, server = (
        {
            c["path"]
            for c in json.loads(cli("diff", *REAL, "--role", role, "--format=json").out)["changes"]
        }
        for role in ("client", "server")
    )
    assert {"RequestParams._meta", "Tool.outputSchema.type"} <= client - server
    gone = {"resources/subscribe", "resources/unsubscribe", "logging/setLevel", "SetLevelRequest"}
    assert gone | {"notifications/progress", "Tool.execution"} <= client & server
    assert {"tools/call.result", "InputRequiredResult"} <= client & server
    assert {"CompleteResult.completion.values", "server/discover"} <= server - client
    assert {"Result.resultType", "CacheableResult.ttlMs", "-32002"} <= client & server
    keys = ("protocolVersion", "clientCapabilities")
    assert {f"RequestMetaObject.io.modelcontextprotocol/{key}" for key in keys} <= client & server
    assert {"subscriptions/listen", "notifications/subscriptions/acknowledged"} <= client & server
    assert {"ping", "ListRootsRequest", "CancelledNotification"} <= client & server
    assert {"initialize", "InitializeRequest", "roots/list"} <= client & server
    errors = ("HeaderMismatch", "MissingRequiredClientCapability", "UnsupportedProtocolVersion")
    assert {f"{name}Error" for name in errors} <= client & server


def test_a_side_is_not_told_what_the_other_must_send(cli):
    report = cli("diff", *REAL, "--role", "server").out
    assert "You must implement `server/discover`" in report
    assert "You may call `server/discover`" not in report
    assert "application_type" not in report


def test_the_other_sides_break_neither_fails_nor_unsettles_the_accept_file(cli):
    support.write("old.ts", PROTOCOL("tin?: string"))
    support.write("new.ts", PROTOCOL("tin: string"))
    assert cli("diff", "old.ts", "new.ts", "--role", "client").code == 1
    assert cli("diff", "old.ts", "new.ts", "--role", "server").code == 0
    cli("diff", "old.ts", "new.ts", "--write-accept", "accept.toml", "--reason", "Agreed.")
    done = cli("diff", "old.ts", "new.ts", "--role", "server", "--accept", "accept.toml")
    assert done.out.startswith("Nothing to do for the author of a server.")
    assert "matches no change" not in done.out
