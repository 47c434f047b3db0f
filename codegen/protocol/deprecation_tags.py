"""Reads SEP numbers, dates and waiting times from the words of a `@deprecated` tag."""

import re
from dataclasses import replace

from codegen.model.schema import DeprecatedTag, Doc, Schema, is_date, map_docs

_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_SEP = re.compile(r"\bSEP[- ]?([0-9]+)")
_REMOVAL_CUES = ("remov", "until", "through")
_CUE = re.compile("|".join([*_REMOVAL_CUES, "deprecat", "since"]))
_NUMBER_WORDS = {
    "one": 1,
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
    "eleven": 11,
    "twelve": 12,
    "eighteen": 18,
    "twenty-four": 24,
    "thirty": 30,
    "thirty-six": 36,
}
_WINDOW = re.compile(rf"\b([0-9]{{1,3}}|{'|'.join(_NUMBER_WORDS)})[ -](month|year)", re.IGNORECASE)
_LONGEST_LEAD = 200


def with_facts(schema: Schema) -> Schema:
    """Fill in what each tag says. A tag from a snapshot has no words, and has its facts already."""
    return map_docs(schema, _with_facts)


def _with_facts(doc: Doc) -> Doc:
    text = doc.prose.deprecation
    if doc.deprecated is None or not text:
        return doc
    since, until = _dates(text)
    sep, removed_with = _seps(text)
    tag = DeprecatedTag(since, sep, _months(text), until, removed_with, doc.deprecated.values)
    return replace(doc, deprecated=tag)


def _dates(text: str) -> tuple[str | None, str | None]:
    """Return the date of the deprecation and that of the removal, by the words before each."""
    since = until = None
    start = 0
    for date in _DATE.finditer(text):
        lead = re.split(r"[.;] ", text[start : date.start()].lower())[-1]
        start = date.end()
        if not is_date(date[0]):
            continue
        cues = _CUE.findall(lead)
        if cues and cues[-1] in _REMOVAL_CUES:
            until = until or date[0]
        else:
            since = since or date[0]
    return since, until


def _seps(text: str) -> tuple[str | None, str | None]:
    """Return the first SEP, and another whose sentence speaks of removal."""
    mentions = list(_SEP.finditer(text))
    if not mentions:
        return None, None
    own = mentions[0][1]
    for mention in mentions[1:]:
        lead = text[max(0, mention.start() - _LONGEST_LEAD) : mention.start()]
        if mention[1] != own and "remov" in lead.rpartition(". ")[2]:
            return f"SEP-{own}", f"SEP-{mention[1]}"
    return f"SEP-{own}", None


def _months(text: str) -> int | None:
    window = _WINDOW.search(text)
    if window is None:
        return None
    count = int(window[1]) if window[1].isdigit() else _NUMBER_WORDS.get(window[1].lower(), 0)
    return count * 12 if window[2].lower() == "year" else count
