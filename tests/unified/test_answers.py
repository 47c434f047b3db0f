"""Each answer works in both directions, and across releases that are not neighbours."""

import pytest

from tests.unified import shop, writing
from tests.unified.shop import FIRST, SECOND, THIRD, release

TO_MS = 'up = "..rules.to_ms"\ndown = "..rules.to_seconds"'


class Shop:
    """Passes JSON from a peer on one release to a peer on another."""

    def __init__(self, cli, releases, *entries):
        made = shop.generate(cli, releases, *entries)
        assert (made.code, made.err) == (0, "")
        self.models = made.models

    def write(self, result, to, **options):
        return writing.answered(result, self.models, revision=to, **options)

    def read(self, result, source):
        return self.models.parse_result("shop/buy", result, revision=source)

    def result(self, result, source, to):
        return self.write(self.read(result, source), to)

    def params(self, params, source, to):
        read = self.models.parse_params("shop/buy", {"item": "i", **params}, revision=source)
        written = writing.sent("shop/buy", read, self.models, id=1, revision=to)["params"]
        return {key: held for key, held in written.items() if key != "item"}

    def assert_all_the_same(self, *results):
        spellings = dict(zip((FIRST, SECOND, THIRD), results, strict=False))
        for source, given in spellings.items():
            assert {to: self.result(given, source, to) for to in spellings} == spellings


def test_a_field_that_is_renamed_twice(cli):
    releases = [release(result=f"{key}?: number") for key in ("ttl", "ttlMs", "lifeMs")]
    first = f'same = ["BuyResult.ttl", "BuyResult.ttlMs"]\n{TO_MS}'
    tea = Shop(cli, releases, first, 'same = ["BuyResult.ttlMs", "BuyResult.lifeMs"]')
    tea.assert_all_the_same({"ttl": 2}, {"ttlMs": 2000}, {"lifeMs": 2000})
    tea.assert_all_the_same({}, {}, {})
    result = tea.read({"ttl": 2}, FIRST)
    assert (result.ttl, result.ttl_ms, result.life_ms) == (2, 2000, 2000)
    assert tea.write(tea.models.BuyResult(ttl=3), THIRD) == {"lifeMs": 3000}
    # A handler may also return a dict, in the spelling that it was written for.
    for given in ({"ttl": 2}, {"ttlMs": 2000}, {"lifeMs": 2000}):
        assert tea.write(given, SECOND, method="shop/buy") == {"ttlMs": 2000}
        assert tea.write(given, FIRST, method="shop/buy", strict=True) == {"ttl": 2}


def test_a_required_key_of_a_request_that_is_renamed(cli):
    releases = [release(params="n: number"), release(params="count: number")]
    tea = Shop(cli, releases, 'same = ["BuyParams.n", "BuyParams.count"]')
    assert tea.params({"n": 1}, FIRST, SECOND) == {"count": 1}
    assert tea.params({"count": 1}, SECOND, FIRST) == {"n": 1}
    with pytest.raises(tea.models.ProtocolError, match=r"\$\.params\.n"):
        tea.params({"count": 1}, FIRST, FIRST)
    sent = writing.sent("shop/buy", {"item": "i", "n": 1}, tea.models, id=1, revision=SECOND)
    assert sent["params"] == {"item": "i", "count": 1}


def test_an_earlier_name_is_the_handlers_to_use_and_not_a_peers(cli):
    releases = [
        release(result="parts: Part[]", more=f"export interface Part {{ {key}: number }}")
        for key in ("ttl", "ttlMs")
    ]
    tea = Shop(cli, releases, f'same = ["Part.ttl", "Part.ttlMs"]\n{TO_MS}')
    earlier, later = {"parts": [{"ttl": 1}]}, {"parts": [{"ttlMs": 1000}]}
    for result in (tea.models.BuyResult(**earlier), tea.models.BuyResult.model_validate(earlier)):
        assert result.parts[0].ttl_ms == 1000
        result.parts[0].ttl_ms = 1000
        assert (tea.write(result, FIRST), tea.write(result, SECOND)) == (earlier, later)
    assert tea.write(earlier, SECOND) == later
    with pytest.raises(tea.models.ProtocolError, match="ttlMs"):
        tea.read(earlier, SECOND)


