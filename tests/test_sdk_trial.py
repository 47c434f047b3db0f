"""The checks around the trial inside the official SDK. `make sdk-trial` runs the trial itself."""

import pytest

from sdk_trial.plugins import loopback_only
from sdk_trial.verdict import Run, judge, read_run
from tests import support

STEADY = {f"a::t[{n}]" for n in range(200)}
BEFORE = Run(STEADY | {"a::known[x]", "a::known[y]", "private::t"}, {})
AFTER = Run(STEADY, {"private": "E   No module named 'gone'"})
LISTED = {
    "uncollected": {"cause": "It is private.", "error": "named 'gone'", "modules": ["private"]},
    "failures": [{"cause": "It differs.", "tests": ["a::known"]}],
}


def problems_with(**changes):
    return judge(BEFORE, AFTER._replace(**changes), LISTED).problems


def test_listed_failures_are_counted_by_cause():
    summary, problems = judge(BEFORE, AFTER, LISTED)
    assert summary == [
        "1 tests cannot be collected. It is private.",
        "Of the other 202 that passed, 200 pass (99.0%).",
        "   2  It differs.",
    ]
    assert problems == []


def test_any_other_outcome_is_a_problem():
    assert problems_with(passed=STEADY - {"a::t[0]"}) == [
        "fewer than 99% pass",
        "a::t[0] fails, and is not listed",
    ]
    assert problems_with(passed=BEFORE.passed) == ["a::known is listed, but does not fail"]
    assert judge(Run(set(), {}), AFTER, LISTED).problems == ["no test passes without the swap"]


@pytest.mark.parametrize("uncollected", [{}, {"private": "E   SyntaxError"}])
def test_a_module_is_excused_only_for_the_listed_error(uncollected):
    assert problems_with(uncollected=uncollected) == [
        "private is listed as uncollected, but has no such error"
    ]


def test_only_a_test_that_ran_without_fault_has_passed(tmp_path):
    cases = "".join(
        f'<testcase classname="a" name="{tag}"><{tag}/></testcase>'
        for tag in ("failure", "error", "skipped", "system-out")
    )
    cases += '<testcase classname="" name="b"><error>Traceback\nImportError</error></testcase>'
    report = support.write(tmp_path / "r.xml", f"<s>{cases}</s>")
    assert read_run(report) == Run({"a::system-out"}, {"b": "ImportError"})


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
