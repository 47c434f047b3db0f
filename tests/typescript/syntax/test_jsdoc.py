import pytest

from codegen.model.schema import DeprecatedTag
from tests import support


def doc(comment, type_='"a" | "b" | "c"'):
    return (
        support.schema(f"export interface T {{\n{comment}\nf: {type_} }}").object("T").fields[0].doc
    )


@pytest.mark.parametrize(
    ("comment", "text"),
    [
        ("/** One. */ // between", "One."),
        ("/* Plain. */", ""),
        ("/** Mail @deprecated things to a@b.c. */", "Mail @deprecated things to a@b.c."),
        ("/** See {@link X | this}, {@link Y} and [that](/rel). */", "See this, `Y` and that."),
        ("/** [Site](https://example.com/a) */", "Site (https://example.com/a)"),
        (
            "/**\n * Top.\n *\n *   - item\n * @example A\n * {@includeCode ./a.json}\n */",
            "Top.\n\n  - item",
        ),
        ("/**\n * ```\n * @deprecated\n * ```\n */", "```\n@deprecated\n```"),
        ("/** @description Told by a tag. */", "Told by a tag."),
    ],
)
def test_prose(comment, text):
    assert (doc(comment).prose.text, doc(comment).deprecated) == (text, None)


@pytest.mark.parametrize(
    ("tag", "facts"),
    [
        ("", {}),
        ("nobody likes it", {}),
        (
            "As of 2027-01-15 (SEP-12). Stays for at least 18 months.",
            {"since": "2027-01-15", "sep": "SEP-12", "months": 18},
        ),
        ("Since 2027-01-15; kept two years", {"since": "2027-01-15", "months": 24}),
        (
            "Not removed before 2029-01-01. Deprecated in 2027-01-15.",
            {"since": "2027-01-15", "until": "2029-01-01"},
        ),
        (
            "Under SEP-1, and removed with the rest (SEP-2).",
            {"sep": "SEP-1", "removed_with": "SEP-2"},
        ),
        ('`"a"` and `"b"` go away. Use `"c"`.', {"values": ("a", "b")}),
        ("The value 'a' is old; prefer 'b'", {"values": ("a",)}),
        ('Use the field `g`, with "a".', {}),
        ('"a", "b" and "c" all go.', {}),
    ],
)
def test_deprecated_tags(tag, facts):
    assert doc(f"/** @deprecated {tag} */").deprecated == DeprecatedTag(**facts)


def test_a_tag_may_follow_a_finished_sentence():
    assert doc("/** Old. @deprecated */").deprecated == DeprecatedTag()


def test_requirement_hashes_ignore_layout_and_links():
    one = doc("/** Intro. You MUST call {@link A | stop}. It may rain. */").requirements
    assert (
        one == doc("/** Other intro.\n * You **MUST**\n * call [stop](/new/place). */").requirements
    )
    assert len(one) == 1
    assert one != doc("/** You SHOULD call stop. */").requirements
