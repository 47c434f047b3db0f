"""Splits a JSDoc comment into its leading text and its tags."""

import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codegen.model.constraints import BY_KEYWORD

# `@items.minimum` and the like speak of what a value contains.
_NAME = r"(?:TJS-)?(?:\$\w+|(?:items|contains|additionalProperties)(?:\.\w+)+)|[A-Za-z][\w-]*"
_TAG = re.compile(rf"\s*@({_NAME})(?:\s+|:\s*|$)")
# A tag may follow another on its line, if the first takes no free text.
_NEXT_TAG = re.compile(rf"\s@(?=(?:{_NAME})(?:\s|$))")
_LEADING_STAR = re.compile(r"^[^\S\n]*\*(?!\*) ?", re.MULTILINE)
_FREE_TEXT = {"deprecated", "description", "example", "remarks", "see"}
# These are tags even in the middle of a line, as long as a sentence has just ended.
_WELL_KNOWN = "|".join(
    ["deprecated", "default", "experimental", "internal", "format", "pattern", "nullable"]
    + [r"TJS-[\w.]+", r"items\.[\w.]+", "type(?= integer)", *BY_KEYWORD]
)
_TAG_AFTER_SENTENCE = re.compile(rf"(?<=[.!?])\s+(?=@(?:{_WELL_KNOWN})(?:\s|$))")


class Tag(NamedTuple):
    """A tag, without its `@`, and the text after it."""

    written_name: str
    text: str

    @property
    def name(self) -> str:
        """The name without `TJS-`, which typescript-json-schema allows before any of its tags."""
        return self.written_name.removeprefix("TJS-")


class Comment(NamedTuple):
    """A comment's leading text, and its tags in order."""

    text: str = ""
    tags: tuple[Tag, ...] = ()

    def tag(self, *names: str) -> str | None:
        """Return the text of the first tag with one of these names."""
        for tag in self.tags:
            if tag.name in names:
                return tag.text
        return None


NO_COMMENT = Comment()


def _lines(raw: str) -> list[str]:
    """Return a comment's lines without its frame of stars."""
    inside = raw.removeprefix("/**")[:-2].rstrip("*")
    lines = [line.rstrip() for line in _LEADING_STAR.sub("", inside).expandtabs(4).split("\n")]
    return [lines[0].strip(), *lines[1:]]


def _pieces(line: str) -> Iterator[tuple[str | None, str]]:
    """Cut a line at its tags. Yields each tag's name, or None for plain text, with its text."""
    name, start = None, 0
    while tag := _TAG.match(line, start):
        name, start = tag[1], tag.end()
        following = None if name in _FREE_TEXT else _NEXT_TAG.search(line, start - 1)
        if following is None:
            break
        yield name, line[start : following.start()]
        name, start = None, following.start()
    yield name, line[start:]


@lru_cache(maxsize=2048)
def parse(raw: str) -> Comment:
    """Split a `/** ... */` comment. An `@` in mid-sentence or in a code fence is text."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    in_fence = False
    for line in _lines(raw):
        if line.count("```") % 2 == 1:
            in_fence = not in_fence
        if in_fence or "@" not in line:
            sections[-1][1].append(line)
            continue
        for part in _TAG_AFTER_SENTENCE.split(line):
            for name, text in _pieces(part):
                if name is not None:
                    sections.append((name, []))
                sections[-1][1].append(text)
    leading, *tags = [Tag(name, textwrap.dedent("\n".join(b)).strip()) for name, b in sections]
    return Comment(leading.text, tuple(tags))
