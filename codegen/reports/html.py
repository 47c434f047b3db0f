"""The diff as one self-contained page."""

from codegen import templating
from codegen.diff.changes import Change, Report
from codegen.model import spelling
from codegen.reports import outline

_LONGEST_SHAPE = 60


def render(report: Report) -> str:
    """Return the page."""

    def shapes(change: Change) -> list[list[tuple[str, bool]]]:
        """Return the lines of the old and the new shape, marking those that the other lacks."""
        old, new = (
            spelling.outline(schema, site.declaration) if site and site.declaration else []
            for schema, site in ((report.old, change.old), (report.new, change.new))
        )
        found = []
        for own, other in ((old, set(new)), (new, set(old))):
            lines = [(line, line not in other) for line in own]
            if len(lines) > _LONGEST_SHAPE:
                lines = [
                    lines[0],
                    *[each for each in lines[1:] if each[1]][:_LONGEST_SHAPE],
                    ("  ...", False),
                ]
            found.append(lines)
        return found

    return templating.render("reports/diff.html", report=report, outline=outline, shapes=shapes)
