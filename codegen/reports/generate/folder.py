"""The folder of reports that `generate` writes."""

import itertools
from collections.abc import Callable, Mapping, Sequence

from codegen.align.subjects import Follower
from codegen.diff import run
from codegen.model.schema import Schema
from codegen.protocol import lifecycle
from codegen.reports import registry
from codegen.reports.diff import as_json, html, markdown
from codegen.reports.generate import grid, registry_page

_INDEX = "index.html"


def _loaded(schema: Schema) -> Callable[[], Schema]:
    return lambda: schema


def files(schemas: Sequence[Schema], extensions: Mapping[str, Schema]) -> dict[str, str]:
    """Return a diff of each consecutive pair, the deprecation registry and the index."""
    releases = {schema.name: _loaded(schema) for schema in schemas if schema.date}
    reports = {
        f"{old.name}_to_{new.name}": run.diff(old, new, releases=releases)
        for old, new in itertools.pairwise(schemas)
    }
    found = {}
    for stem, report in reports.items():
        found[f"{stem}.md"] = markdown.render(report)
        found[f"{stem}.json"] = as_json.render(report)
        found[f"{stem}.html"] = html.render(report, _INDEX)
    found["deprecations.md"] = registry.as_markdown(registry.collect(schemas, extensions))
    found["deprecations.html"] = registry_page.render(found["deprecations.md"], _INDEX)
    found[_INDEX] = grid.render(schemas, lifecycle.history(schemas, Follower(schemas)), reports)
    return found
