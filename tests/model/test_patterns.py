"""A pattern gives JavaScript's answer, or is refused."""

import json
import subprocess

import pytest
from hypothesis import given, settings

from codegen.model import patterns
from tests import drawing, support


def matches(pattern, text):
    patterns.check(pattern)
    return patterns.compiled(pattern).search(text) is not None


@pytest.mark.parametrize(
    ("pattern", "matched", "missed"),
    [
        (r"^[\S]$", "😀", "\xa0"),
        (r"^[^\S\n]$", "\ufeff", "\n"),
        (r"^\uD83D\uDE00+$", "😀😀", "😁"),
        (r"^[\uD83D\uDE00-\uD83D\uDE02]$", "😁", "😃"),
        (r"^(a)?\1b$", "b", "ab"),
        (r"^(?:(?<quote>')|x)a\k<quote>$", "xa", "'a"),
        (r"""^(?:(['"])x\1)+$""", "'x'\"x\"", "'x\""),
        (r"^(?!.*(.)\1)", "aba", "abb"),
        (r"^\B$", "", "a"),
        (r"^[\w-.]+$", "a-.", "/"),
        (r"^\cJ\0$", "\n\0", "J"),
        (r"^a{,2}$", "a{,2}", "aa"),
    ],
)
def test_the_models_give_javascripts_answer(pattern, matched, missed):
    module = support.build(f"/** @pattern {pattern} */ export type T = string;")
    assert support.verdict(module, "T", matched) == json.dumps(matched)
    assert support.verdict(module, "T", missed) is None


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        (r"(?:(a)|b)+\1", "a repetition may skip"),
        (r"(a*)+\1", "must not match ''"),
        (r"\1(a)", "after its group"),
        (r"(?<=(a))\1", "lookbehind"),
        (r"[\uD800-\uDBFF]", "half of a character"),
        (r"\p{L}", "not supported"),
        (r"\N{DASH}", "not supported"),
        ("(?i)a", "nothing to repeat|flags"),
        ("(?P<x>a)", "Python's own"),
        ("a*+", "nothing to repeat"),
        ("(?<=a+)b", "Python cannot run it"),
        ("[a", "ends in the middle"),
        ("(" * 200 + ")" * 200, "which is the limit"),
    ],
)
def test_what_python_would_read_otherwise_is_refused(pattern, cause):
    with pytest.raises(ValueError, match=cause):
        patterns.check(pattern)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [("(?i)^a$", "A"), ("^(?P<x>a)(?P=x)$", "aa"), ("^a*+$", "aa"), (r"^(?:(a)|b)+\1$", "aa")],
)
def test_a_pattern_that_an_old_snapshot_may_hold_still_runs(pattern, text):
    assert patterns.compiled(pattern).search(text)


def test_only_a_wholly_anchored_pattern_can_stand_inside_another():
    assert patterns.between_anchors("^(a|b)$") == "(a|b)"
    assert [patterns.between_anchors(each) for each in ("^a|b$", r"^a\$", "")] == [None] * 3


def test_a_set_with_non_space_holds_exactly_what_space_does_not():
    everything = "".join(map(chr, [*range(0x3100), *range(0xFEF0, 0xFF10), 0x10FFFF]))
    inside, outside = patterns.compiled(r"[\S]"), patterns.compiled(r"\S")
    assert inside.findall(everything) == outside.findall(everything)


ATOMS = r"a a a b b . \s \S \w \W \d [ab] [^a] [\S] [^\S] [a-c\s] [] [^] \uD83D\uDE00 😀 \1 \1 \2"
TEXTS = ["", "a", "b", "aa", "ab", "ba", "bb", "aab", "aba", "abb", "baa", "abab", "aaaa", "bab"]
TEXTS += ["\xa0", "a\n", " a", "é", "٣", "😀", "a😀", "\u2028", "\x1c", "\x85"]
ASK_NODE = """
const [patterns, texts] = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(patterns.map(p => texts.map(t => new RegExp(p, "u").test(t)))));
"""


def draw(rng, depth=0, atoms=ATOMS):
    items = []
    for _ in range(rng.randint(1, 3)):
        quantifier = rng.choice(["", "", "", "", "?", "*", "+", "{2}", "{0,1}", "+?"])
        choice = rng.random()
        if choice < 0.35 and depth < 3:
            inside = "|".join(draw(rng, depth + 1, atoms) for _ in range(rng.choice([1, 1, 2])))
            opener = rng.choice(["(", "(", "(", "(?:", "(?:", "(?=", "(?!", "(?<="])
            items.append(f"{opener}{inside}){quantifier if opener in ('(', '(?:') else ''}")
        elif choice < 0.42:
            items.append(rng.choice(["^", "$", r"\b"]))
        else:
            items.append(rng.choice(atoms.split()) + quantifier)
    return "".join(items)


def is_accepted(pattern):
    try:
        patterns.check(pattern)
    except ValueError:
        return False
    return True


@settings(max_examples=drawing.DIFFERENTIAL_ROUNDS)
@given(drawing.BATCHES)
def test_drawn_patterns_agree_with_node(rng):
    candidates = [f"^(?:{draw(rng)})$" for _ in range(600)]
    candidates += [rf"^(?:{draw(rng, 1, 'a b .')})\1b?$" for _ in range(2000)]
    drawn = list(filter(is_accepted, candidates))
    command = [support.program("node"), "-e", ASK_NODE]
    given = json.dumps([drawn, TEXTS]).encode()
    done = subprocess.run(command, input=given, capture_output=True, check=True)
    assert sum(r"\1" in pattern for pattern in drawn) > 100
    for pattern, answers in zip(drawn, json.loads(done.stdout), strict=True):
        assert [matches(pattern, text) for text in TEXTS] == answers, pattern
