"""The index page: each pair's reports, and what became of each method in each revision."""

from collections.abc import Mapping, Sequence

from codegen import templating
from codegen.diff.changes import Report, Scope
from codegen.model.schema import Schema
from codegen.protocol.lifecycle import Records
from codegen.protocol.methods import Method, methods
from codegen.reports.diff import wording


def _cell(
    name: str, method: Method | None, schema: Schema, records: Records, report: Report | None
) -> dict[str, str]:
    """Return each thing that happened to a method, with what to say about it.

    `report` leads to this revision from the one before it.
    """
    was_there = report is not None and name in report.old_methods
    if method is None:
        return {"removed": ""} if was_there else {}
    found = {}
    if report and not was_there:
        found["added"] = ""
    elif report and (
        breaks := [c for c in report.failures([Scope.WIRE]) if name in c.reach.methods]
    ):
        found["broken"] = "\n".join(f"{change.path}: {change.message}" for change in breaks)
    if record := records.get(schema.declarations[method.messages[0]].path):
        found["deprecated"] = record.message
    return found or {"present": ""}


def render(
    schemas: Sequence[Schema], history: Mapping[str, Records], reports: Mapping[str, Report]
) -> str:
    """Return the page. `reports` holds each consecutive pair's, by the stem of its files."""
    tables = [methods(schema) for schema in schemas]
    leading_to = {report.new.name: report for report in reports.values()}
    rows = {}
    for name in sorted({name for table in tables for name in table}):
        rows[name] = [
            _cell(name, table.get(name), schema, history[schema.name], leading_to.get(schema.name))
            for schema, table in zip(schemas, tables, strict=True)
        ]
    return templating.render(
        "reports/index.html",
        schemas=schemas,
        rows=rows,
        reports=reports,
        stems={report.new.name: stem for stem, report in reports.items()},
        wording=wording,
    )
