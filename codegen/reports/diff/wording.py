"""The sentences that every format for people says about a report or a change."""

import itertools
import json
from collections import Counter
from typing import NamedTuple

from codegen.diff.changes import Acceptance, Change, Report, Scope, Severity
from codegen.diff.edits.methods import MethodAdded, MethodNowEmbedded, MethodRemoved
from codegen.diff.edits.python import BasesRemoved
from codegen.model.types import Json
from codegen.reports.diff import outline
from codegen.reports.diff.outline import FEW_METHODS, Item
from codegen.reports.phrases import Code, Phrase, count, listed, names

_SCOPES = {Scope.WIRE: "on the wire", Scope.POLICY: "against policy", Scope.PYTHON: "in Python"}
_ITEMS_SHOWN = 4
_LONGEST_STRING = 60
_LONGEST_WITNESS = 300


def title(report: Report) -> str:
    """Name the two sides."""
    old, new = report.labels or (report.old.name, report.new.name)
    return f"{old} to {new}"


def verdict(report: Report) -> str:
    """Sum a report up in one or two sentences."""
    if not report.changes:
        return f"Nothing to do for the author of a {report.role}." if report.role else "No changes."
    counted = outline.counted(report)
    breaking = [change for change in counted if change.is_breaking]
    scopes = Counter(change.scope for change in breaking if not change.excuses.accepted)
    breaks = [f"{scopes[scope]} {where}" for scope, where in _SCOPES.items() if scopes[scope]]
    severities = Counter(change.severity for change in counted)
    numbers = {
        "accepted": len(breaking) - scopes.total(),
        "to review": severities[Severity.REVIEW],
        "compatible": severities[Severity.COMPATIBLE],
    }
    others = ", ".join(f"{number} {what}" for what, number in numbers.items() if number)
    if not breaks:
        return f"Nothing breaks: {others}."
    return f"Breaking: {', '.join(breaks)}." + (f" Also {others}." if others else "")


def conditions(report: Report) -> list[Phrase]:
    """Say under which terms the verdict was reached."""
    said: list[Phrase] = []
    if report.extension and report.extension.has_new_identifier:
        old, new = Code(report.extension.old.identifier), Code(report.extension.new.identifier)
        said.append(("The extension ", new, " takes the place of ", old, ", and so may break it."))
    elif report.extension:
        said.append(("These are two versions of ", Code(report.extension.new.identifier), "."))
    if report.baseline:
        said.append(("Only what breaks the baseline, ", Code(report.baseline), ", is a break."))
    if report.role and report.changes:
        said.append((f"This is what the author of a {report.role} has to act on.",))
    return said


def unmatched(report: Report, entry: Acceptance) -> Phrase:
    """Say that an entry of the accept file is of no use."""
    lead = ("The accepted ", Code(entry.rule), " at ", Code(entry.path), " matches no change")
    if any((c.rule, c.path) == (entry.rule, entry.path) for c in report.changes):
        return (*lead, ": its fingerprint is that of another edit there.")
    return (*lead, ".")


def method_kind(change: Change) -> str:
    """Say what the method of a change to a whole method is: `client request`."""
    if not isinstance(change.edit, MethodAdded | MethodRemoved | MethodNowEmbedded):
        return ""
    return f"{' and '.join(change.edit.method.senders)} {change.edit.method.kind}"


def reach(change: Change) -> list[Phrase]:
    """Say where on the wire a change shows, unless its path says so already."""
    if not change.reach.methods:
        return [("in every message",)] if change.reach.width else []
    if change.reach.methods == (change.path.removesuffix(".result"),):
        return []
    if len(change.reach.methods) > FEW_METHODS:
        return [(f"in {count(len(change.reach.methods), 'method')}",)]
    return [("in ", *names(change.reach.methods))]


def remarks(item: Item) -> list[Phrase]:
    """Say what excuses a change, or softens it."""
    change = item.change
    said: list[Phrase] = [(note,) for note in change.excuses.notes]
    if item.provider:
        said.append(("now in the extension ", Code(item.provider)))
    if item.moved_from:
        said.append(("moved into the core from the extension ", Code(item.moved_from)))
    if item.replacement:
        said.append(("in its place: ", *item.replacement))
    if change.excuses.unreleased:
        said.append(("unreleased, so it spares the baseline",))
    if change.excuses.accepted:
        said.append((f"accepted: {change.excuses.accepted}",))
    return said


def _subject(change: Change) -> Phrase:
    """Name what a folded change is about. A class that only lost a base is still there."""
    if isinstance(change.edit, BasesRemoved):
        return ("the bases of ", Code(change.path))
    return (Code(change.path),)


def folded_on_wire(item: Item, most: int | None = None) -> Phrase:
    """Name the other places on the wire where a change shows."""
    on_wire = (each for each in item.folded if each.scope is not Scope.PYTHON)
    return listed((_subject(each) for each in on_wire if each.path != item.change.path), most)


def folded_in_python(item: Item, most: int | None = None) -> Phrase:
    """Name the classes and attributes that come, go or change because of a change."""
    return listed((_subject(each) for each in item.folded if each.scope is Scope.PYTHON), most)


def folded(item: Item, most: int) -> list[Phrase]:
    """Name a few of the things that merely follow from a change."""
    leads = {"with ": folded_on_wire(item, most), "in Python: ": folded_in_python(item, most)}
    return [(lead, *things) for lead, things in leads.items() if things]


def breaks(change: Change) -> list[Phrase]:
    """Say who breaks, if anybody does. A break that was lowered only concerns them."""
    if not change.harm.peers:
        return []
    verb = "breaks" if change.is_breaking else "concerns"
    return [(f"{verb} old {' and '.join(change.harm.peers)}",)]


def effects(change: Change, *, with_reach: bool = True, most: int | None = None) -> list[Phrase]:
    """Return whom a change breaks, and where it shows. `most` limits the heirs that it names."""
    said = breaks(change)
    if with_reach:
        said += reach(change)
    if change.place.heirs:
        said.append(("inherited by ", *names(change.place.heirs, most)))
    return said


class Proof(NamedTuple):
    """A witness in words: what it shows, and its abridged JSON."""

    claim: str
    value: str


def _abridged(value: Json) -> str:
    """Write JSON, but give a count in place of a long run of items or characters."""
    if isinstance(value, dict):
        members = (f"{_abridged(key)}: {_abridged(inner)}" for key, inner in value.items())
        return f"{{{', '.join(members)}}}"
    if isinstance(value, list):
        items = []
        for item, repeats in itertools.groupby(map(_abridged, value)):
            run = list(repeats)
            items += [f"{item} x {len(run)}"] if len(run) > _ITEMS_SHOWN else run
        return f"[{', '.join(items)}]"
    if isinstance(value, str) and len(value) > _LONGEST_STRING:
        return f"{json.dumps(value[:20], ensure_ascii=False)}... ({len(value)} characters)"
    return json.dumps(value, ensure_ascii=False)


def witness(change: Change) -> Proof | None:
    """Return what a change's witness shows. Only the JSON report has a long one in full."""
    if change.harm.witness is None:
        return None
    value = _abridged(change.harm.witness.value)
    if len(value) > _LONGEST_WITNESS:
        value = f"{value[:_LONGEST_WITNESS]} ..."
    return Proof(
        f"only the {change.harm.witness.valid_in} {change.harm.witness.type} accepts", value
    )
