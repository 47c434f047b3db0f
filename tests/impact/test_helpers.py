"""Code that touches the protocol through the helpers of an SDK."""

from pathlib import Path

import pytest

from tests import support
from tests.impact.marked import check, mcp

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize("module", ["mcp.server.fastmcp", "mcp.server.mcpserver", "fastmcp"])
def test_a_server_that_uses_its_context(module):
    check(f"""
        import logging
        from {module} import Context

        logger = logging.getLogger()

        async def tool(ctx: Context, job, db, maybe: "Context | None" = None):
            await ctx.info("hello")  # deprecated LoggingMessageNotification
            await maybe.warning("hello")  # deprecated LoggingMessageNotification
            await ctx.elicit("Sure?", bool)  # breaking elicitation/create
            await ctx.session.list_roots()  # breaking roots/list, deprecated ListRootsRequest
            await ctx.request_context.session.send_ping()  # breaking ping
            await ctx.report_progress(1, 2)
            await ctx.session.send_progress_notification("token", 1)
            logger.info("ping")
            await db.initialize()
            return job.task
    """)


def test_a_client():
    check("""
        from mcp import ClientSession

        async def main(read, write, on_log):
            async with ClientSession(
                read,
                write,
                logging_callback=on_log,  # deprecated LoggingMessageNotification
                sampling_callback=None,
                elicitation_callback=on_log,
            ) as session:
                hello = await session.initialize()  # breaking initialize
                print(hello.capabilities.logging)  # review initialize, deprecated ServerCapabilities.logging
                await session.subscribe_resource("a:b")  # breaking resources/subscribe
                await session.send_progress_notification("t", 1)  # breaking notifications/progress
                for tool in (await session.list_tools()).tools:
                    print(tool.name, tool.meta, tool.inputSchema["type"])
                    print(tool.inputSchema.get("properties"))  # review Tool.inputSchema.properties
                    print(tool.execution)  # breaking Tool.execution
                result = await session.call_tool("add", {})
                print(result.structuredContent)  # review CallToolResult.structuredContent
    """)


def test_low_level_servers_of_both_generations():
    check("""
        from mcp.server import Server

        server = Server("old")

        @server.set_logging_level()  # breaking logging/setLevel
        async def set_level(level): ...

        @server.list_tools()
        async def tools():
            session = server.request_context.session
            await session.send_log_message("info", 1)  # deprecated LoggingMessageNotification

        newer = Server(
            "new",
            on_list_tools=tools,
            on_ping=tools,  # breaking ping
            on_progress=tools,  # breaking notifications/progress
        )
    """)


def test_fastmcp():
    check("""
        from fastmcp import Client, FastMCP
        from fastmcp.server.dependencies import get_context
        from fastmcp.server.middleware import Middleware

        server = FastMCP("demo")

        @server.tool(task=True)  # breaking Tool.execution
        async def slow():
            await get_context().sample("Hi")  # breaking sampling/createMessage, deprecated CreateMessageRequest

        @server.tool(task=False)
        def quick(): ...

        class Greeter(Middleware):
            async def on_initialize(self, context, call_next): ...  # breaking initialize
            async def on_call_tool(self, context, call_next): ...

        async def main():
            async with Client(server) as client:
                await client.ping()  # breaking ping
                await client.call_tool("slow", task=True)  # breaking TaskAugmentedRequestParams.task
    """)


def test_receivers_are_followed_through_attributes_containers_and_functions():
    check("""
        import contextlib
        from typing import Optional
        import mcp

        @contextlib.asynccontextmanager
        async def connect(streams):
            async with mcp.ClientSession(*streams) as opened:
                yield opened

        class Base:
            pool: dict[str, mcp.ClientSession]

            @property
            def first(self) -> Optional[mcp.ClientSession]: ...

        class Host(Base):
            def __init__(self):
                self.link = None

            async def open(self, stack, streams):
                self.link = await stack.enter_async_context(mcp.ClientSession(*streams))

            async def check(self):
                await self.link.send_ping()  # breaking ping
                await self.first.send_ping()  # breaking ping
                await self.pool["a"].send_ping()  # breaking ping
                for _, each in self.pool.items():
                    await each.send_ping()  # breaking ping
                async with connect([]) as opened:
                    await (
                        opened
                        .send_ping()  # breaking ping
                    )
    """)


