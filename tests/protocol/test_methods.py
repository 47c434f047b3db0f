import typing

import pytest
from mcp_types import methods as official

from tests import support


def test_method_counts():
    assert [len(support.models(name).METHODS) for name in support.RELEASES] == [24, 24, 25, 31, 21]


def test_senders_and_embedding():
    table = support.models("2026-07-28").METHODS
    assert {name for name, each in table.items() if each.embedded} == {
        "elicitation/create",
        "roots/list",
        "sampling/createMessage",
    }
    assert table["notifications/cancelled"].senders == {"client", "server"}
    assert (table["notifications/progress"].senders, table["notifications/progress"].result) == (
        {"server"},
        None,
    )


def names(type_):
    found = {each.__name__ for each in typing.get_args(type_) or [type_]}
    return {"Result" if name == "EmptyResult" else name for name in found}


@pytest.mark.parametrize("revision", support.RELEASES)
def test_the_table_agrees_with_the_official_sdks(revision):
    ours = support.models(revision).METHODS
    theirs = {}
    for sender in ("client", "server"):
        for kind in ("request", "notification"):
            for method, version in getattr(official, f"{sender}_{kind}s".upper()):
                if version == revision:
                    theirs.setdefault((method, kind), set()).add(sender)
    assert len(theirs) > 15
    for (method, kind), senders in theirs.items():
        assert (ours[method].kind, ours[method].senders) == (kind, senders), method
    for table in (official.SERVER_RESULTS, official.CLIENT_RESULTS):
        for (method, version), result in table.items():
            if version == revision:
                assert names(ours[method].result) == names(result), method
    # It leaves out the experimental tasks of 2025-11-25, and has no rows for embedded requests.
    only_ours = {name for name, each in ours.items() if (name, each.kind) not in theirs}
    assert only_ours == {name for name, each in ours.items() if each.embedded or "tasks/" in name}


def test_a_protocol_without_envelope_types_gets_them():
    module = support.build(
        'export interface GoRequest { method: "go" } export type ClientRequest = GoRequest'
    )
    assert module.parse_message('{"jsonrpc": "2.0", "id": 3, "method": "go"}').id == 3
    assert module.parse_result("go", '{"k": 1}') == {"k": 1}
