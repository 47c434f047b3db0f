"""Reads what a comment says: its prose, its requirement sentences and its deprecation."""

import json
import re
from dataclasses import replace
from functools import lru_cache

from codegen.model.requirements import digest
from codegen.model.schema import DeprecatedTag, Doc, Prose
from codegen.typescript.source import At
from codegen.typescript.syntax.jsdoc import NO_COMMENT, Comment

_LINK = re.compile(r"\{@link(?:code|plain)?\s+([^\s|{}]+)[\s|]*([^{}]*)\}")
_INLINE_TAG = re.compile(r"\{@(?:includeCode|include|inheritDoc|label)\b[^{}]*\}")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()\s]*)\)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n *\n|\n *(?:[-*]|\d+\.) ")
_LIST = re.compile(r":\n+(?: *+(?:[-*]|\d+\.) .*\n?(?>(?: ++[^\s*-].*\n?)*))+")
_NORMATIVE = re.compile(r"\b(?:MUST|SHALL|REQUIRED|SHOULD|RECOMMENDED|MAY|OPTIONAL)\b")
_MUST = re.compile(r"\b(?:MUST|SHALL)\b")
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


def _as_json(text: str) -> str | None:
    try:
        value = json.loads(text.strip("`").replace("'", '"'))
        return json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return None


def document(comment: Comment, at: At, computed_from: tuple[str, ...]) -> Doc:
    """Extract a comment's facts. A deprecation's values are candidates until the type is known."""
    file, line = at.source.relative, at.line
    if comment == NO_COMMENT:
        return Doc(file, line, computed_from=computed_from)
    return replace(_read(comment), file=file, line=line, computed_from=computed_from)


# Most comments are the same in every revision of a run.
@lru_cache(maxsize=2048)
def _read(comment: Comment) -> Doc:
    body = [tag.text for tag in comment.tags if tag.name in ("description", "remarks")]
    text = "\n\n".join(filter(None, [comment.text, *body]))
    requirements = _requirements(_render(text, addresses=False)) if _NORMATIVE.search(text) else ()
    digests = {sentence: digest(sentence) for sentence in requirements}

    deprecated, words, advice = None, "", ""
    if (written := comment.tag("deprecated")) is not None:
        words = " ".join(written.split())
        advice = " ".join(_render(words).split())
        deprecated = DeprecatedTag(values=_named_values(words))

    default = comment.tag("default", "defaultValue")
    default_json = _as_json(default) if default else None
    if default and default_json is None:
        text += f"\n\nDefault: {default}"

    category = " ".join((comment.tag("category") or "").split()).strip("`")
    return Doc(
        deprecated=deprecated,
        experimental=comment.tag("experimental") is not None,
        published=comment.tag("category") is not None and comment.tag("internal") is None,
        default=default_json,
        requirements=tuple(digests[sentence] for sentence in requirements),
        prose=Prose(_render(text), advice, requirements, words),
        musts=tuple(digests[sentence] for sentence in requirements if _MUST.search(sentence)),
        category=category or None,
    )
