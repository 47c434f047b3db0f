"""Expedited removals (SEP-2596): for a security risk, a window may be cut to ninety days.

The diff finds fault with a tag that gives such a date. The accept file records the approval, and
from then on the tag's date is the feature's earliest removal.
"""

from collections.abc import Iterable
from dataclasses import replace

from codegen.diff.changes import Acceptance
from codegen.diff.judge import fingerprints, older_entries
from codegen.model.schema import DeprecatedTag, Doc, Schema, map_docs
from codegen.protocol import lifecycle

RULE = "deprecation-backdated"


def _approves(entry: Acceptance, feature: str, tag: DeprecatedTag | None) -> bool:
    if (entry.rule, entry.path) != (RULE, feature) or not (tag and (tag.until or tag.months)):
        return False
    own = fingerprints.digest(RULE, feature, fingerprints.facts_of_early_removal(tag))
    older = older_entries.tag_fingerprint(RULE, feature, tag.since, tag.values)
    return entry.fingerprint in (None, own, older)


def is_approval(entry: Acceptance, schema: Schema) -> bool:
    """Tell whether an entry is what shortens a window of a schema, so that it has to stay."""
    tags = ((feature, doc.deprecated) for feature, _, doc in lifecycle.tagged(schema))
    return entry.rule == RULE and any(_approves(entry, *each) for each in tags)


def marked(schema: Schema, entries: Iterable[Acceptance]) -> Schema:
    """Mark the tags whose early removal the entries approve."""
    approved = {
        id(doc)
        for entry in entries
        for feature, _, doc in lifecycle.tagged(schema)
        if _approves(entry, feature, doc.deprecated)
    }

    def mark(doc: Doc) -> Doc:
        # Two tags on one line may be equal, so only its identity tells a doc from the others.
        if doc.deprecated and id(doc) in approved:
            return replace(doc, deprecated=replace(doc.deprecated, expedited=True))
        return doc

    return map_docs(schema, mark)
