"""What must hold for any pair, tried on all the labelled ones."""

import pytest

from codegen.diff.judge import accept, baseline
from codegen.diff.run import diff
from codegen.reports.diff import as_diagnostics, html, markdown, text
from tests import support

SCOPES = ("wire", "python", "policy")
PAIRS = [
    case
    for name in ("diffs.toml", "more_diffs.toml", "findings.toml")
    for case in support.cases(name)
    if "import " not in case.values[0]["old"]
]


def breaks(report):
    return sorted((change.rule, change.path) for change in report.failures(SCOPES))


@pytest.mark.parametrize("case", PAIRS)
def test_the_gate_and_the_reports(case):
    old, new = support.schema(case["old"], "old"), support.schema(case["new"], "new")
    report, unchanged = diff(old, new), diff(old, old)

    accepted = accept.apply(report, accept.entries_for(report, "Agreed."))
    assert (breaks(accepted), accepted.unmatched) == ([], ())
    assert breaks(baseline.apply(report, unchanged, report)) == breaks(report)
    assert breaks(baseline.apply(report, diff(new, old), diff(new, new))) == []
    assert all(change.roles for change in report.failures(SCOPES))

    plain = "".join(piece for line in text.render(report) for piece, _ in line)
    pages = [
        plain,
        markdown.render(report),
        html.render(report),
        as_diagnostics.as_github(report, None),
    ]
    for change in report.failures(SCOPES):
        assert all((change.cause or change).rule in page for page in pages)
