"""A pytest plugin that leaves out each test which names a host outside this machine.

It reads the strings in a test's code and parameters, and in the fixtures, helpers and constants
that the test uses. A host that it misses is still out of reach, by `loopback_only`.
"""

import ast
import importlib.util
import inspect
import ipaddress
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple

import pytest

_IN_URL = re.compile(
    r"\b(?:https?|wss?|ftp|rediss?)://(?:[^/@\s]*@)?(\[[\w:.]+\]|[\w.-]+)", re.IGNORECASE
)
_IP_ADDRESS = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])")
_BARE_HOST = re.compile(r"^([\w.-]+\.(?:com|org|net|io))(?::\d+)?$", re.IGNORECASE)
# RFC 2606 reserves the first four, so no host has them. The last is Starlette's test client.
_UNREACHABLE_DOMAINS = ("example", "invalid", "localhost", "test", "testserver")
# Imports are followed into these packages, and not into the code that is being tested.
_HELPER_PACKAGES = ("tests", "docs_src")


def _is_outside(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] not in _UNREACHABLE_DOMAINS
    return not (address.is_loopback or address.is_unspecified)


def hosts_in(text: str) -> set[str]:
    """Return the outside hosts that a string names."""
    hosts = _IN_URL.findall(text) + _IP_ADDRESS.findall(text) + _BARE_HOST.findall(text)
    return set(filter(_is_outside, hosts))


class _Code(NamedTuple):
    """A statement, with the module in which its names are looked up."""

    node: ast.AST
    module: ModuleType


@cache
def _tree(module: ModuleType) -> ast.Module:
    has_source = getattr(module, "__file__", None) is not None
    return ast.parse(inspect.getsource(module) if has_source else "")


@cache
def _definitions(scope: ast.Module | ast.ClassDef) -> dict[str, list[ast.stmt]]:
    """Return the statements of a module or a class by the names that they bind."""
    found: defaultdict[str, list[ast.stmt]] = defaultdict(list)
    for statement in scope.body:
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                found[statement.name].append(statement)
            case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
                found[name].append(statement)
            case ast.ImportFrom():
                for alias in statement.names:
                    one_name = ast.ImportFrom(statement.module, [alias], statement.level)
                    found[alias.asname or alias.name].append(one_name)
    return dict(found)


def _look_up(name: str, module: ModuleType) -> list[_Code]:
    return [_Code(node, module) for node in _definitions(_tree(module)).get(name, [])]


def _imported(statement: ast.ImportFrom, importer: ModuleType) -> Iterator[_Code]:
    relative = "." * statement.level + (statement.module or "")
    source = importlib.util.resolve_name(relative, importer.__package__)
    if source.partition(".")[0] not in _HELPER_PACKAGES or source not in sys.modules:
        return
    for alias in statement.names:
        if submodule := sys.modules.get(f"{source}.{alias.name}"):
            yield _Code(_tree(submodule), submodule)
        else:
            yield from _look_up(alias.name, sys.modules[source])


def _nodes_that_run(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a statement without its docstrings, and without the decorators' own functions."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield node
    decorators = getattr(node, "decorator_list", [])
    for child in ast.iter_child_nodes(node):
        parts: list[ast.AST] = [child]
        if isinstance(child, ast.Call) and child in decorators:
            parts = [*child.args, *child.keywords]
        for part in parts:
            yield from _nodes_that_run(part)


class _Contents(NamedTuple):
    hosts: set[str]
    used: list[_Code]
    attributes: set[str]


@cache
def _contents(code: _Code) -> _Contents:
    contents = _Contents(set(), [], set())
    for node in _nodes_that_run(code.node):
        match node:
            case ast.Constant(value=str(text)):
                contents.hosts.update(hosts_in(text))
            case ast.Name(id=name):
                contents.used.extend(_look_up(name, code.module))
            case ast.ImportFrom():
                contents.used.extend(_imported(node, code.module))
            case ast.Attribute(value=ast.Name(id="self" | "cls")):
                contents.attributes.add(node.attr)
    return contents


def _conftests(module: ModuleType) -> list[ModuleType]:
    packages = module.__name__.split(".")
    names = [".".join([*packages[:depth], "conftest"]) for depth in range(len(packages))]
    return [sys.modules[name] for name in names if name in sys.modules]


def hosts_of(test: pytest.Function) -> set[str]:
    """Return the outside hosts that a test names, itself or in what it uses."""
    module = test.module
    members: dict[str, list[ast.stmt]] = {}
    for owner in reversed(test.cls.__mro__ if test.cls else ()):
        for node, _ in _look_up(owner.__name__, module):
            if isinstance(node, ast.ClassDef):
                members |= _definitions(node)

    def member(name: str) -> list[_Code]:
        return [_Code(node, module) for node in members.get(name, [])]

    waiting: list[_Code] = []
    for name in [test.originalname, "setup_method", *test.fixturenames]:
        waiting += member(name) or _look_up(name, module)
        for conftest in _conftests(module):
            waiting += _look_up(name, conftest)

    hosts = hosts_in(test.name)
    seen = set()
    while waiting:
        code = waiting.pop()
        if code not in seen:
            seen.add(code)
            contents = _contents(code)
            hosts |= contents.hosts
            waiting += contents.used
            for name in contents.attributes:
                waiting += member(name)
    return hosts


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if isinstance(item, pytest.Function) and (hosts := hosts_of(item)):
            item.add_marker(pytest.mark.skip(f"names an outside host: {min(hosts)}"))
