"""The helper table says what the installed SDKs do."""

import asyncio
import importlib
import inspect
import pkgutil
import re
from functools import cache
from pathlib import Path
from unittest import mock

import fastmcp
import mcp
import mcp_types
import pytest

from codegen.impact import sdk
from tests import support
from tests.impact.marked import mcp as checker

TABLE = sdk.table()
METHODS = {name for revision in support.RELEASES for name in support.models(revision).METHODS}
METHOD_OF_CLASS = {
    name: value.model_fields["method"].default
    for name, value in vars(mcp_types).items()
    if "method" in getattr(value, "model_fields", ()) and inspect.isclass(value)
}
INSTALLED = [
    pytest.param(entry, name, id=name)
    for entry in TABLE.classes
    for name in entry.names
    if name not in entry.only_in_1x
]

# Walking all of `fastmcp` would import its optional parts.
FASTMCP_MODULES = [
    *("client", "client.logging", "client.messages", "client.roots", "client.sampling"),
    *("server", "server.dependencies", "server.middleware", "server.providers.proxy"),
]


@cache
def modules(sdk_name):
    """Return an SDK's modules, without its command line and its stub for the name of 1.x."""
    if sdk_name == "fastmcp":
        return [importlib.import_module(f"fastmcp.{name}") for name in FASTMCP_MODULES]
    found = []
    for package in (mcp.client, mcp.server, mcp.shared):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("__main__", ".fastmcp")):
                found.append(importlib.import_module(module.name))
    return found


def definitions(dotted):
    """Return the classes of the SDK that have a name, in whichever module."""
    package, _, name = dotted.partition(".")
    return {getattr(module, name) for module in modules(package) if hasattr(module, name)}


def methods_in(source):
    """Return the methods that source code names, as strings or by their classes."""
    strings = set(re.findall(r'"([\w/]+)"', source))
    classes = {METHOD_OF_CLASS.get(name) for name in re.findall(r"(\w+)\(", source)}
    return {each for each in strings | classes if isinstance(each, str)} & METHODS


def sent_by(owner, member, depth=3):
    """Return the methods that a member sends, itself or through the helpers that it calls."""
    function = getattr(owner, member, None)
    if not inspect.iscoroutinefunction(inspect.unwrap(function or sent_by)):
        return set()
    source = re.sub(r'(?s)""".*?"""|#[^\n]*', "", inspect.getsource(inspect.unwrap(function)))
    found = methods_in(source)
    if found or not depth:
        return found
    for receiver, called in re.findall(r"(self|[sS]ession|connection)\.(\w+)\(", source):
        is_client = "client" in f"{inspect.getmodule(owner).__name__}.{owner.__name__}".lower()
        session = mcp.ClientSession if is_client else mcp.ServerSession
        (connection,) = definitions("mcp.Connection")
        target = {"self": owner, "connection": connection}.get(receiver, session)
        found |= sent_by(target, called, depth - 1)
    for called in re.findall(r"await (\w+)\(", source):
        found |= sent_by(inspect.getmodule(owner), called, depth - 1)
    return found


def absent(entry, name):
    """Return the members of an entry that the installed version of a class does not have."""
    return entry.only_before_4x if name.startswith("fastmcp.") else entry.only_in_1x


# This member names methods because it receives them.
RECEIVES = {"dispatch_input_request"}


@pytest.mark.parametrize(("entry", "name"), INSTALLED)
def test_each_helper_sends_what_the_table_says(entry, name):
    owners, protocol = definitions(name), checker().protocol
    assert owners
    for member, method in entry.sends.items():
        if member in absent(entry, name):
            continue
        assert any(hasattr(owner, member) for owner in owners), member
        assert any(method in sent_by(owner, member) for owner in owners), member
    for member, method in entry.holds.items():
        (result,) = protocol.results_of(method)
        assert all(result in inspect.getsource(getattr(each, member).fget) for each in owners)


@pytest.mark.parametrize(("entry", "name"), INSTALLED)
def test_no_helper_that_sends_a_changed_method_is_missing(entry, name):
    kept = set(support.models("2026-07-28").METHODS) & set(support.models("2025-11-25").METHODS)
    changed = METHODS - kept | {"notifications/message", "roots/list", "sampling/createMessage"}
    listed = {member for each in TABLE.classes_named(name) for member in each.sends}
    for owner in definitions(name) if entry.sends else ():
        for member in dir(owner):
            if not member.startswith("_") and member not in listed | RECEIVES:
                assert not sent_by(owner, member, depth=0) & changed, member