def test_receivers_are_followed_across_files():
    files = {
        "src/shop/__init__.py": "from .links import Link",
        "src/shop/links.py": "from mcp import ClientSession\nclass Link(ClientSession): ...",
        "src/shop/state.py": "from . import Link\nlink = Link(1, 2)",
    }
    code = """
        from shop.state import link
        link.initialize()  # breaking initialize
    """
    check(code, files=files)


def test_a_name_that_is_given_something_else_is_no_longer_the_sdks():
    check("""
        import logging
        from fastmcp import Context, FastMCP

        class Report:
            async def info(self, text): ...

        async def run(server: FastMCP, flag):
            ctx = Context(server)
            await ctx.info("a")  # deprecated LoggingMessageNotification
            if flag:
                ctx = Report()
                await ctx.info("b")
            await ctx.info("c")  # review LoggingMessageNotification
            ctx = logging.getLogger()
            ctx.info("d")
    """)


def test_a_likely_receiver_is_for_review():
    check("""
        import mcp

        async def tool(ctx, session, db_session, context, tool, anything):
            await ctx.info("a")  # review LoggingMessageNotification
            await session.initialize()  # review initialize
            await anything.send_roots_list_changed()  # review notifications/roots/list_changed
            await db_session.initialize()
            context.info("never awaited")  # review LoggingMessageNotification
            run_sync(lambda: session.send_ping())  # review ping
            client.ping()
            asyncio.create_task(context.info("later"))  # review LoggingMessageNotification
            return tool.execution  # review Tool.execution
    """)


def test_a_parameter_holds_what_its_callers_pass():
    check("""
        from mcp import ClientSession, types

        class Greeter:
            def __init__(self, peer):
                self.peer = peer

            async def start(self, database):
                hello = await self.peer.initialize()  # breaking initialize
                self.show(database, hello)
                self.show(first=database, second=hello)
                await database.initialize()

            def show(self, first, second: "Any"):
                print(first.instructions)
                print(second.instructions)  # review initialize

        def modes(offered, *, either):
            print(either.execution)  # review Tool.execution
            return [each.execution for each in offered]  # breaking Tool.execution

        def shifted(first, second):
            return second.execution

        def main(link: ClientSession, tools: list[types.Tool], name: str, other):
            Greeter(link)
            modes(tools, either=tools[0])
            modes(tools, either=name)
            shifted(*other, tools[0])
            other.shifted(1, tools[0])
    """)


def test_a_dict_that_came_from_a_field():
    check("""
        import mcp

        def fields(found, raw, tool_input_schema: dict, json_schema: dict):
            given = getattr(found, "inputSchema", None)
            schema = given if isinstance(given, dict) else {}
            schema.get("properties")  # review Tool.inputSchema.properties
            copied = dict(raw.get("outputSchema") or {})
            copied["required"]  # review Tool.outputSchema.required
            tool_input_schema.get("required", [])  # review Tool.inputSchema.required
            json_schema.get("properties")
            for schema in raw:
                schema.get("properties")
    """)


def test_a_handler_that_is_registered_by_hand():
    check("""
        from mcp import types
        from mcp.server import Server

        app = Server("shop")
        app.notification_handlers[types.ProgressNotification] = f  # breaking notifications/progress
        app.notification_handlers[types.CancelledNotification] = f
        app.add_notification_handler("notifications/progress", P, f)  # breaking notifications/progress
        client.notification_handlers[types.ProgressNotification] = f
    """)


def test_the_same_names_mean_nothing_without_the_protocol():
    check("""
        from click import Context
        from .links import ClientSession

        async def run(ctx, session, tool, other: Context, own: ClientSession):
            await ctx.info("a")
            await other.info("a")
            await session.initialize()
            await own.initialize()
            return tool.execution
    """)


def test_members_that_stand_for_a_field():
    check("""
        from mcp.server import Server

        def is_task(server: Server):
            experimental = server.request_context.experimental
            print(experimental.client_supports_tasks)  # breaking ClientCapabilities.tasks
            return experimental.is_task  # breaking TaskAugmentedRequestParams.task
    """)


@pytest.mark.parametrize("files", [{}, {"fastmcp/__init__.py": "", "fastmcp/client.py": ""}])
def test_an_sdks_own_names_for_the_protocols_types(files):
    code = """
        from fastmcp.client import SamplingHandler  # deprecated CreateMessageRequest
        from mcp.shared.exceptions import (
            McpError,
            UrlElicitationRequiredError,  # breaking URLElicitationRequiredError
        )
    """
    check(code, files=files)


