"""Drawn values of every message and result convert to every release, or are refused."""

import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from mcp_models import unified as mcp

from tests import drawing, support
from tests.unified import drawn

pytestmark = pytest.mark.filterwarnings("ignore::mcp_models.MCPDeprecationWarning")

EXAMPLES = settings(max_examples=40 * drawing.ROUNDS)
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


def model_of(rng, source):
    """Draw a message or a result. A result comes with the name of its method."""
    method = drawn.method(rng, source)
    if not method.results or rng.random() < 0.5:
        value = drawn.message(rng, source, method)
        return (method.whole or method.message).model_validate(value), None
    value = drawn.result(rng, source, method)
    is_tagged = value.get("resultType") in method.results
    model = method.results[value["resultType"]] if is_tagged else method.results["complete"]
    return model.model_validate(value), method.name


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


@pytest.mark.parametrize("source", drawn.CORES, ids=str)
def test_a_conversion_is_accepted_or_refused_and_hides_nothing(source):
    outcomes = Counter()

    @EXAMPLES
    @given(drawing.CHOICES)
    def convert(rng):
        model, _ = model_of(rng, source)
        for target in support.RELEASES:
            try:
                check(model, target)
                outcomes["done"] += 1
            except mcp.ConversionError as error:
                assert target not in error.revisions
                outcomes["refused"] += 1

    convert()
    assert outcomes["done"] > outcomes["refused"] > 0
