"""The index page: what became of each method in each revision."""

from collections.abc import Mapping, Sequence

from codegen import templating
from codegen.diff.changes import Report
from codegen.model.schema import Schema
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import methods
from codegen.reports import outline


def render(
    schemas: Sequence[Schema], history: Mapping[str, Records], reports: Mapping[str, Report]
) -> str:
    """Return the page. `reports` holds each consecutive pair's, by the stem of its files."""
    tables = [methods(schema) for schema in schemas]
    leading = {report.new.name: report for report in reports.values()}

    def cell(name: str, at: int) -> dict[str, str]:
        """Return each thing that happened to a method, with what to say about it."""
        schema, method, was = schemas[at], tables[at].get(name), at > 0 and name in tables[at - 1]
        if method is None:
            return {"removed": ""} if was else {}
        found = {"added": ""} if at and not was else {}
        changes = leading[schema.name].changes if was else ()
        breaks = [
            c
            for c in changes
            if c.scope == "wire" and c.severity == "breaking" and name in c.methods
        ]
        if breaks:
            found["broken"] = "\n".join(f"{c.path}: {c.message}" for c in breaks)
        if record := history[schema.name].get(schema.declarations[method.messages[0]].path):
            found["deprecated"] = record.message
        return found or {"present": ""}

    names = sorted({name for table in tables for name in table})
    rows = {name: [cell(name, at) for at in range(len(schemas))] for name in names}
    return templating.render(
        "reports/index.html", schemas=schemas, rows=rows, reports=reports, outline=outline
    )
