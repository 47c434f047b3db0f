"""What holds for every pair of schemas."""

import os
import random
import re

import pytest

from codegen.diff.run import diff
from codegen.errors import InputError
from codegen.model.types import Ref
from codegen.model.values import accepts
from tests import drawing, support

SEEDS = range(int(os.environ.get("PROPERTY_ROUNDS", "4")))
EDITS = [
    (r"\bstring\b(?!,)", "number"),
    (r"\bboolean\b", "(boolean | null)"),
    (r"\bnumber\b(?!})", "1"),
    (r'"x"', '"z"'),
    (r' \| "y"', ""),
    (r"\?:", ":"),
    (r"(?<=\w):", "?:"),
    (r"\bnull\b", "unknown"),
    (r"(?<=\{ )(?=\w)", "fresh: 1; "),
    (r"\)\[\](?!\])", ")[][]"),
]


def pairs(seed):
    """Yield schemas with one edit each."""
    rng = random.Random(seed)
    for _ in range(40):
        text = drawing.schema_text(rng)
        places = [(m, new) for old, new in EDITS for m in re.finditer(old, text)]
        match, new = rng.choice(places)
        edited = text[: match.start()] + new + text[match.end() :]
        try:
            after = support.schema(edited)
        except InputError:
            # An edit inside `Pick` or an indexed access can name a key that is not there.
            continue
        yield rng, f"{text}\n{edited}", support.schema(text), after


def wire(old, new):
    return [change for change in diff(old, new).changes if change.scope == "wire"]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_meaning_preserving_rewrite_changes_nothing(seed):
    rng = random.Random(seed)
    for _ in range(40):
        text = drawing.schema_text(rng)
        rewritten = re.sub(r"\b(A|B|Box)\b", r"\1Renamed", text).replace('"x" | "y"', '"y" | "x"')
        rewritten = re.sub(r"\bboolean\b", "Flag", rewritten).replace(
            "type T =", "type T = Moved; type Moved ="
        )
        rewritten = "\n".join(["type Flag = false | true;", *reversed(rewritten.split("\n"))])
        assert diff(support.schema(text), support.schema(text)).changes == ()
        assert wire(support.schema(text), support.schema(rewritten)) == [], text


@pytest.mark.parametrize("seed", SEEDS)
def test_swapping_the_sides_mirrors_widening_and_narrowing(seed):
    mirror = {"old-senders": "old-readers", "old-readers": "old-senders"}
    # Ignoring a key breaks its senders, while learning one breaks nobody.
    one_way = {
        "field-removed": (),
        "variant-removed": (),
        "required-field-removed": ("old-readers",),
    }

    def breaks(old, new):
        found = (c for c in wire(old, new) if c.rule != "field-renamed")
        return {who for c in found for who in one_way.get(c.rule, c.harm.breaks)}

    seen = set()
    for _, texts, old, new in pairs(seed):
        seen |= breaks(old, new)
        assert {mirror[who] for who in breaks(old, new)} == breaks(new, old), texts
    assert seen == set(mirror)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_value_valid_on_one_side_alone_means_a_change(seed):
    proved = 0
    for rng, texts, old, new in pairs(seed):
        for own, other in ((old, new), (new, old)) * 10:
            try:
                value = drawing.value_of(rng, own, Ref("T"))
            except LookupError:
                continue
            if not accepts(other, Ref("T"), value):
                proved += 1
                assert wire(old, new), f"{texts}\n{value}"
                break
    assert proved > 5
