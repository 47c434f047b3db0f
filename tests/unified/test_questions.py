"""`generate --unified` asks what the schemas leave open, and refuses answers that are wrong."""

import re
import tomllib

import pytest

from codegen.unify import questions
from codegen.unify.releases import Source
from codegen.unify.run import unify
from tests import support
from tests.unified import shop, writing
from tests.unified.shop import FIRST, SECOND, THIRD, release

HEADER = "[[tool.mcp-typegen.conversions]]"
BLOCKS = """
    export interface Text { type: "text"; text: string }
    export interface Image { type: "image"; data: string }
    export interface Video { type: "video"; url: string }
"""
RENAME = [release(result="ttl?: number"), release(result="ttlMs?: number")]
STANDS_IN = [
    release(result=f"block?: Text {arm}", more=BLOCKS + more)
    for arm, more in (
        ("", ""),
        ("| Rich", 'export interface Rich { type: "text"; text: string; bold?: true }'),
    )
]
BOLD = {"block": {"type": "text", "text": "t", "bold": True}}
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
    "an optional key came": ([release(), release(result="partial?: true")], {"partial": True}),
    "a key came inside another": (
        [release(result=f"page?: {{ size?: number; {key} }}") for key in ("", "last?: boolean")],
        {"page": {"last": True}},
    ),
    "any object got keys": (
        [release(result="page?: object"), release(result="page?: { last?: boolean }")],
        {"page": {"last": True}},
    ),
    "a class stands in for a larger one": (STANDS_IN, BOLD),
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


@pytest.mark.parametrize(
    ("name", "dropped"),
    [
        ("an optional key came", {}),
        ("a key came inside another", {"page": {}}),
        ("any object got keys", {"page": {}}),
        ("a class stands in for a larger one", {"block": {"type": "text", "text": "t"}}),
    ],
)
def test_an_optional_key_is_dropped_kept_or_refused(cli, name, dropped):
    releases, result = QUESTIONS[name]
    drop = offered(shop.generate(cli, releases).err)[0]

    def written(verdict, **options):
        made = shop.generate(cli, releases, drop.replace("drop", verdict))
        assert made.err == ""
        read = made.models.parse_result("shop/buy", result, revision=SECOND)
        try:
            return writing.answered(read, made.models, revision=FIRST, **options)
        except made.models.ConversionError:
            return "refused"

    assert (written("drop"), written("drop", strict=True)) == (dropped, "refused")
    assert (written("keep", strict=True), written("refuse")) == (result, "refused")


def test_a_kept_key_keeps_all_that_is_inside_it(cli):
    later = release(result='page?: { kind: "page"; size: number; next?: { at: string } }')
    models = shop.generate(cli, [release(), later], 'keep = "BuyResult.page"').models
    result = {"page": {"kind": "page", "size": 1, "next": {"at": "a"}}}
    read = models.parse_result("shop/buy", result, revision=SECOND)
    assert writing.answered(read, models, revision=FIRST, strict=True) == result


def test_the_answer_for_a_base_holds_for_an_heir_that_has_ended(cli):
    earlier = release(more="export interface Ended extends Result { a?: 1 }")
    later = release().replace("interface Result {", "interface Result { partial?: true;")
    models = shop.generate(cli, [earlier, later], 'refuse = "Result.partial"').models
    with pytest.raises(models.ConversionError, match="change the meaning"):
        models.convert(models.Ended(partial=True), to=FIRST)


def test_the_keys_of_a_class_that_comes_back_are_asked_about(cli):
    first, third = (
        release(more=f"export interface Tag {{ a?: 1; {key} }}") for key in ("", "b?: 2")
    )
    listing = shop.generate(cli, [first, release(), third]).err
    assert f"{THIRD} has the key Tag.b, and {FIRST} does not." in listing


@pytest.mark.parametrize(
    ("went", "came", "is_asked"),
    [
        ("ttl?: number", "ttlMs?: string", True),
        ("isError?: boolean", "failed?: boolean", True),
        ("content: string", "outputs: number[]", True),
        ("tasks?: { a?: 1 }", "extensions?: number", False),
        ("a?: string; b?: string", "c?: string", False),
    ],
)
def test_two_keys_are_asked_about_as_one_only_where_that_is_plausible(cli, went, came, is_asked):
    listing = shop.generate(cli, [release(result=went), release(result=came)]).err
    assert ("went, and" in listing) == is_asked
    assert all(f"BuyResult.{each.split(':')[0].strip('?')}" in listing for each in (went, came))


def test_mcp_asks_few_questions_without_its_answers():
    sources = [Source(support.builtin(name), {}, []) for name in ("2025-11-25", "2026-07-28")]
    listing = questions.listing(unify(sources, None, (), is_whole=True).decisions.open)
    assert int(re.search(r"(\d+) open questions", listing)[1]) <= 20
    for key in ("Tool.execution", "roots.listChanged", "/logLevel", "/serverInfo", ".requestState"):
        assert key in listing


@pytest.mark.parametrize("mark", ["?", ""])
def test_the_object_that_a_key_moved_into_does_not_lose_its_other_keys_unasked(cli, mark):
    cache = "export interface Cache { ttl?: number; private?: true }"
    releases = [release(result="ttl?: number"), release(result=f"cache{mark}: Cache", more=cache)]
    made = shop.generate(cli, releases, 'same = ["BuyResult.ttl", "Cache.ttl"]')
    assert f"{SECOND} has the key BuyResult.cache, and {FIRST} does not." in made.err
    assert writing.answered({"cache": {"ttl": 1}}, made.models, revision=FIRST) == {"ttl": 1}
    with pytest.raises(made.models.ConversionError, match="a question is open"):
        writing.answered({"cache": {"ttl": 1, "private": True}}, made.models, revision=FIRST)


def test_a_rename_names_the_functions_that_will_see_it(cli):
    releases = [
        release(result=outer, more=f"export interface Box {{ {inner}?: number }}")
        for outer, inner in (("box?: Box", "n"), ("boxes?: Box[]", "n"), ("boxes?: Box[]", "size"))
    ]
    entry = 'same = ["BuyResult.box", "BuyResult.boxes"]\nup = "a.wrap"\ndown = "a.unwrap"'
    listing = " ".join(shop.generate(cli, releases, entry).err.split())
    assert "a.wrap, a.unwrap will then get the new name" in listing


def test_a_change_inside_an_alias_is_spelt_out(cli):
    releases = [
        release(result="state?: State", more=f'export type State = "done" | {arm}')
        for arm in ('"open"', '"open" | "late"')
    ]
    assert (
        'BuyResult.state holds State, which now takes "late".' in shop.generate(cli, releases).err
    )


@pytest.mark.parametrize("value", ["😀", "👩\u200d🔬", "a\x7fb"])
def test_an_entry_about_any_text_can_be_pasted(cli, value):
    releases = [release(result=f'mood?: "ok" | "{each}"') for each in ("glad", value)]
    for entry in offered(shop.generate(cli, releases).err):
        assert shop.generate(cli, releases, entry).code == 0
    entry = offered(shop.generate(cli, releases).err)[0]
    assert tomllib.loads(entry)["same-values"] == ["glad", value]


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
    grouped = [each for each in offered(listing) if each.lstrip().startswith("drop")]
    assert (len(grouped), "1 open question" in listing) == (1, True)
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
