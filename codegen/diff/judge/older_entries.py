"""Translates the entries of older accept files.

Release 0.1.0 reported some changes under another rule, and others in pieces. Its entries have no
fingerprint, and they still accept those changes. Release 0.2.0 gave a tag with an early removal a
fingerprint that left the day of removal out.
"""

from collections.abc import Iterator

from codegen.diff.changes import Cause, Change, Scope
from codegen.diff.edits.fields import FieldRemoved, FieldRenamed
from codegen.diff.edits.lifecycle import Deprecated
from codegen.diff.edits.methods import ErrorRemoved
from codegen.diff.edits.python import TypeRenamed
from codegen.diff.edits.types import TypeEdit
from codegen.diff.judge import fingerprints
from codegen.model.types import Scalar

_REMOVING = FieldRemoved | FieldRenamed | TypeEdit


def tag_fingerprint(rule: str, path: str, since: str | None, values: tuple[Scalar, ...]) -> str:
    """Return the fingerprint that a tag with an early removal had."""
    return fingerprints.digest(rule, path, (since, values))


def fingerprint(change: Change) -> str:
    """Return the fingerprint that a change had. For most, it is the one that they have."""
    if isinstance(change.edit, Deprecated) and change.edit.early:
        record = change.edit.record
        return tag_fingerprint(change.rule, change.path, record.since, record.values)
    return change.fingerprint


def pieces(change: Change) -> Iterator[tuple[Cause, bool]]:
    """Yield the rule and path of each entry that stood for a piece of a change.

    With each comes whether it was a break. Entries for all the breaks accept the change.
    """
    if change.scope is Scope.POLICY:
        removing = (part for part in change.parts if isinstance(part.edit, _REMOVING))
        yield from ((Cause(change.rule, part.path), True) for part in removing)
    elif isinstance(change.edit, TypeRenamed) and change.edit.is_taken:
        yield Cause("type-kind-changed", change.path), True
    elif isinstance(change.edit, TypeRenamed | ErrorRemoved):
        yield Cause("type-removed", change.path), True
    else:
        yield from ((part.as_cause, part.is_breaking) for part in change.parts)
