"""Hand-written JSON-RPC: method names in strings, and dicts that are messages."""

import pytest

from tests.impact.marked import check

pytestmark = pytest.mark.usefixtures("here")


def test_a_server_that_dispatches_by_hand():
    cached = "breaking CacheableResult.cacheScope, breaking CacheableResult.ttlMs"
    check(f"""
        def handle(message):
            '''ping'''
            method = message["method"]
            if method == "initialize":  # breaking initialize
                return {{  # breaking initialize
                    "protocolVersion": "2025-11-25",
                    "serverInfo": {{}},
                    "capabilities": {{"logging": {{}}}},  # deprecated ServerCapabilities.logging
                }}
            if method in ("ping", "tools/call"):  # breaking ping
                return {{"jsonrpc": "2.0", "id": 1, "result": {{}}}}  # breaking Result.resultType
            if method == "resources/list":
                result = {{"resources": []}}  # breaking Result.resultType, {cached}
                return {{"jsonrpc": "2.0", "id": 1, "result": result}}
            if message["params"]["name"] == "ping":
                return {{"code": -32042, "message": ""}}  # breaking URLElicitationRequiredError

        HANDLERS = {{
            "tools/list": handle,
            "ping": handle,  # breaking ping
            "elicitation/create": handle,  # review elicitation/create
        }}
    """)


def test_requests():
    check("""
        a = {"jsonrpc": "2.0", "id": 1, "method": "ping"}  # breaking ping
        b = dict(jsonrpc="2.0", method="notifications/initialized")  # breaking notifications/initialized
        c = {
            "jsonrpc": "2.0",
            "id": 2,
            "method": "tools/call",
            "params": {  # breaking RequestParams._meta
                "name": "add",
                "arguments": {"task": 1},
                "task": {},  # breaking TaskAugmentedRequestParams.task
            },
        }
        d = {"jsonrpc": "2.0", "id": 3, "method": "elicitation/create"}  # breaking elicitation/create
        inside_a_result = {"method": "elicitation/create", "params": form}
    """)


def test_a_message_for_the_new_revision_is_clean():
    check("""
        META = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
            "progressToken": 1,
        }
        ask = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": META}}
        result = {"content": []}
        result["resultType"] = "complete"
        answer = {"jsonrpc": "2.0", "id": 1, "result": result}
    """)


@pytest.mark.parametrize(
    "code",
    [
        'if command == "ping": reply("pong")',
        'import mcp\nif method == "ping" or method == "traceroute": probe()',
        'import mcp\nCOMMANDS = {"ping": 1, "initialize": 2}\nprint("ping")',
        'import mcp\nturn = {"role": "user", "content": "hi", "model": "large"}',
        'import mcp\nopen("tasks/result")\napi.call_with("GET", "tasks/list")',
        'import mcp\napi.request("tasks/list")\napi.request("projects/list")',
        'import mcp\nLIST = "tasks/list"\nCREATE = "tasks/create"',
        'if message["method"] == "initialize": start(mcp_servers)',
        'router.get("tasks/list")\nrender("tasks/result")',
        'm = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"processId": 1}}',
        'm = {"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"id": "a"}}',
        'm = {"jsonrpc": "2.0", "id": 1, "result": {"balance": 3}}',
        'RPC_METHODS = ["message/send", "message/stream", "tasks/get"]  # JSON-RPC',
    ],
)
def test_other_protocols_and_plain_words(code):
    check(code)


@pytest.mark.parametrize(
    ("sign", "found"),
    [
        ("", "# breaking tasks/get"),
        ('EXTENSION = "io.modelcontextprotocol/tasks"', ""),
        ('send_request("tasks/update")', ""),
        ("from mcp_models.v2026_07_28.extensions import tasks", ""),
        ("from mcp_models.v2026_07_28.extensions.tasks import GetTaskRequest", ""),
    ],
)
def test_a_method_of_an_extension_is_right_in_code_that_has_moved_to_it(sign, found):
    check(f"""
        from mcp import ClientSession
        {sign}

        async def poll(session: ClientSession):
            send({{"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": params}})  {found}
            send({{"jsonrpc": "2.0", "id": 2, "method": "tasks/list"}})  # breaking tasks/list
            await session.experimental.get_task("a")  # breaking tasks/get
    """)


def test_a_constant_is_found_where_it_is_used():
    names = """
        import enum
        from typing import Final

        SET_LEVEL: Final[str] = "logging/setLevel"  # breaking logging/setLevel

        class Verb(enum.StrEnum):
            CALL = "tools/call"
            WATCH = "resources/subscribe"  # breaking resources/subscribe
            probe = "ping"  # breaking ping
    """
    code = """
        from names import SET_LEVEL, Verb

        def handle(method, send):
            if method == SET_LEVEL:  # breaking logging/setLevel
                send(method=Verb.WATCH)  # breaking resources/subscribe
                send(method=Verb.CALL)
            match method:
                case Verb.probe.value:  # breaking ping
                    return {"jsonrpc": "2.0", "method": Verb.probe.value}  # breaking ping
    """
    check(code, files={"names.py": names})


def test_a_constant_of_another_meaning_is_not():
    check("""
        import mcp
        PING = "ping"
        PONG = "pong"
        if command in (PING, PONG): reply(PING)
    """)


def test_telling_keys_that_are_read_from_a_dict():
    check("""
        import mcp

        def read(reply, params):
            print(reply["serverInfo"], reply["name"])  # review initialize
            print(reply.get("structuredContent"))  # review CallToolResult.structuredContent
            print(params["capabilities"].get("sampling"))  # review ClientCapabilities.sampling
            print(params["task"], reply["taskId"], reply["createdAt"])
    """)


def test_a_type_that_is_written_by_hand():
    check("""
        '''A small MCP client.'''

        class InitializeResult:  # review initialize
            protocolVersion: str

        class PingRequest:
            host: str

        def start() -> InitializeResult: ...  # review initialize
    """)
