"""The whole wire scope: what the edits between two schemas mean for peers."""

from codegen.align.alignment import Alignment
from codegen.diff.compare import errors as error_codes
from codegen.diff.compare import methods as method_tables
from codegen.diff.compare import shapes
from codegen.diff.judge import errors, methods, moves, results
from codegen.diff.judge.findings import Finding
from codegen.diff.judge.wire import WireJudge
from codegen.diff.side import Side


def findings(old: Side, new: Side, alignment: Alignment, *, witnesses: bool) -> list[Finding]:
    """Find the edits on the wire and judge them. Those to whole methods come first."""
    of_methods = [
        methods.judge(old, new, edit, witnesses=witnesses)
        for edit in method_tables.compare(old, new)
    ]
    of_errors = [errors.judge(old, new, edit) for edit in error_codes.compare(old, new, alignment)]
    occurrences = shapes.compare(old, new, alignment)
    of_shapes = WireJudge(old, new, alignment, witnesses=witnesses).findings(occurrences)
    of_shapes = results.join(old, new, alignment, of_shapes, witnesses=witnesses)
    of_shapes = moves.join(old, new, alignment, of_shapes)
    return [*of_methods, *of_errors, *of_shapes]