def test_a_key_that_moves(cli):
    later = release(result="cache?: Cache", more="export interface Cache { ttl?: number }")
    releases = [release(result="ttl?: number"), later, later]
    tea = Shop(cli, releases, f'same = ["BuyResult.ttl", "Cache.ttl"]\n{TO_MS}')
    tea.assert_all_the_same({"ttl": 2}, {"cache": {"ttl": 2000}}, {"cache": {"ttl": 2000}})
    assert tea.write(tea.models.BuyResult(ttl=1), THIRD) == {"cache": {"ttl": 1000}}
    changed = tea.read({"ttl": 2}, FIRST)
    assert changed.cache.ttl == 2000
    changed.ttl = 3
    assert (tea.write(changed, FIRST), tea.write(changed, THIRD)) == (
        {"ttl": 3},
        {"cache": {"ttl": 3000}},
    )
    changed.cache.ttl = 1
    for to in (FIRST, THIRD):
        with pytest.raises(tea.models.ConversionError, match="two forms"):
            tea.write(changed, to)


def test_a_renamed_key_keeps_the_object_that_it_holds(cli):
    releases = [release(result=f"{key}?: {{ size?: number }}") for key in ("box", "crate")]
    assert "1 open question.\n\nBuyResult.box went" in shop.generate(cli, releases).err
    tea = Shop(cli, releases, 'same = ["BuyResult.box", "BuyResult.crate"]')
    for held in ({}, {"size": 1, "own": 2}):
        tea.assert_all_the_same({"box": held}, {"crate": held})
    assert tea.models.BuyResultBox is tea.models.BuyResultCrate


def test_a_value_that_is_renamed_twice(cli):
    releases = [
        release(result="state: State; past?: State[]", more=f'export type State = "done" | "{v}"')
        for v in ("open", "incomplete", "waiting")
    ]
    tea = Shop(cli, releases, 'type = "State"\nsame-values = ["open", "incomplete", "waiting"]')
    spelt = [{"state": v, "past": ["done", v]} for v in ("open", "incomplete", "waiting")]
    tea.assert_all_the_same(*spelt)
    assert tea.read(spelt[0], FIRST).state == "waiting"
    assert tea.write(tea.models.BuyResult(state="open"), SECOND) == {"state": "incomplete"}
    with pytest.raises(tea.models.ProtocolError):
        tea.read({"state": "waiting"}, FIRST)


def test_a_method_that_is_renamed(cli):
    releases = [release(), release(method="shop/order"), release(method="shop/order")]
    models = Shop(cli, releases, 'same = ["shop/buy", "shop/order"]').models
    for name in ("shop/buy", "shop/order"):
        for to, expected in ((FIRST, "shop/buy"), (THIRD, "shop/order")):
            sent = writing.sent(name, models.BuyParams(item="i"), models, id=1, revision=to)
            assert sent["method"] == expected
            assert models.parse_message(sent, revision=to).method == "shop/order"
            assert type(models.parse_result(name, {}, revision=to)) is models.BuyResult
    with pytest.raises(models.ProtocolError, match="shop/order"):
        models.parse_message(sent, revision=FIRST)


def test_unrelated_keys_are_each_dropped_where_they_are_lacking(cli):
    releases = [release(result="colour?: string"), release(result="size?: string")]
    both_keys = '["BuyResult.colour", "BuyResult.size"]'
    tea = Shop(cli, releases, f"unrelated = {both_keys}", f"drop = {both_keys}")
    both = tea.models.BuyResult(colour="c", size="s")
    assert (tea.write(both, FIRST), tea.write(both, SECOND)) == ({"colour": "c"}, {"size": "s"})


@pytest.mark.parametrize("order", [1, -1])
def test_fill_is_for_the_release_that_requires_a_key(cli, order):
    releases = [release(), release(result="shelf?: string"), release(result="shelf: string")]
    without, _, requiring = (FIRST, SECOND, THIRD)[::order]
    entries = 'key = "BuyResult.shelf"\nfill = "main"', 'drop = "BuyResult.shelf"'
    tea = Shop(cli, releases[::order], *entries)
    empty = tea.models.BuyResult()
    assert tea.write(empty, requiring) == {"shelf": "main"}
    assert tea.write(empty, requiring, fill={"shelf": "top"}) == {"shelf": "top"}
    assert tea.write(empty, SECOND) == tea.result({"shelf": "s"}, requiring, without) == {}


def test_a_fill_follows_a_later_rename(cli):
    releases = [release(), release(result="ttl: number"), release(result="ttlMs: number")]
    renamed = f'same = ["BuyResult.ttl", "BuyResult.ttlMs"]\n{TO_MS}'
    tea = Shop(cli, releases, 'key = "BuyResult.ttl"\nfill = 2', renamed)
    assert (tea.result({}, FIRST, SECOND), tea.result({}, FIRST, THIRD)) == (
        {"ttl": 2},
        {"ttlMs": 2000},
    )
    assert tea.write(tea.models.BuyResult(), THIRD, fill={"ttl": 5}) == {"ttlMs": 5000}


