"""The sentences that several formats share."""

from codegen.impact.findings import SEVERITIES, Impact, Unread
from codegen.reports.phrases import count


def totals(impact: Impact) -> str:
    """Say how much was read, and how much was found."""
    counts = [f"{impact.count(severity)} {severity}" for severity in SEVERITIES]
    found = ", ".join(counts) if impact.findings else "nothing found"
    sentence = f"{impact.old} to {impact.new}: {found} in {count(impact.files_read, 'file')}."
    if impact.unread:
        sentence += f" {count(len(impact.unread), 'file')} could not be read."
    return sentence


def not_read(unread: Unread) -> str:
    """Name a file that was left out, and say why."""
    return f"cannot read {unread.file.as_posix()}: {unread.reason}"
