"""Makes one finding of several that describe the same edit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from codegen.diff.changes import Change, Harm, Reach
from codegen.diff.judge.findings import Finding
from codegen.model.types import union


def with_verdict_of(made: Change, parts: Sequence[Change]) -> Change:
    """Give a change the worst verdict among its parts, and everyone whom they reach or break."""
    harms = [part.harm for part in parts]
    breaking = [part for part in parts if part.harm.breaks]
    methods = _merged(part.reach.methods for part in breaking or parts)
    width = max(len(methods), *(part.reach.width for part in parts))
    witnesses = [harm.witness for harm in harms if harm.witness]
    shortest = min(witnesses, key=lambda each: len(repr(each.value)), default=None)
    return replace(
        made,
        severity=min((part.severity for part in parts), key=lambda each: each.rank),
        harm=Harm(_merged(h.breaks for h in harms), _merged(h.peers for h in harms), shortest),
        reach=Reach(methods, _merged(part.reach.types for part in parts), width),
        roles=_merged(part.roles for part in parts),
    )


def combine(made: Change, findings: Sequence[Finding]) -> Finding:
    """Return a finding that stands for others, and so takes their place in the report."""
    parts = tuple(finding.change for finding in findings)
    holders = dict.fromkeys(holder for part in parts for holder in part.place.holders)
    heirs = _merged(part.place.heirs for part in parts)
    place = replace(made.place, holders=tuple(holders), heirs=heirs)
    made = replace(with_verdict_of(made, parts), parts=parts, place=place)
    return Finding(
        made,
        removals=tuple(removal for finding in findings for removal in finding.removals),
        took=union(finding.took for finding in findings),
        brought=union(finding.brought for finding in findings),
    )


def replacing_parts(findings: Sequence[Finding], combined: Sequence[Finding]) -> list[Finding]:
    """Put combined findings in the place of those that they stand for."""
    replaced = {(p.rule, p.path, p.message) for each in combined for p in each.change.parts}
    kept = (f for f in findings if (f.change.rule, f.change.path, f.change.message) not in replaced)
    return [*combined, *kept]


def _merged(groups: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({item for group in groups for item in group}))
