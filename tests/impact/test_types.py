"""Code that names the protocol's types, from an SDK or from a generated package."""

import pytest

from tests import support
from tests.impact.marked import check, kettle, mcp

pytestmark = pytest.mark.usefixtures("here")


def test_imports_and_aliases():
    files = {"compat.py": "from mcp_types import PingRequest as Probe  # breaking ping"}
    code = """
        import mcp.types
        import mcp.types as t
        from mcp import Root as Folder  # deprecated Root
        from mcp import types
        from mcp.types import *
        from compat import Probe  # breaking ping

        Again = t.SetLevelRequest  # breaking logging/setLevel
        Again()  # breaking logging/setLevel
        Probe()  # breaking ping
        mcp.types.InitializeResult  # breaking initialize
        types.URL_ELICITATION_REQUIRED  # breaking URLElicitationRequiredError
        SubscribeRequest  # breaking resources/subscribe
        types.GetTaskRequestParams  # breaking tasks/get
        types.SamplingCapability()  # deprecated ClientCapabilities.sampling
        types.Tool, types.JSONRPCResponse, types.LATEST_PROTOCOL_VERSION

        __all__ = ["Folder", "quoted"]  # deprecated Root

        Choose = Callable[["Folder"], bool]  # deprecated Root

        def quoted(folders: "list[Folder]"): ...  # deprecated Root
        def shadowed(Folder, types):
            return Folder, types.PingRequest
    """
    check(code, files=files)


def test_a_users_own_classes_are_not_the_protocols():
    check("""
        from asyncio import Task
        from mcp.types import Tool

        class Root:
            execution = 1

        def run(root: Root, task: Task, tool: Root):
            return Root(), Task, root.execution, tool.execution
    """)


def test_keywords_and_attributes_in_both_spellings():
    check("""
        from mcp import types

        types.RootsCapability(  # deprecated ClientCapabilities.roots
            listChanged=True,  # breaking ClientCapabilities.roots.listChanged
        )
        types.ClientCapabilities(
            roots={  # deprecated ClientCapabilities.roots
                "list_changed": True,  # breaking ClientCapabilities.roots.listChanged
            },
            sampling=None,
        )
        types.ToolsCapability(listChanged=True)
        types.Tool.model_validate({"name": "a", "execution": {}})  # breaking Tool.execution

        def handle(request: types.ClientRequest, message):
            print(request.root.params.meta)
            if request.root.method == "ping":  # breaking ping
                return
            if isinstance(message, types.CallToolRequest):
                print(message.params.task)  # breaking TaskAugmentedRequestParams.task
                getattr(message.params, "task")  # breaking TaskAugmentedRequestParams.task
            print(message.payload.task)
            match message:
                case types.Tool(execution=how):  # breaking Tool.execution
                    print(how)
    """)


def test_what_the_sdk_fills_in_is_no_finding():
    check("""
        from mcp import types
        from mcp_models import unified

        types.CallToolResult(content=[])
        types.ListToolsResult(tools=[])
        types.CallToolRequestParams(name="a")
        types.ListToolsRequest()
        unified.ListToolsResult(tools=[])
        unified.PingRequest  # breaking ping
        types.CancelledNotificationParams(requestId=1)
        types.CancelledNotificationParams()  # breaking CancelledNotificationParams.requestId
    """)


def test_only_the_deprecated_values_of_a_field_count():
    record = "CreateMessageRequestParams.includeContext"
    sampling = "breaking sampling/createMessage, deprecated CreateMessageRequest"
    check(f"""
        from mcp import ServerSession

        async def ask(session: ServerSession):
            await session.create_message(  # {sampling}
                [], include_context="thisServer"  # deprecated {record}
            )
            await session.create_message([], include_context="none")  # {sampling}
    """)


