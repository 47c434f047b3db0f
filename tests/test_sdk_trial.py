"""The checks around the trial inside the official SDK. `make sdk-trial` runs the trial itself."""

import os
import tomllib

import pytest

from sdk_trial.plugins import loopback_only
from sdk_trial.plugins.outside_hosts import hosts_in
from sdk_trial.projects import PROJECTS, SDK
from sdk_trial.verdict import judge_tests, judge_types, passed_in
from tests import support

STEADY = {f"a::t[{n}]" for n in range(398)}
BEFORE = STEADY | {"a::known[x]", "a::known[y]"}
LISTED = [{"cause": "It differs.", "effect": "None.", "tests": ["a::known"]}]


def test_listed_failures_are_counted_by_cause():
    summary, problems = judge_tests(SDK, BEFORE, STEADY, LISTED)
    assert summary == [
        "mcp: 398 of 400 tests still pass (99.50%).",
        "   2  It differs.\n      None.",
    ]
    assert problems == []


def test_any_other_outcome_is_a_problem():
    assert judge_tests(SDK, BEFORE, STEADY - {"a::t[0]"}, LISTED).problems == [
        "fewer than 99.5% of mcp's tests pass",
        "a::t[0] fails, and is not listed",
    ]
    assert judge_tests(SDK, BEFORE, BEFORE, LISTED).problems == [
        "a::known is listed, but does not fail"
    ]
    assert judge_tests(SDK, set(), STEADY, []).problems == [
        "no test of mcp passes without the swap"
    ]


def test_pyright_may_find_ten_more_errors():
    assert judge_types(4, 14).problems == []
    assert judge_types(4, 15).problems == ["pyright finds 11 more errors"]


def test_each_listed_failure_has_its_effect_on_a_user():
    listed = tomllib.loads((support.ROOT / "sdk_trial" / "failures.toml").read_text("utf-8"))
    assert listed.keys() <= {project.name for project in PROJECTS}
    entries = [entry for each in listed.values() for entry in each]
    assert {tuple(entry) for entry in entries} == {("cause", "effect", "tests")}


# These tests only hold the addresses as text.
TESTS = """
import pytest

ADDRESS = "https://192.0.2.1/mcp"

@pytest.fixture
def address():
    return ADDRESS

@pytest.fixture
def fails_afterwards():
    yield
    raise RuntimeError

def test_loopback(): assert "http://127.0.0.1:80" != "http://host.invalid"
def test_fails(): assert False
def test_teardown(fails_afterwards): pass
def test_constant(): assert ADDRESS
def test_fixture(address): pass
@pytest.mark.parametrize("text", ["192.0.2.1"])
def test_parameter(text): pass
"""


def test_a_test_passes_only_without_any_fault_and_runs_only_if_it_names_no_outside_host(tmp_path):
    support.write(tmp_path / "test_it.py", TESTS)
    plugins = ["-p", "outside_hosts", "-p", "outcomes", "--outcomes=report"]
    environment = os.environ | {"PYTHONPATH": str(support.ROOT / "sdk_trial" / "plugins")}
    done = support.python("-m", "pytest", *plugins, cwd=tmp_path, env=environment)
    assert passed_in(tmp_path / "report") == {"test_it.py::test_loopback"}, done.out
    assert "3 skipped" in done.out


def test_outside_hosts_are_found_in_text():
    assert hosts_in("wss://user@mcp.example.com:1/x or 192.0.2.1") == {
        "mcp.example.com",
        "192.0.2.1",
    }
    assert hosts_in("http://localhost http://[::1]:80 file:///a.txt") == set()


# These are only the events that Python would raise. No socket is made.
@pytest.mark.parametrize(
    "event, arguments",
    [
        ("socket.connect", (None, ("192.0.2.1", 80))),
        ("socket.sendto", (None, ("2001:db8::1", 53, 0, 0))),
        ("socket.bind", (None, ("", 80))),
        ("socket.getaddrinfo", (b"host.invalid", 80, 0, 0, 0)),
        ("socket.getnameinfo", (("192.0.2.1", 80),)),
    ],
)
def test_the_guard_refuses_other_hosts(event, arguments):
    with pytest.raises(OSError, match="only loopback"):
        loopback_only.check(event, arguments)


def test_the_installed_guard_allows_loopback_and_sees_each_event():
    script = """
import socket, sys
from sdk_trial.plugins import loopback_only
loopback_only.install()
with socket.create_server(("127.0.0.1", 0)) as server:
    socket.create_connection(("localhost", server.getsockname()[1])).close()
print("connected")
sys.audit("socket.gethostbyname", "host.invalid")
"""
    done = support.python("-c", script, cwd=support.ROOT)
    assert done.out.strip() == "connected"
    assert "only loopback, not 'host.invalid'" in done.err
