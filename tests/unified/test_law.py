"""A new release changes nothing for the releases that were there before it."""

import json
import random
from pathlib import Path

import pytest
from pydantic import BaseModel

from codegen.model.types import Ref
from tests import drawing, support
from tests.unified import made_up, shop
from tests.unified.shop import FIRST, SECOND
from tests.unified.test_questions import offered

# The last four each reach a rare case: keys that change places, or classes that look alike.
SEEDS = dict.fromkeys([*range(len(made_up.EDITS) * drawing.ROUNDS // 2), 38, 48, 65, 90])


def answered(cli, rng, drafts, entries):
    """Generate, and paste the entries for either answer until no question is open."""
    entries += drafts[-1].answers
    for _ in range(5):
        made = shop.generate(cli, [each.text() for each in drafts], *entries)
        assert made.code == 0, made.err
        if not made.err:
            package = Path(made.models.__file__).parents[2]
            support.write(package / "made_up.py", made_up.RULES)
            return made.models
        for question in made.err.split("\n\n"):
            if choices := offered(f"{question}\n"):
                # The author has answered for the renames, so any other pair is unrelated.
                declines = "unrelated" in choices[-1] or rng.random() < 0.4
                chosen = choices[-1:] if declines else choices[:-1]
                entries += [each.replace("..rules.", "..made_up.") for each in chosen]
    raise AssertionError(made.err)


def assert_reads_alike(before, after, models):
    """`models` is the later package, in which each class of the earlier one has its name."""
    if isinstance(before, BaseModel):
        assert type(after) is getattr(models, type(before).__name__)
        for name in type(before).model_fields:
            assert_reads_alike(attribute(before, name), attribute(after, name), models)
        assert before.model_extra == after.model_extra
    elif isinstance(before, list):
        assert (type(after), len(after)) == (list, len(before))
        for pair in zip(before, after, strict=True):
            assert_reads_alike(*pair, models)
    else:
        assert (type(after), after) == (type(before), before)


def attribute(model, name):
    """The other form of a reshaped object may not exist. Then reading it raises."""
    return outcome(getattr, model, name)


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except Exception as error:
        if type(error).__name__ not in ("ConversionError", "ValidationError"):
            raise
        return "refused"


def constructed(value, models):
    """Make an object again, as a handler would with the classes of a package."""
    if isinstance(value, list):
        return [constructed(each, models) for each in value]
    if not isinstance(value, BaseModel):
        return value
    given = [name for name in type(value).model_fields if name in value.model_fields_set]
    keywords = {name: constructed(getattr(value, name), models) for name in given}
    return getattr(models, type(value).__name__)(**keywords)


def read(models, name, data, revision):
    parse = models.parse_params if name == "BuyParams" else models.parse_result
    return parse("shop/buy", json.dumps(data), revision=revision)


def written(models, name, value, revision):
    if name == "BuyParams":
        return models.encode_message("shop/buy", value, id=1, revision=revision)
    return models.encode_response(1, value, revision=revision, method="shop/buy")


def assert_the_same_for(before, after, name, data, source):
    """Compare two packages on a peer's JSON, and return how many calls were compared."""
    earlier, later = (read(models, name, data, source) for models in (before, after))
    assert_reads_alike(earlier, later, after)
    ways = [
        lambda models: read(models, name, data, source),
        lambda models: constructed(earlier, models),
        lambda models: data,
    ]
    compared = 0
    for make in ways:
        for to in (FIRST, SECOND):
            expected = outcome(lambda: written(before, name, make(before), to))  # noqa: B023
            if expected != "refused":
                assert written(after, name, make(after), to) == expected
                compared += 1
    return compared


@pytest.mark.parametrize("seed", SEEDS)
def test_a_made_up_release(cli, monkeypatch, seed):
    monkeypatch.syspath_prepend(Path.cwd())
    rng, entries = random.Random(seed), []
    drafts = [made_up.FIRST, made_up.next_release(rng, made_up.FIRST, rng.choice(made_up.EDITS))]
    before = answered(cli, rng, drafts, entries)
    edit = made_up.EDITS[seed % len(made_up.EDITS)]
    drafts.append(made_up.next_release(rng, drafts[-1], edit))
    after = answered(cli, rng, drafts, entries)
    print(*(f"{each.classes}\n{each.unions}" for each in drafts), *entries, sep="\n")

    classes = {name: each for name, each in vars(before).items() if isinstance(each, type)}
    for name, each in classes.items():
        assert getattr(after, name) is getattr(after, each.__name__)
        assert isinstance(getattr(after, name), type)
    compared = 0
    for source, draft in zip((FIRST, SECOND), drafts, strict=False):
        schema = support.schema(draft.text())
        for name in ("BuyParams", "BuyResult") * 15:
            data = drawing.value_of(rng, schema, Ref(name), extra=True)
            compared += assert_the_same_for(before, after, name, data, source)
    assert compared >= 120
