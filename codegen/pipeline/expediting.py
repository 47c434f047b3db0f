"""Applies the early removals that the accept file approves, for every command alike."""

from pathlib import Path

from codegen.model.schema import Schema
from codegen.protocol import conventions, lifecycle


def applied(schema: Schema, accept_file: Path | None) -> Schema:
    """Mark the tags whose date is approved. The file is read only if a tag may give an early one."""
    if accept_file is None or not accept_file.exists():
        return schema
    tags = (doc.deprecated for _, _, doc in lifecycle.tagged(schema) if doc.deprecated)
    if not any(tag.until or tag.months in range(conventions.DEPRECATION_MONTHS) for tag in tags):
        return schema
    from codegen.diff.judge import accept, expedited

    return expedited.marked(schema, accept.read(accept_file))