def test_a_common_word_on_a_common_name_is_no_guess():
    code = """
        import mcp

        def text(message, result, tool_result):
            print(message.content, result.content)
            return tool_result.content  # review CallToolResult.content
    """
    check(code, mcp("2024-11-05", "2025-03-26"))


def test_a_handler_on_its_way_to_the_constructor():
    check("""
        from mcp.client.session import SamplingFnT  # deprecated CreateMessageRequest

        def connect(
            sampler: SamplingFnT,  # deprecated CreateMessageRequest
            path: str,
            unknown,
        ):
            options = {"sampling_callback": sampler}  # deprecated CreateMessageRequest
            options["sampling_callback"] = sampler  # deprecated CreateMessageRequest
            options["logging_callback"] = unknown  # review LoggingMessageNotification
            factory(list_roots_callback=unknown)  # review ListRootsRequest
            factory(list_roots_callback=None, logging_callback=path)
            factory(log_handler=unknown, roots=unknown, elicitation_callback=unknown)
    """)


def test_a_users_own_wrapper_of_a_helper():
    check("""
        from mcp import types

        class Link:
            async def initialize(self) -> types.InitializeResult: ...  # breaking initialize

        class Cache:
            async def initialize(self) -> types.Tool: ...

        async def start(link: Link, cache: Cache):
            await link.initialize()  # breaking initialize
            await cache.initialize()
    """)


def test_a_module_that_imports_only_the_projects_server_may_be_guessed_at():
    code = """
        from state import server

        async def report(ctx):
            await ctx.info("a")  # review LoggingMessageNotification
    """
    check(code, files={"state.py": "from fastmcp import FastMCP\nserver = FastMCP()"})


def test_fields_of_a_result_that_is_gone():
    check("""
        from mcp import ClientSession

        async def start(session: ClientSession, unknown, task):
            hello = await session.initialize()  # breaking initialize
            print(hello.serverInfo)  # review initialize
            print(field_of(hello, "server_info"))  # review initialize
            print(unknown.serverInfo)  # review initialize
            print(unknown.instructions, task.status, task.task_id)
    """)


def test_a_type_of_both_a_request_and_a_notification_is_listed_under_the_request():
    check("""
        from mcp import types
        types.TASK_STATUS_FAILED  # breaking tasks/get
        types.TaskStatusNotification  # breaking notifications/tasks/status
    """)


@pytest.mark.parametrize("given", ["tools.py", "."])
def test_tasks_that_fastmcp_serves_through_the_extension(given):
    server = "from fastmcp import FastMCP\nmcp = FastMCP(tasks=True)\n"
    support.write("server.py", server)
    support.write("tools.py", "from server import mcp\n@mcp.tool(task=True)\ndef slow(): ...")
    assert mcp().check([Path(given)]).findings
    support.write("server.py", f"{server}mcp.add_extension(TasksExtension())")
    assert not mcp().check([Path(given)]).findings


def test_the_advice_keeps_older_peers_working_and_names_the_sdks_way():
    call, handler = check("""
        from mcp import ClientSession
        from mcp.server import Server

        ClientSession().initialize()  # breaking initialize
        Server("a", on_subscribe_resource=watch)  # breaking resources/subscribe
    """)
    assert "Keep this for peers on 2025-11-25" in call.cause.message
    assert "try `discover()` and fall back on `initialize()`" in call.cause.message
    assert "Keep it while you serve the older ones" in handler.cause.message
    assert "`notify_resource_updated()`" in handler.cause.message


def test_a_session_that_another_library_hands_on():
    check("""
        import importlib
        from typing import Protocol
        from adapters import connect, redis

        types = importlib.import_module("mcp.types")

        class Upstream(Protocol): ...

        async def run(upstream: Upstream, tool_session, client=redis()):
            async with connect() as session:
                await session.initialize()  # review initialize
            await upstream.send_log_message("info", 1)  # review LoggingMessageNotification
            await getattr(tool_session, "send_ping")()  # review ping
            await redis().ping()
            request = types.ElicitRequest()
            await tool_session.send_request(request)  # breaking elicitation/create
    """)


def test_asking_which_revision_is_in_use_and_naming_a_span_are_no_uses():
    check("""
        from mcp import Client

        def trace(client: Client):
            if client.session.initialize_result is not None:
                print(client.session.initialize_result)  # review initialize
            start_span("initialize"), start_span("tools/list")
    """)