@pytest.mark.parametrize("revision", ["v2025_11_25", "v2026_07_28"])
def test_a_generated_package_before_and_after_switching_the_import(revision):
    cached = "breaking CacheableResult.cacheScope, breaking CacheableResult.ttlMs"
    check(f"""
        from vendor.wire import {revision} as m

        m.CallToolResult(content=[])  # breaking Result.resultType
        m.CallToolResult(content=[], result_type="complete")
        m.ListToolsResult(tools=[], result_type="complete")  # {cached}
        m.CallToolRequestParams(name="a")  # breaking RequestParams._meta
        m.RequestParamsMeta  # breaking RequestParamsMeta
        m.build_message("ping", id=1)  # breaking ping
        m.build_message("tools/list", id=1)  # breaking PaginatedRequest.params
        m.build_message("elicitation/create", params, id=1)  # breaking elicitation/create
        m.build_response(1, {{"content": []}})  # breaking Result.resultType
        m.parse_result("tools/call", data)  # review tools/call.result
        m.METHODS["initialize"]  # breaking initialize

        def passes_on(**given):
            return m.CallToolResult(content=[], **given)
    """)


def test_a_rename_concerns_generated_packages_alone():
    code = """
        import mcp.types
        import mcp_models.v2025_06_18 as old
        import mcp_models.v2025_11_25 as new

        old.JSONRPCResponse  # breaking JSONRPCResponse
        new.JSONRPCResponse
        new.JSONRPCError  # breaking JSONRPCError
        mcp.types.JSONRPCError
    """
    findings = check(code, mcp("2025-06-18", "2025-11-25"))
    assert findings[0].cause.message.endswith("Use `JSONRPCResultResponse`.")


WHISTLING = """
    import kettle_models
    from kettle_models.v2030_01_15 import WhistleRequest, build_message  # {found}
    from mcp import types

    k = kettle_models.revision("2030-01-15")
    WHISTLE = "kettle/whistle"  # {found}

    WhistleRequest(id=1)  # {found}
    k.WhistleRequest  # {found}
    build_message(WHISTLE, id=2)  # {found}
    raw = {{"jsonrpc": "2.0", "id": 3, "method": "kettle/whistle"}}  # {found}
    build_message("kettle/boil", params, id=4)
    types.PingRequest()
"""


@pytest.mark.parametrize(
    ("new", "found"),
    [("2030-09-01", "deprecated WhistleRequest"), ("2031-10-01", "breaking kettle/whistle")],
)
def test_the_example_protocol(cli, new, found):
    assert cli("generate", support.KETTLE, "--out", "kettle_models").code == 0
    findings = check(WHISTLING.format(found=found), kettle("2030-01-15", new))
    assert all("`kettle/whistle`" in each.cause.message for each in findings)


def test_a_package_of_another_protocol_is_left_alone(cli):
    assert cli("generate", support.KETTLE / "2030-01-15", "--out", "wire").code == 0
    check("""
        from wire.v2030_01_15 import Result
        Result()
    """)


def test_a_type_is_followed_through_the_standard_library():
    check("""
        import asyncio
        from collections.abc import Callable
        from typing import Optional, cast
        from mcp.types import Tool

        async def read(by_name: dict[str, Tool], pair: tuple[str, Tool], make: Callable[[], Tool], maybe: Optional[Tool], raw):
            by_name["a"].execution  # breaking Tool.execution
            by_name.get("a").execution  # breaking Tool.execution
            for key, held in by_name.items():
                held.execution  # breaking Tool.execution
                key.execution
            for index, each in enumerate(by_name.values()):
                each.execution  # breaking Tool.execution
            next(iter(by_name.values())).execution  # breaking Tool.execution
            pair[1].execution  # breaking Tool.execution
            pair[0].execution
            (await asyncio.wait_for(make(), 1)).execution  # breaking Tool.execution
            maybe.model_copy().execution  # breaking Tool.execution
            cast(Tool, raw).execution  # breaking Tool.execution
            match raw:
                case Tool() as matched:
                    matched.execution  # breaking Tool.execution
    """)
