"""What a report starts with: the features, and what each side does about them."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from codegen.diff import features as grouping
from codegen.diff.changes import Report
from codegen.protocol import conventions, features
from codegen.protocol.features import Message
from codegen.reports.diff import links, outline
from codegen.reports.diff.advice import Advisor
from codegen.reports.diff.outline import Item
from codegen.reports.phrases import Code, Phrase, from_backticks, joined

SIDES = ("server", "client")
OUTSIDE = "Outside the schema"


@dataclass(frozen=True, slots=True)
class Entry:
    """A feature, ready to be shown."""

    title: str
    sep: Code | None
    work: Mapping[str, Phrase]
    """What to do, for each side that has something to do and that the report is for."""
    examples: Mapping[str, Sequence[Message]]
    """The messages under the headings "Before" and "After", where there are any."""
    items: Sequence[Item]


def _sep(name: str) -> Code:
    return Code(name, conventions.sep_url(name))


def entries(report: Report) -> list[Entry]:
    """Return the features. A schema without methods has no sides, so its groups have no work."""
    has_methods = bool(report.old_methods or report.new_methods)
    sides = [side for side in SIDES if has_methods and report.role in (None, side)]
    advisor, addresses = Advisor(report), links.pages(report)
    found = []
    for group in grouping.groups(report):
        feature, items = group.feature, outline.items(report, group.changes)
        if group.is_described:
            texts = {"server": feature.servers, "client": feature.clients}
            work = {side: from_backticks(texts[side]) for side in sides}
        else:
            work = {side: advisor.for_side(items, side) for side in sides}
        examples = {"Before": feature.before, "After": feature.after}
        entry = Entry(
            feature.title,
            _sep(feature.sep) if feature.sep else None,
            {side: links.linked(text, addresses) for side, text in work.items() if text},
            {heading: messages for heading, messages in examples.items() if messages},
            items,
        )
        found.append(entry)
    return sorted(found, key=lambda entry: not entry.work)


@dataclass(frozen=True, slots=True)
class OutsideLine:
    """A change outside the schema, and the sides that it is for."""

    text: Phrase
    sides: Sequence[str]


def outside(report: Report) -> list[OutsideLine]:
    """Return the changes that no message shows. They are known only for the pinned releases."""
    upgrade = features.upgrade(report.old, report.new)
    found = []
    for change in upgrade.outside if upgrade else ():
        if report.role is None or report.role in change.sides:
            sep = (" (", _sep(change.sep), ")") if change.sep else ()
            found.append(OutsideLine((*from_backticks(change.text), *sep), change.sides))
    return found


def _steps_between(report: Report) -> list[tuple[str, str]]:
    """Return the pairs of pinned releases that a report skips over."""
    old, new = report.old.date, report.new.date
    if not (old and new and conventions.is_mcp(report.old) and conventions.is_mcp(report.new)):
        return []
    described = features.releases()
    pinned = [features.upgrade_to(described[0]).previous, *described]
    steps = list(itertools.pairwise(name for name in pinned if old <= name <= new))
    return [] if steps == [(old, new)] else steps


def further_reading(report: Report) -> Phrase:
    """Say what the report cannot show, and where to read about that."""
    url = conventions.specification_url(report.new, "changelog")
    changelog: Phrase = ("Read its changelog too", *((": ", Code(url, url)) if url else (".",)))
    if features.upgrade(report.old, report.new):
        return ("This plan is a summary of the specification. ", *changelog)
    limits = "A schema diff cannot see transports, authorization, or most rules of the prose. "
    commands = [(Code(f"mcp-typegen diff {old} {new}"),) for old, new in _steps_between(report)]
    steps = ("For a plan of each step, run ", *joined(commands, ", "), ". ") if commands else ()
    return (*steps, limits, *changelog)
