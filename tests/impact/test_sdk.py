"""The helper table says what the installed SDK does."""

import importlib
import inspect
import pkgutil
import re
from functools import cache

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
    if name.startswith("mcp.") and name not in entry.only_in_1x
]


@cache
def modules():
    """Return the SDK's modules, without its command line and its stub for the name of 1.x."""
    found = []
    for package in (mcp.client, mcp.server, mcp.shared):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(("__main__", ".fastmcp")):
                found.append(importlib.import_module(module.name))
    return found


def definitions(dotted):
    """Return the classes of the SDK that have a name, in whichever module."""
    name = dotted.partition(".")[2]
    return {getattr(module, name) for module in modules() if hasattr(module, name)}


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
        is_client = inspect.getmodule(owner).__name__.startswith("mcp.client")
        session = mcp.ClientSession if is_client else mcp.ServerSession
        (connection,) = definitions("mcp.Connection")
        target = {"self": owner, "connection": connection}.get(receiver, session)
        found |= sent_by(target, called, depth - 1)
    for called in re.findall(r"await (\w+)\(", source):
        found |= sent_by(inspect.getmodule(owner), called, depth - 1)
    return found


# This member names methods because it receives them.
RECEIVES = {"dispatch_input_request"}


@pytest.mark.parametrize(("entry", "name"), INSTALLED)
def test_each_helper_sends_what_the_table_says(entry, name):
    owners, protocol = definitions(name), checker().protocol
    assert owners
    for member, method in entry.sends.items():
        assert any(hasattr(owner, member) for owner in owners), member
        if member in entry.gives:
            assert protocol.results_of(method) == [entry.gives[member]], member
        else:
            assert any(method in sent_by(owner, member) for owner in owners), member


@pytest.mark.parametrize(("entry", "name"), INSTALLED)
def test_no_helper_that_sends_a_changed_method_is_missing(entry, name):
    kept = set(support.models("2026-07-28").METHODS) & set(support.models("2025-11-25").METHODS)
    changed = METHODS - kept | {"notifications/message", "roots/list", "sampling/createMessage"}
    for owner in definitions(name) if entry.sends else ():
        for member in dir(owner):
            if not member.startswith("_") and member not in {*entry.sends, *RECEIVES}:
                assert not sent_by(owner, member, depth=0) & changed, member


@pytest.mark.parametrize(("entry", "name"), INSTALLED)
def test_the_other_members_and_keywords_exist(entry, name):
    sources = "".join(inspect.getsource(owner) for owner in definitions(name))
    for member in (*entry.handles, *entry.callbacks, *entry.carries, *entry.gives):
        if member not in entry.only_in_1x:
            assert re.search(rf"(def |self\.| ){member}\b[(:= ]", sources), member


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
    for name in TABLE.stand_ins:
        assert name.startswith("fastmcp.") or definitions(name), name
    missing = {
        name for name in TABLE.types if not hasattr(mcp_types, name) and not hasattr(mcp, name)
    }
    assert missing == set(TABLE.types_only_in_1x)
