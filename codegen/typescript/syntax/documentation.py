"""Reads what a comment says: its prose, its requirement sentences and its deprecation."""

import json
import re

from codegen.model.requirements import digest
from codegen.model.schema import DeprecatedTag, Doc, Prose, is_date
from codegen.typescript.source import At
from codegen.typescript.syntax.jsdoc import NO_COMMENT, Comment

_LINK = re.compile(r"\{@link(?:code|plain)?\s+([^\s|{}]+)[\s|]*([^{}]*)\}")
_INLINE_TAG = re.compile(r"\{@(?:includeCode|include|inheritDoc|label)\b[^{}]*\}")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()\s]*)\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n *\n|\n *(?:[-*]|\d+\.) ")
_LIST = re.compile(r":\n+(?: *+(?:[-*]|\d+\.) .*\n?(?: ++[^\s*-].*\n?)*+)+")
_NORMATIVE = re.compile(r"\b(?:MUST|SHALL|REQUIRED|SHOULD|RECOMMENDED|MAY|OPTIONAL)\b")
_MUST = re.compile(r"\b(?:MUST|SHALL)\b")
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_NUMBERS = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
_NUMBER_WORDS = {word: n for n, word in enumerate(_NUMBERS, 1)} | {
    "eighteen": 18,
    "twenty-four": 24,
    "thirty": 30,
    "thirty-six": 36,
}
_WINDOW = re.compile(rf"\b([0-9]{{1,3}}|{'|'.join(_NUMBER_WORDS)})[ -](month|year)", re.IGNORECASE)
_QUOTED = re.compile(r"""`["']?([^`"']*)["']?`|"([^"]*)"|(?<!\w)'([^']*)'""")
_ADVISES = re.compile(r"\b(?:use|prefer|instead|replaced?|migrate|switch|favou?r)\b", re.IGNORECASE)


def _render(text: str, *, addresses: bool = True) -> str:
    """Turn links into words. An address is kept only if it works outside its site."""

    def link(target: str, label: str) -> str:
        if "://" not in target:
            return label or f"`{target}`"
        if not addresses:
            return label
        return f"{label} ({target})" if label else target

    text = _LINK.sub(lambda m: link(m[1], m[2].strip()), _INLINE_TAG.sub("", text))
    return _MARKDOWN_LINK.sub(lambda m: link(m[2], m[1]), text).strip()


def _sentences(text: str) -> list[str]:
    return [" ".join(sentence.split()) for sentence in _SENTENCE_END.split(text)]


def _requirements(text: str) -> tuple[str, ...]:
    """Return the normative sentences. One that ends in a colon takes in the list below it."""

    def joined(listed: re.Match[str]) -> str:
        lead = _sentences(text[max(0, listed.start() - 500) : listed.start()])[-1]
        flat = " ".join(word.rstrip(".!?") for word in listed[0].split())
        return f"{flat}\n\n" if _NORMATIVE.search(lead) else listed[0]

    return tuple(s for s in _sentences(_LIST.sub(joined, text)) if _NORMATIVE.search(s))


def _named_values(text: str) -> tuple[str, ...]:
    """Find what a tag quotes as deprecated, as against what it recommends."""
    named = []
    for sentence in _sentences(text):
        for clause in sentence.split(";"):
            advice = _ADVISES.search(_QUOTED.sub(lambda m: " " * len(m[0]), clause))
            subject = clause[: advice.start()] if advice else clause
            named += ["".join(groups) for groups in _QUOTED.findall(subject)]
    return tuple(named)


def _deprecation(text: str) -> DeprecatedTag:
    text = " ".join(text.split())
    since = until = None
    start = 0
    for date in _DATE.finditer(text):
        lead = re.split(r"[.;] ", text[start : date.start()].lower())[-1]
        start = date.end()
        if not is_date(date[0]):
            continue
        cues = re.findall(r"remov|until|through|deprecat|since", lead)
        if cues and cues[-1] in ("remov", "until", "through"):
            until = until or date[0]
        else:
            since = since or date[0]
    seps = list(re.finditer(r"\bSEP[- ]?([0-9]+)", text))
    tied = (
        s
        for s in seps[1:]
        if "remov" in text[max(0, s.start() - 200) : s.start()].rpartition(". ")[2]
    )
    removed_with = next((f"SEP-{s[1]}" for s in tied if s[1] != seps[0][1]), None)
    months = None
    if window := _WINDOW.search(text):
        count = int(window[1]) if window[1].isdigit() else _NUMBER_WORDS.get(window[1].lower(), 0)
        months = count * (12 if window[2].lower() == "year" else 1)
    sep = f"SEP-{seps[0][1]}" if seps else None
    return DeprecatedTag(since, sep, months, until, removed_with, _named_values(text))


def _default(text: str | None) -> str | None:
    try:
        value = json.loads((text or "").strip("`").replace("'", '"'))
        return json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return None


def document(comment: Comment, at: At, computed_from: tuple[str, ...]) -> Doc:
    """Extract a comment's facts. A deprecation's values are candidates until the type is known."""
    file, line = at.source.relative, at.line
    if comment == NO_COMMENT:
        return Doc(file, line, computed_from=computed_from)
    body = [tag.text for tag in comment.tags if tag.name in ("description", "remarks")]
    text = "\n\n".join(filter(None, [comment.text, *body]))
    requirements = _requirements(_render(text, addresses=False)) if _NORMATIVE.search(text) else ()
    deprecated = comment.tag("deprecated")
    default = comment.tag("default", "defaultValue")
    if default and _default(default) is None:
        text += f"\n\nDefault: {default}"
    return Doc(
        file,
        line,
        deprecated=None if deprecated is None else _deprecation(deprecated),
        experimental=comment.tag("experimental") is not None,
        published=comment.tag("category") is not None and comment.tag("internal") is None,
        default=_default(default),
        requirements=tuple(map(digest, requirements)),
        prose=Prose(_render(text), " ".join(_render(deprecated or "").split()), requirements),
        computed_from=computed_from,
        musts=tuple(digest(each) for each in requirements if _MUST.search(each)),
    )
