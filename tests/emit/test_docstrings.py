import inspect

import pytest

from codegen.emit.paragraphs import wrapped
from codegen.emit.unified.notes import releases_sentence
from tests import support


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one two three four five\nsix\nseven", "one two three four\nfive six seven"),
        ("one\ntwo\n\nthree", "one two\n\nthree"),
        ("Do:\n- one two three four\n  five\n- six", "Do:\n- one two three\n  four five\n- six"),
        ("1. one two three four\n2. five", "1. one two three\n   four\n2. five"),
    ],
)
def test_paragraphs_and_items_are_filled_anew(text, expected):
    assert wrapped(text, 18) == expected


@pytest.mark.parametrize(
    "text",
    [
        "As in:\n```\none two three four five\nsix\n```\nSo.",
        "As in:\n\n    one two three four five\n    six",
        "# One\nTwo\n| a | b |\n| one two three | four five |",
    ],
)
def test_code_and_tables_keep_their_lines(text):
    assert wrapped(text, 18) == text


@pytest.mark.parametrize("name", ["Root", "CreateMessageRequestParams"])
def test_a_deprecation_is_said_once(cli, name):
    support.write("2026-07-28/schema.ts", support.pinned_file("2026-07-28").read_text("utf-8"))
    cli("generate", "2026-07-28/", "--out", "wire")
    docstring = inspect.getdoc(getattr(support.load("wire").revision("2026-07-28"), name))
    assert (docstring.count("SEP-2577"), docstring.count("Instead,")) == (1, 1)


@pytest.mark.parametrize(
    ("having", "expected"),
    [
        ("b", "Only in b."),
        ("a", "Only in a."),
        ("d", "Since d."),
        ("bc", "Since b, until c."),
        ("abcd", ""),
    ],
)
def test_the_releases_that_have_a_key(having, expected):
    assert releases_sentence(list(having), list("abcd")) == expected
