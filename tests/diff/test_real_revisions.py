import itertools
from functools import cache

import pytest

from codegen.diff.edits.contract import RuleAdded
from codegen.diff.run import diff
from tests import support

PAIRS = list(itertools.pairwise(support.REVISIONS))


@cache
def changes(new):
    return diff(
        support.builtin(support.REVISIONS[support.REVISIONS.index(new) - 1]), support.builtin(new)
    ).changes


def paths(new, rule):
    return {c.path for c in changes(new) if c.rule == rule}


def breaks(new):
    return {
        (c.rule, c.path): c for c in changes(new) if (c.scope, c.severity) == ("wire", "breaking")
    }


def test_audio_and_batches_break_old_readers():
    found = breaks("2025-03-26")
    assert {path for _, path in found} == {
        "JSONRPCMessage",
        "CallToolResult.content",
        "PromptMessage.content",
        "SamplingMessage.content",
    }
    assert {c.harm.breaks for c in found.values()} == {("old-readers",)}
    batches = found["arm-added", "JSONRPCMessage"]
    assert batches.message == "now also allows JSONRPCBatchRequest | JSONRPCBatchResponse"
    assert found["arm-added", "CallToolResult.content"].harm.peers == ("clients",)


def test_batches_go_and_a_reference_is_renamed():
    assert breaks("2025-06-18")["arm-removed", "JSONRPCMessage"].harm.breaks == ("old-senders",)
    about = [
        c
        for c in changes("2025-06-18")
        if "ResourceReference" in c.path + c.message or "TemplateReference" in c.path + c.message
    ]
    assert [(c.rule, c.scope, c.message) for c in about] == [
        ("type-renamed", "python", "renamed to ResourceTemplateReference")
    ]


def test_restructuring_in_2025_11_25_is_no_wire_break():
    assert len(paths("2025-11-25", "method-added")) == 6
    assert set(breaks("2025-11-25")) == {
        ("field-now-optional", "JSONRPCErrorResponse.id"),
        ("field-now-optional", "CancelledNotificationParams.requestId"),
        ("arm-added", "ElicitRequest.params"),
        ("arm-added", "ElicitResult.content"),
        ("arm-added", "PrimitiveSchemaDefinition"),
        ("arm-added", "SamplingMessage.content"),
    }
    assert {"JSONRPCResponse", "JSONRPCError"} <= paths("2025-11-25", "type-renamed")


def test_2026_07_28():
    new = "2026-07-28"
    assert [
        len(paths(new, rule))
        for rule in ("method-removed", "method-added", "deprecated", "extensions-field-added")
    ] == [13, 3, 21, 2]
    assert paths(new, "method-now-embedded") == {
        "sampling/createMessage",
        "roots/list",
        "elicitation/create",
    }
    assert [c.path for c in changes(new) if c.path.endswith(".resultType")] == ["Result.resultType"]
    assert {"CacheableResult.ttlMs", "CacheableResult.cacheScope"} < paths(
        new, "required-field-added"
    )
    assert {"RequestParams._meta", "CancelledNotificationParams.requestId"} < paths(
        new, "field-now-required"
    )
    assert paths(new, "constraint-tightened") == {"CompleteResult.completion.values"}
    assert breaks(new)["sender-removed", "notifications/progress"].harm.peers == ("clients",)
    assert (
        breaks(new)[
            "field-now-required", "CancelledNotificationParams.requestId"
        ].harm.witness.value
        == {}
    )
    assert "URLElicitationRequiredError" in paths(new, "type-removed")
    assert {c.path for c in changes(new) if (c.cause and c.cause.path) == "initialize"} == {
        "InitializeRequest",
        "InitializeRequestParams",
        "InitializeResult",
    }
    assert [c.rule for c in changes(new) if c.scope == "policy" and c.rule != "deprecated"] == [
        "removal-before-policy"
    ]


def test_a_change_to_a_base_names_the_heirs_that_travel():
    task = breaks("2026-07-28")["field-removed", "TaskAugmentedRequestParams.task"]
    assert task.place.heirs == (
        "CallToolRequestParams",
        "CreateMessageRequestParams",
        "ElicitRequestFormParams",
        "ElicitRequestURLParams",
    )


def test_errors_come_and_go_on_the_wire():
    assert paths("2025-11-25", "error-added") == {"URLElicitationRequiredError"}
    assert paths("2026-07-28", "error-removed") == {"URLElicitationRequiredError"}
    assert len(paths("2026-07-28", "error-added")) == 3


def test_the_draft_changes_nothing():
    assert changes("draft") == ()


@pytest.mark.parametrize(("old", "new"), PAIRS[:-1])
def test_the_generated_models_confirm_every_witness(old, new):
    for change in breaks(new).values():
        if isinstance(change.edit, RuleAdded):
            continue
        if change.harm.witness is None:
            # An ignored key or error is no fault, and no type that both export spans a method's results.
            is_ignored = change.rule in ("field-removed", "error-removed")
            assert is_ignored or change.path.endswith(".result"), change
            continue
        proof = change.harm.witness
        dumps = {
            side: support.verdict(support.models(name), proof.type, proof.value)
            for side, name in (("old", old), ("new", new))
        }
        assert dumps == {
            "old": None,
            "new": None,
            proof.valid_in: support.canonical(proof.value),
        }, change
