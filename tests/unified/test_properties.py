"""Drawn values of every message and result convert to every release, or are refused."""

import json
import os
import random
import re

import pytest
from mcp_models import ProtocolError
from mcp_models import unified as mcp

from codegen.model.types import Ref
from tests import drawing, support

pytestmark = pytest.mark.filterwarnings("ignore::mcp_models.MCPDeprecationWarning")

ROUNDS = int(os.environ.get("PROPERTY_ROUNDS", "6"))
VENDOR_KEY = "com.example/key"


def steps_of(path):
    """Turn `$.a[0]["b/c"]` into `("a", 0, "b/c")`."""
    found = re.findall(r'\.([\w$]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]', path)
    return tuple(name or json.loads(other) for name, other in found)


def differences(before, after, at=()):
    """Yield each place at which two JSON values differ."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before.keys() | after.keys():
            if key in before and key in after:
                yield from differences(before[key], after[key], (*at, key))
            else:
                yield (*at, key)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, (*at, index))
    elif support.canonical(before) != support.canonical(after):
        yield at


def vendor_keys(value, at=()):
    """Yield the place of each vendor's key."""
    if isinstance(value, dict | list):
        for step, held in value.items() if isinstance(value, dict) else enumerate(value):
            if step == VENDOR_KEY:
                yield (*at, step)
            yield from vendor_keys(held, (*at, step))


def is_under(at, places):
    return any(at[: len(place)] == place for place in places)


def drawn(rng, revision):
    """Yield a model and a way to parse it, for each message and each result of a release."""
    schema, exact = support.builtin(revision), support.models(revision)
    for name, method in exact.METHODS.items():
        value = drawing.value_of(rng, schema, Ref(method.message.__name__), extra=True)
        if not method.embedded:
            value |= {"jsonrpc": "2.0", "id": 1} if method.kind == "request" else {"jsonrpc": "2.0"}
        yield (method.whole or method.message).model_validate(value), None
        for tag, model in method.results.items():
            value = drawing.value_of(rng, schema, Ref(model.__name__), extra=True)
            if "resultType" in value:
                value["resultType"] = tag
            yield model.model_validate(value), name


def check(model, target):
    """Convert a model, and hold the outcome against it."""
    before = model.model_dump()
    outcome = mcp.convert(model, to=target)
    after = json.loads(outcome.value.model_dump_json())
    assert model.model_dump() == before
    own_class = getattr(support.models(target), type(outcome.value).__name__)
    assert own_class.model_validate(after).model_dump() == after

    changed = [steps_of(change.path) for change in outcome.changes]
    differing = list(differences(before, after))
    assert [at for at in differing if not is_under(at, changed)] == []
    # No change is made up: each is at a difference, or inside one.
    assert [
        at for at in changed if not any(is_under(at, [d]) or is_under(d, [at]) for d in differing)
    ] == []

    dropped = [steps_of(change.path) for change in outcome.changes if change.action == "dropped"]
    assert all(at[-1] != VENDOR_KEY for at in dropped)
    lost = [*dropped, *(steps_of(change.path) for change in outcome.changes if change.lossy)]
    staying = [at for at in vendor_keys(before) if not is_under(at, lost)]
    assert len(list(vendor_keys(after))) >= len(staying)
    return outcome


@pytest.mark.parametrize("source", support.RELEASES)
def test_a_conversion_is_accepted_or_refused_and_hides_nothing(source):
    rng, done, refused = random.Random(source), 0, 0
    for _ in range(ROUNDS):
        for model, _ in drawn(rng, source):
            for target in support.RELEASES:
                try:
                    check(model, target)
                    done += 1
                except mcp.ConversionError as error:
                    assert target not in error.revisions
                    refused += 1
    assert done > refused > 0


@pytest.mark.parametrize("revision", support.RELEASES)
def test_the_unified_parsers_accept_and_keep_what_the_exact_ones_do(revision):
    rng, exact, accepted = random.Random(revision), support.models(revision), 0
    for _ in range(ROUNDS):
        for model, method in drawn(rng, revision):
            for value in (model.model_dump(), drawing.damaged(rng, model.model_dump())):
                arguments = [method, json.dumps(value)] if method else [json.dumps(value)]
                function = "parse_result" if method else "parse_message"
                try:
                    expected = getattr(exact, function)(*arguments)
                except ProtocolError as error:
                    with pytest.raises(ProtocolError) as refused:
                        getattr(mcp, function)(*arguments, revision=revision)
                    assert refused.value.message == error.message
                    continue
                made = getattr(mcp, function)(*arguments, revision=revision)
                assert type(made).__module__ == "mcp_models.unified._models"
                assert made.model_dump() == expected.model_dump()
                accepted += 1
    assert accepted > 30 * ROUNDS
