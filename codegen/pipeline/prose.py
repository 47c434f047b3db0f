"""Stops a run that would write links for docstrings where the user counts on the schema's prose."""

from collections.abc import Collection, Iterator
from pathlib import Path

from codegen.api.names import module_name
from codegen.errors import InputError
from codegen.pipeline import manifest
from codegen.pipeline.loading import Loader
from codegen.pipeline.selection import Extensions, Run
from codegen.sources.locate import Located

_GET_PINNED = "run 'mcp-typegen fetch'"


def _sub_packages(run: Run, extensions: Extensions, *, unified: bool) -> Iterator[tuple[str, Path]]:
    """Yield the name of each schema whose docstrings a run writes, with its sub-package."""
    for schema in run.members if unified else run.built:
        folder = Path(module_name(schema.name))
        yield schema.name, folder
        for _, module in extensions.get(schema.name, ()):
            yield module.schema.name, folder / "extensions" / module_name(module.schema.name)


def _holds_prose(sub_package: Path) -> bool:
    """Its `schema.json` has a description for each doc comment, and for nothing else."""
    return '"description": "' in (manifest.read_output(sub_package / "schema.json") or "")


def _remedy(snapshots: Collection[Located]) -> str:
    are_built_in = all(each.origin for each in snapshots)
    way = _GET_PINNED if are_built_in else "give the schema.ts itself as the source"
    return f"{way}, or give --docs links to do without"


def check(loader: Loader, run: Run, extensions: Extensions, out: Path) -> None:
    """Refuse a snapshot if prose was asked for, or if the package has prose that it would lose."""
    settings = loader.settings
    if settings.docs != "full":
        return
    lacking = {
        name: loader.snapshots[name]
        for name, folder in _sub_packages(run, extensions, unified=settings.unified)
        if name in loader.snapshots and (settings.is_docs_given or _holds_prose(out / folder))
    }
    if lacking:
        wish = "docs is 'full'" if settings.is_docs_given else f"the docstrings in {out} hold prose"
        raise InputError(
            f"{wish}, but there is only a snapshot of {', '.join(lacking)}, and a snapshot has no "
            f"prose; {_remedy(lacking.values())}"
        )


def notes(loader: Loader) -> Iterator[str]:
    """Say where the schemas of a run were found, with one line for each place."""
    for origin, names in loader.origins.items():
        note = f"{', '.join(names)}: using {origin}"
        if loader.settings.docs != "none" and names[0] in loader.snapshots:
            flag = "" if loader.settings.docs == "full" else " and generate with --docs full"
            note += f", so docstrings are links; for the schema's prose, {_GET_PINNED}{flag}"
        yield note
