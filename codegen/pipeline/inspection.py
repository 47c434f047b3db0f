"""Loads what the commands that only read need: two sides, or a history."""

import os
from pathlib import PurePath

from codegen import errors
from codegen.model.schema import Schema, is_date
from codegen.pipeline.loading import Loader
from codegen.sources import pins
from codegen.sources.locate import Located
from codegen.sources.trees import InGit, OnDisk


def core(loader: Loader, source: str | None) -> Schema:
    """Load an extension's core: the given one, or the newest configured or pinned release."""
    if source is not None:
        return loader.load(loader.one(source))
    known = loader.configured() or loader.find(pins.revision_names())
    return loader.load(known[max(known, key=lambda name: (is_date(name), name))])


def sides(
    loader: Loader, sources: tuple[str, str], base: Schema | None
) -> list[tuple[Located, Schema]]:
    """Load the two sides of a diff. With `base`, they are extensions of that revision."""
    found = errors.each(loader.one, sources)
    return list(zip(found, errors.each(lambda each: loader.load(each, base), found), strict=True))


def repository_path(located: Located) -> str | None:
    """Return the path that an annotation can point at, if the schema is a user's own file."""
    if located.is_snapshot or located.origin:
        return None
    if isinstance(located.file, OnDisk):
        return PurePath(os.path.relpath(located.file.path)).as_posix()
    return located.file.path if isinstance(located.file, InGit) else None


def history(loader: Loader, source: str | None) -> list[Schema]:
    """Load a SOURCE. A pinned revision's name brings the releases before it along."""
    if source is None:
        found = loader.configured() or loader.find(pins.revision_names())
    else:
        found = loader.find([source])
    schemas = errors.each(loader.load, found.values())
    if source in pins.revision_names() and found[source].origin:
        earlier = loader.find(name for name in pins.revision_names() if name < source)
        schemas += [loader.load(each, quiet=True) for each in earlier.values()]
    return schemas
