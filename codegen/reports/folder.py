"""The folder of reports that `generate` writes."""

import itertools
from collections.abc import Mapping, Sequence

from codegen.align.subjects import Follower
from codegen.diff import run
from codegen.model.schema import Schema
from codegen.protocol import lifecycle
from codegen.reports import as_json, grid, markdown, registry


def files(schemas: Sequence[Schema], extensions: Mapping[str, Schema]) -> dict[str, str]:
    """Return a diff of each consecutive pair, the deprecation registry and the index."""
    history = lifecycle.history(schemas, Follower(schemas))
    reports = {
        f"{old.name}_to_{new.name}": run.diff(old, new, history=history)
        for old, new in itertools.pairwise(schemas)
    }
    return {
        **{f"{stem}.md": markdown.render(report) for stem, report in reports.items()},
        **{f"{stem}.json": as_json.render(report) for stem, report in reports.items()},
        "deprecations.md": registry.as_markdown(registry.collect(schemas, extensions)),
        "index.html": grid.render(schemas, history, reports),
    }