@pytest.mark.parametrize(("entry", "name"), INSTALLED)
def test_the_other_members_and_keywords_exist(entry, name):
    owners = [base for owner in definitions(name) for base in owner.__mro__]
    own = [each for each in owners if each.__module__.startswith(name.partition(".")[0])]
    sources = "".join(map(inspect.getsource, own))
    for member in (
        *entry.handles,
        *entry.callbacks,
        *entry.registers,
        *entry.carries,
        *entry.gives,
    ):
        if member not in absent(entry, name):
            assert re.search(rf"(def |self\.| ){member}\b[(:= ]", sources), member


@pytest.mark.parametrize(("entry", "name"), [p for p in INSTALLED if p.id.startswith("fastmcp.")])
def test_fastmcp_has_each_keyword_and_lacks_what_is_marked_as_gone(entry, name):
    (owner,) = definitions(name)

    def exists(key):
        member, _, keyword = key.partition(".")
        function = getattr(owner, member, None)
        return bool(function) and (not keyword or keyword in inspect.signature(function).parameters)

    assert [key for key in entry.only_before_4x if exists(key)] == []
    assert [key for key in entry.fields if not exists(key) and key not in absent(entry, name)] == []


def test_fastmcp_hands_each_notification_to_the_handler_in_the_table():
    (entry,) = TABLE.classes_named("fastmcp.MessageHandler")
    (base,) = definitions("fastmcp.MessageHandler")
    classes = {method: getattr(mcp_types, name) for name, method in METHOD_OF_CLASS.items()}
    for member in entry.handles.keys() - entry.only_before_4x:
        handler = base()
        setattr(handler, member, mock.AsyncMock())
        asyncio.run(handler(classes[entry.handles[member]].model_construct()))
        assert getattr(handler, member).called, member


def test_the_extension_and_the_marks_are_the_sdks():
    (entry,) = TABLE.classes_named("fastmcp.FastMCP")
    assert f"{entry.extension}(" in inspect.getsource(fastmcp.server.mixins.lifespan)
    for package in (mcp, fastmcp):
        assert (Path(package.__file__).parent / TABLE.marks[package.__name__]).is_file()


def test_the_advice_names_what_the_sdk_has():
    owners = [mcp, mcp.Client, mcp.ClientSession, mcp.server.mcpserver, *definitions("mcp.Context")]
    assert TABLE.instead.keys() <= METHODS
    for name in re.findall(r"`(\w+)", " ".join(TABLE.instead.values())):
        assert any(hasattr(owner, name) for owner in owners), name


def test_the_low_level_server_registers_each_callback_under_its_method():
    (entry,) = TABLE.classes_named("mcp.Server")
    for keyword, method in entry.callbacks.items():
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("warnings.warn", lambda *_, **__: None)
            server = mcp.server.Server("test", **{keyword: print})
        registered = server.get_request_handler(method) or server.get_notification_handler(method)
        assert registered.handler is print, keyword


def test_every_method_in_the_table_is_one_of_the_protocols():
    named = [{**each.sends, **each.handles, **each.callbacks}.values() for each in TABLE.classes]
    assert {method for methods in named for method in methods} <= METHODS


def test_every_path_and_type_in_the_table_exists():
    protocol = checker().protocol
    fields = [path for entry in TABLE.classes for path in entry.fields.values()]
    for path in (*TABLE.types.values(), *TABLE.stand_ins.values(), *fields):
        start, *keys = path.split(".")
        assert protocol.export(start), path
        assert [field.name for _, field in protocol.along(path)] == keys, path
    for entry in TABLE.classes:
        for given in entry.gives.values():
            name = given.removeprefix("list[").removesuffix("]")
            assert name == "argument" or TABLE.classes_named(name) or protocol.export(name), given


def test_the_sdks_own_names_exist():
    for name in (*TABLE.stand_ins, "fastmcp.get_context", "fastmcp.get_server"):
        assert definitions(name) or name == "fastmcp.ClientSamplingHandler", name
    missing = {
        name for name in TABLE.types if not hasattr(mcp_types, name) and not hasattr(mcp, name)
    }
    assert missing == set(TABLE.types_only_in_1x)