@pytest.mark.parametrize("order", [1, -1])
def test_a_request_goes_without_a_key_only_if_it_may(cli, order):
    releases = [release(), release(), release(params="colour?: string; dryRun?: boolean")]
    without, _, having = (FIRST, SECOND, THIRD)[::order]
    tea = Shop(cli, releases[::order], 'drop = "BuyParams.colour"', 'refuse = "BuyParams.dryRun"')
    assert tea.params({"colour": "red"}, having, without) == {}
    with pytest.raises(tea.models.ConversionError, match="change the meaning") as refused:
        tea.params({"dryRun": True}, having, without)
    assert (refused.value.path, refused.value.revisions) == ("$.params.dryRun", (having,))


def test_a_refused_key_of_a_result(cli):
    tea = Shop(cli, [release(), release(result="warning?: string")], 'refuse = "BuyResult.warning"')
    assert tea.result({}, SECOND, FIRST) == {}
    with pytest.raises(tea.models.ConversionError, match="warning"):
        tea.result({"warning": "w"}, SECOND, FIRST)


def test_a_value_that_does_not_fit_a_changed_type(cli):
    releases = [release(result=f"tag?: {each}") for each in ("string", "string[]", "string[]")]
    entry = 'key = "BuyResult.tag"\nup = "..rules.to_list"\ndown = "..rules.to_one"'
    tea = Shop(cli, releases, entry)
    tea.assert_all_the_same({"tag": "a"}, {"tag": ["a"]}, {"tag": ["a"]})
    assert tea.result({"tag": ["a", "b"]}, THIRD, FIRST) == {"tag": "a,b"}

    tea = Shop(cli, releases, 'refuse = "BuyResult.tag"')
    assert tea.result({"tag": ["a"]}, THIRD, SECOND) == {"tag": ["a"]}
    with pytest.raises(tea.models.ConversionError, match=r"\$\.tag"):
        tea.result({"tag": ["a"]}, THIRD, FIRST)


def with_blocks(arms):
    more = f"""
        export interface Text {{ type: "text"; text: string }}
        export interface Image {{ type: "image"; data: string }}
        export type Block = Text | Image {arms};
    """
    video = 'export interface Video { type: "video"; url: string }' if arms else ""
    return release(result="blocks: Block[]", more=more + video)


BLOCKS = [with_blocks(""), with_blocks(""), with_blocks("| Video")]
VIDEO = {"blocks": [{"type": "video", "url": "u"}]}


def test_an_older_peer_gets_something_instead_of_a_new_arm(cli):
    tea = Shop(cli, BLOCKS, 'type = "Video"\ninstead = "..rules.video_as_text"')
    assert tea.result(VIDEO, THIRD, THIRD) == VIDEO
    assert tea.result(VIDEO, THIRD, FIRST) == {"blocks": [{"type": "text", "text": "u"}]}
    with pytest.raises(tea.models.ConversionError):
        tea.write(tea.read(VIDEO, THIRD), FIRST, strict=True)


def test_an_error_code_follows_its_constant(cli):
    releases = [release(more=f"export const SOLD_OUT = {code};") for code in (-32004, -32022)]
    tea = Shop(cli, releases)
    error = tea.models.ProtocolError(tea.models.SOLD_OUT, "No.")
    assert (tea.write(error, FIRST)["code"], tea.write(error, SECOND)["code"]) == (-32004, -32022)
    response = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32004, "message": "No."}}
    assert tea.models.parse_message(response, revision=FIRST).error.code == tea.models.SOLD_OUT


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        ("..rules.fail", "'..rules.fail' raised KeyError: 'no such thing'"),
        ("..rules.missing", "'..rules.missing' raised AttributeError"),
        ("..nowhere.to_ms", "'..nowhere.to_ms' raised ModuleNotFoundError"),
        ("..rules.to_text", "'..rules.to_text'"),
    ],
)
def test_a_function_that_fails_is_named(cli, function, reason):
    releases = [release(result="ttl?: number"), release(result="ttlMs?: number")]
    entry = f'same = ["BuyResult.ttl", "BuyResult.ttlMs"]\nup = "{function}"\ndown = "{function}"'
    tea = Shop(cli, releases, entry)
    for source, given, to in ((SECOND, {"ttlMs": 1}, FIRST), (FIRST, {"ttl": 1}, SECOND)):
        with pytest.raises(tea.models.ConversionError) as refused:
            tea.result(given, source, to)
        assert reason in refused.value.message

    tea = Shop(cli, BLOCKS, f'type = "Video"\ninstead = "{function}"')
    with pytest.raises(tea.models.ConversionError) as refused:
        tea.result(VIDEO, THIRD, FIRST)
    assert (reason in refused.value.message, refused.value.path) == (True, "$.blocks[0]")
