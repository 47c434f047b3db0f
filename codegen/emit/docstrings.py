"""The text of docstrings: the schema's prose or a link to it, and what the tool knows."""

from codegen.config import Docs
from codegen.emit.paragraphs import wrapped
from codegen.errors import printable
from codegen.model.schema import Declaration, Doc, Schema
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Deprecation

_WIDTH = 84


def _wrapped(text: str) -> str:
    return wrapped("\n".join(map(printable, text.split("\n"))), _WIDTH)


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
        status = deprecation.status
        paragraphs.append(f"{status[0].upper()}{status[1:]}. {deprecation.what_to_do}".strip())
    if override is not None:
        paragraphs.append(f"Overridden in the configuration as: {override}")
    filled = [_wrapped(paragraph) for paragraph in paragraphs if paragraph]
    if url and docs != "none" and not doc.prose.text:
        filled.insert(0, f"See {url}")
    return "\n\n".join(filter(None, filled)) or None
