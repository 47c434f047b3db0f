"""The text of docstrings: the schema's prose or a link to it, and what the tool knows."""

import textwrap

from codegen.config import Docs
from codegen.errors import printable
from codegen.model.schema import Declaration, Doc, Schema
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Deprecation

_WIDTH = 84


def _wrapped(text: str) -> str:
    lines = []
    for line in map(printable, text.split("\n")):
        indent = " " * (len(line) - len(line.lstrip(" -*")))
        fits = len(line) <= _WIDTH or len(indent) > _WIDTH // 2
        options = textwrap.TextWrapper(
            _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
        lines += [line] if fits else options.wrap(line)
    return "\n".join(lines)


def link(schema: Schema, declaration: Declaration) -> str | None:
    """Return where the specification describes a declaration."""
    root = schema.declarations.get(declaration.path.partition(".")[0], declaration)
    page = f"schema#{root.name.lower()}" if root.doc.published else ""
    return conventions.specification_url(schema, page)


def docstring(
    docs: Docs,
    doc: Doc,
    deprecation: Deprecation | None = None,
    *,
    override: str | None = None,
    url: str | None = None,
    note: str | None = None,
) -> str | None:
    """Compose a docstring. The note, deprecations and overrides show at every level of `docs`."""
    paragraphs: list[str | None] = []
    if docs != "none":
        paragraphs.append(doc.prose.text)
        paragraphs.append(doc.default and f"Default: {doc.default}")
    paragraphs.append(note)
    if deprecation is not None:
        # Without a migration path, the message has the tag's words already.
        advice = deprecation.advice if deprecation.migration else None
        paragraphs += [f"Deprecated: {deprecation.message}", advice]
    if override is not None:
        paragraphs.append(f"Overridden in the configuration as: {override}")
    wrapped = [_wrapped(paragraph) for paragraph in paragraphs if paragraph]
    if url and docs != "none" and not doc.prose.text:
        wrapped.insert(0, f"See {url}")
    return "\n\n".join(filter(None, wrapped)) or None
