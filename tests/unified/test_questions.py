"""`generate --unified` asks what the schemas leave open, and refuses answers that are wrong."""

import re
import tomllib

import pytest

from tests.unified import shop, writing
from tests.unified.shop import FIRST, SECOND, release

HEADER = "[[tool.mcp-typegen.conversions]]"
BLOCKS = """
    export interface Text { type: "text"; text: string }
    export interface Image { type: "image"; data: string }
    export interface Video { type: "video"; url: string }
"""
RENAME = [release(result="ttl?: number"), release(result="ttlMs?: number")]
QUESTIONS = {
    "a key went and another came": (RENAME, {"ttlMs": 1}),
    "a key moved": (
        [release(result="ttl?: number"), release(result="cache?: { ttl?: number }")],
        {"cache": {"ttl": 1}},
    ),
    "a key moved under a prefix": (
        [
            release(result=f"meta?: Meta; {outer}", more=f"export interface Meta {{ {inner} }}")
            for outer, inner in (("ttl?: number", "a?: 1"), ("", 'a?: 1; "b.c/ttl"?: number'))
        ],
        {"meta": {"b.c/ttl": 1}},
    ),
    "a value went and another came": (
        [release(result=f'state?: "done" | "{each}"') for each in ("open", "waiting")],
        {"state": "waiting"},
    ),
    "a key is required": ([release(result="shelf: string"), release()], {}),
    "a type changed": ([release(result="n?: number"), release(result="n?: string")], {"n": "1"}),
    "a union grew": (
        [release(result=f"block?: Text | Image {arm}", more=BLOCKS) for arm in ("", "| Video")],
        {"block": {"type": "video", "url": "u"}},
    ),
}


def offered(listing):
    """Return each entry of a listing as it would be pasted."""
    blocks = re.findall(rf"    {re.escape(HEADER)}\n((?:    .*\n)+)", listing)
    return [block for block in blocks if tomllib.loads(block)]


@pytest.mark.parametrize("name", QUESTIONS)
def test_an_open_question_is_listed_and_nothing_is_guessed(cli, name):
    releases, result = QUESTIONS[name]
    code, listing, models = shop.generate(cli, releases)
    assert (code, listing.splitlines()[0]) == (0, f"From {FIRST} to {SECOND}: 1 open question.")
    again, check = cli("generate"), cli("generate", "--check")
    assert (again.code, again.err, "up to date" in again.out) == (0, listing, True)
    assert (check.code, listing in check.err) == (1, True)

    read = models.parse_result("shop/buy", result, revision=SECOND)
    assert writing.answered(read, models, revision=SECOND) == result
    with pytest.raises(models.ConversionError, match="a question is open: answer it with `"):
        writing.answered(read, models, revision=FIRST)


@pytest.mark.parametrize("choice", [0, 1])
@pytest.mark.parametrize(
    "releases",
    [
        *(pytest.param(releases, id=name) for name, (releases, _) in QUESTIONS.items()),
        pytest.param([release(), release(method="shop/order")], id="a method went"),
        pytest.param([release(), release(params="dryRun?: boolean")], id="params grew"),
        pytest.param([release(result="a?: number"), release(result="b?: string")], id="two kinds"),
    ],
)
def test_pasting_either_entry_leads_to_a_check_that_passes(cli, releases, choice):
    entries = []
    # An answer of `unrelated` may bring up what had waited for it.
    for _ in range(3):
        made = shop.generate(cli, releases, *entries)
        assert made.code == 0, made.err
        entries += offered(made.err)[choice::2]
    assert (bool(entries), made.err, cli("generate", "--check").code) == (True, "", 0)


def test_a_request_does_not_go_without_a_key_until_somebody_allows_it(cli):
    models = shop.generate(cli, [release(), release(params="dryRun?: boolean")]).models
    params = models.BuyParams(item="i", dry_run=True)
    with pytest.raises(models.ConversionError, match='drop = "BuyParams.dryRun"'):
        writing.sent("shop/buy", params, models, id=1, revision=FIRST)


