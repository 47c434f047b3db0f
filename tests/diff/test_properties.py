"""What holds for every pair of schemas."""

import re

from hypothesis import given, reject, settings
from hypothesis import strategies as st

from codegen.diff.run import diff
from codegen.errors import InputError
from codegen.model.types import Ref
from codegen.model.values import accepts
from tests import drawing, support

MANY = settings(max_examples=40 * drawing.ROUNDS)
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


@st.composite
def pairs(draw):
    """Draw the texts of two schemas that are one edit apart."""
    text = drawing.schema_text(draw(drawing.CHOICES))
    places = [(m.span(), new) for old, new in EDITS for m in re.finditer(old, text)]
    (start, end), new = draw(st.sampled_from(places))
    return text, text[:start] + new + text[end:]


def resolved(texts):
    try:
        after = support.schema(texts[1])
    except InputError:
        # An edit inside `Pick` or an indexed access can name a key that is not there.
        reject()
    return support.schema(texts[0]), after


def wire(old, new):
    return [change for change in diff(old, new).changes if change.scope == "wire"]


@MANY
@given(drawing.CHOICES.map(drawing.schema_text))
def test_a_meaning_preserving_rewrite_changes_nothing(text):
    rewritten = re.sub(r"\b(A|B|Box)\b", r"\1Renamed", text).replace('"x" | "y"', '"y" | "x"')
    rewritten = re.sub(r"\bboolean\b", "Flag", rewritten)
    rewritten = rewritten.replace("type T =", "type T = Moved; type Moved =")
    rewritten = "\n".join(["type Flag = false | true;", *reversed(rewritten.split("\n"))])
    assert diff(support.schema(text), support.schema(text)).changes == ()
    assert wire(support.schema(text), support.schema(rewritten)) == []


def test_swapping_the_sides_mirrors_widening_and_narrowing():
    mirror = {"old-senders": "old-readers", "old-readers": "old-senders"}
    # Ignoring a key breaks its senders, while learning one breaks nobody.
    one_way = {
        "field-removed": (),
        "variant-removed": (),
        "required-field-removed": ("old-readers",),
    }
    seen = set()

    def breaks(old, new):
        found = (c for c in wire(old, new) if c.rule != "field-renamed")
        return {who for c in found for who in one_way.get(c.rule, c.harm.breaks)}

    @MANY
    @given(pairs())
    def check(texts):
        old, new = resolved(texts)
        forward = breaks(old, new)
        seen.update(forward)
        assert {mirror[who] for who in forward} == breaks(new, old)

    check()
    assert seen == set(mirror)


def test_a_value_valid_on_one_side_alone_means_a_change():
    proved = set()

    @MANY
    @given(pairs(), drawing.BATCHES)
    def check(texts, rng):
        old, new = resolved(texts)
        for own, other in ((old, new), (new, old)) * 10:
            try:
                value = drawing.value_of(rng, own, Ref("T"))
            except LookupError:
                continue
            if not accepts(other, Ref("T"), value):
                proved.add(texts)
                assert wire(old, new), value
                return

    check()
    assert len(proved) > 2 * drawing.ROUNDS
