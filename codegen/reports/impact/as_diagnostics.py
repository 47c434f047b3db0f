"""The findings as diagnostics, for GitHub's annotations and for SARIF."""

from codegen.diff.judge.rules import rules
from codegen.impact.findings import SEVERITIES, Finding, Impact
from codegen.reports.diagnostics import Diagnostic, Gap, Level, Place, Rule, Run
from codegen.reports.impact import summary

_LEVELS = {"breaking": Level.ERROR, "deprecated": Level.WARNING, "review": Level.NOTE}
_OLD_SDK = Rule("old-sdk", "The project's SDK cannot speak the new revision.", "Upgrade the SDK.")
_HELP = (
    "Change the line as the message says. "
    "If it serves older peers on purpose, add the comment `# mcp-typegen: ignore`."
)


def _diagnostic(finding: Finding) -> Diagnostic:
    cause = finding.cause
    return Diagnostic(
        Rule(cause.rule, rules()[cause.rule].summary, _HELP),
        _LEVELS[cause.severity],
        Place(finding.file, finding.line, finding.column, len(finding.source) + 1),
        cause.message,
        title=f"{cause.path} ({cause.rule})",
        identity=f"{cause.path} {finding.source.strip()}",
    )


def as_run(impact: Impact) -> Run:
    """Return the findings, the gravest first, and the files that were not read."""
    findings = sorted(impact.findings, key=lambda each: SEVERITIES.index(each.cause.severity))
    gaps = [Gap(summary.not_read(each), Place(each.file)) for each in impact.unread]
    notes = [
        Diagnostic(_OLD_SDK, Level.NOTE, Place(each.file, each.line), each.message)
        for each in impact.notes
    ]
    return Run(summary.totals(impact), [*notes, *map(_diagnostic, findings)], gaps)