def test_a_key_that_only_comes_raises_no_question(cli):
    made = shop.generate(cli, [release(), release(result="colour?: string")])
    assert (made.err, cli("generate", "--check").code) == ("", 0)
    assert writing.answered(made.models.BuyResult(colour="c"), made.models, revision=FIRST) == {}


def test_a_question_is_asked_once_at_the_type_that_declares_the_key(cli):
    heirs = "export interface A extends BuyResult {}\nexport interface B extends A {}"
    releases = [release(result=f"{key}?: number", more=heirs) for key in ("ttl", "ttlMs")]
    listing = shop.generate(cli, releases).err
    assert "1 open question" in listing
    assert "BuyResult.ttl went, and BuyResult.ttlMs came." in listing


def test_one_entry_answers_a_long_list(cli):
    def keys(prefix):
        return "; ".join(f"{prefix}{n}?: string" for n in range(6))

    releases = [release(result=keys("old")), release(result=keys("new"), params=keys("p"))]
    listing = shop.generate(cli, releases).err
    grouped = [each for each in offered(listing) if each.lstrip().startswith(("unrelated", "drop"))]
    assert len(grouped) == 2
    assert shop.generate(cli, releases, *grouped).err == ""


SAME = 'same = ["BuyResult.ttl", "BuyResult.ttlMs"]'
RETYPED = [release(result="ttl?: number"), release(result="ttlMs?: string")]
REQUIRED = [release(result="n?: number"), release(result="n: number")]
GROWN = [release(), release(params="colour?: string")]
TWO_CAME = [release(result="ttl?: number"), release(result="ttlMs?: number; life?: number")]


@pytest.mark.parametrize(
    ("releases", "entries", "line", "reason"),
    [
        (RENAME, ['same = ["BuyResult.tll", "BuyResult.ttlMs"]'], 7, "BuyResult.tll"),
        (RENAME, ['same = ["BuyResult.ttlMs", "BuyResult.ttl"]'], 7, "no release has"),
        (RENAME, ['unrelated = ["BuyResult.ttl", "Nothing.at.all"]'], 7, "Nothing.at.all"),
        (RENAME, [SAME, 'drop = "BuyParams.item"'], 10, "no optional key"),
        (RENAME, [SAME, 'keep = "BuyParams.item"'], 10, "no optional key"),
        (GROWN, ['drop = "BuyParams.colour"', 'keep = "BuyParams.colour"'], 10, "disagree"),
        (RENAME, [SAME, 'refuse = "Nothing"'], 10, "Nothing"),
        (RENAME, [SAME, 'key = "BuyResult.ttlMs"\nfill = 1'], 10, "no release requires"),
        (RENAME, [SAME, 'type = "BuyResult"\ninstead = "a.b"'], 10, "no type that"),
        (RENAME, [SAME, 'type = "BuyResult"\nsame-values = ["a", "b"]'], 10, "these values"),
        (RENAME, [f'{SAME}\nup = "a.b"'], 7, "both 'up' and 'down'"),
        (RENAME, [f'{SAME}\nup = "a b"\ndown = "a.b"'], 8, "up"),
        (RENAME, [f'{SAME}\ndrop = "BuyResult.ttl"'], 8, "exactly one of"),
        (RETYPED, [SAME], 7, "the types do not fit"),
        (REQUIRED, ['key = "BuyResult.n"\nfill = "one"'], 7, '"one" does not fit'),
        (RENAME, [SAME, SAME.replace("same", "unrelated")], 10, "line 7 disagree"),
        (TWO_CAME, [SAME, SAME.replace("ttlMs", "life")], 10, "line 7 disagree"),
        (GROWN, ['drop = "BuyParams.colour"', 'refuse = "BuyParams.colour"'], 10, "disagree"),
        (REQUIRED, [f'key = "BuyResult.n"\nfill = {n}' for n in (1, 2)], 11, "line 7 disagree"),
        (REQUIRED, ['key = "BuyResult.n"\nfill = 1', 'refuse = "BuyResult.n"'], 11, "disagree"),
    ],
)
def test_a_wrong_entry_is_an_error_at_its_line(cli, releases, entries, line, reason):
    code, error, _ = shop.generate(cli, releases, *entries)
    assert (code, f"pyproject.toml:{line}:" in error, reason in error) == (2, True, True), error
