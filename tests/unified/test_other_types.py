"""The writers check the kinds of type that MCP does not use, and convert what is inside them."""

import sys

import pytest

from tests import support
from tests.unified import shop, writing
from tests.unified.shop import FIRST, SECOND, release

RESULT = """
    /** @pattern ^[a-z]+$ */
    code?: string;
    /** @exclusiveMinimum 0 */
    weight?: number;
    pair?: [string, Part];
    /** @minItems 1 */
    some?: Part[];
    tree?: Tree;
    either?: Part | { [key: string]: number } | null;
    counts?: Counts;
    mixed?: 1 | true | "one";
    "it's \\"odd\\"\\n"?: never;
"""
MORE = """
    export interface Part {{ name: string; {} }}
    export type Tree = Part | Tree[];
    export interface Counts {{ total: number; [key: string]: number }}
"""
PART, NEWER = {"name": "n"}, {"name": "n", "colour": "red"}
CASES = [
    ("code", "abc", "abc", "ABC"),
    ("weight", 0.5, 0.5, 0),
    ("pair", ["a", NEWER], ["a", PART], [NEWER, "a"]),
    ("some", [NEWER], [PART], []),
    ("tree", [[NEWER], NEWER], [[PART], PART], [[1]]),
    ("either", {"a": 1}, {"a": 1}, {"a": "1"}),
    ("either", None, None, 5),
    ("either", NEWER, PART, {"name": None}),
    ("counts", {"total": 1, "a": 2}, {"total": 1, "a": 2}, {"total": 1, "a": "2"}),
    ("mixed", True, True, 2),
]


def test_each_kind_of_type_is_checked_and_converted(cli):
    releases = [release(result=RESULT, more=MORE.format(k)) for k in ("", "colour?: string")]
    made = shop.generate(cli, releases, 'drop = "Part.colour"')
    assert (made.code, made.err) == (0, "")
    models = made.models
    for key, given, older, wrong in CASES:
        parsed = models.parse_result("shop/buy", {key: given}, revision=SECOND)
        for result in (parsed, {key: given}):
            written = [
                writing.answered(result, models, revision=to, method="shop/buy")
                for to in (FIRST, SECOND)
            ]
            assert written == [{key: older}, {key: given}]
        with pytest.raises(models.ConversionError, match=key):
            models.encode_response(1, parsed.model_copy(update={key: wrong}), revision=FIRST)
    package = models.__name__.partition(".")[0]
    for tool in (
        ["mypy", "--strict"],
        ["pyright", "--pythonpath", sys.executable],
        ["black", "--check"],
        ["ruff", "check", "--isolated"],
    ):
        done = support.python("-m", *tool, f"{package}/wire/unified")
        assert done.code == 0, done.out + done.err
