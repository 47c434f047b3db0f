"""Makes one finding of several that describe the same edit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from codegen.diff.changes import Change
from codegen.diff.judge.findings import SEVERITIES, Finding
from codegen.model.types import union


def with_verdict_of(made: Change, parts: Sequence[Change]) -> Change:
    """Give a change the worst verdict among its parts, and everyone whom they reach or break."""
    breaking = [part for part in parts if part.breaks]
    methods = _merged(part.methods for part in breaking or parts)
    witnesses = [part.witness for part in parts if part.witness]
    return replace(
        made,
        severity=min((part.severity for part in parts), key=SEVERITIES.index),
        breaks=_merged(part.breaks for part in parts),
        peers=_merged(part.peers for part in parts),
        roles=_merged(part.roles for part in parts),
        methods=methods,
        types=_merged(part.types for part in parts),
        reach=max(len(methods), *(part.reach for part in parts)),
        witness=min(witnesses, key=lambda each: len(repr(each.value)), default=None),
    )


def combine(made: Change, findings: Sequence[Finding]) -> Finding:
    """Return a finding that stands for others, and so takes their place in the report."""
    parts = tuple(finding.change for finding in findings)
    made = replace(
        with_verdict_of(made, parts),
        parts=parts,
        holders=tuple(dict.fromkeys(holder for part in parts for holder in part.holders)),
        heirs=_merged(part.heirs for part in parts),
        details=tuple(line for part in parts for line in part.details),
    )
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
