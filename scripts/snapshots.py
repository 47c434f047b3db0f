"""Rewrites the built-in snapshots from the pinned files.

Those are looked for in MCP_SPEC, MCP_TASKS and node_modules, and then in the cache.
"""

import os
import sys
from pathlib import Path

from codegen.errors import InputError
from codegen.model import snapshot
from codegen.model.schema import Schema
from codegen.protocol import lifecycle
from codegen.sources import pins
from codegen.sources.load import load
from codegen.sources.locate import Located
from codegen.sources.trees import OnDisk
from codegen.typescript.resolve import Options


def upstream(pin: pins.Pin) -> Path:
    """Return where this machine has a pinned file."""
    if pin.is_package:
        installed = Path(__file__).parents[1] / "node_modules" / pin.repository / pin.path
        return installed if installed.is_file() else pins.cached(pin.name)
    checkout = os.environ.get("MCP_TASKS" if pin.entry else "MCP_SPEC")
    return Path(checkout, pin.path).absolute() if checkout else pins.cached(pin.name)


def fresh(pin: pins.Pin, revisions: list[Schema]) -> Schema:
    """Parse a pinned file. An extension is bound to the newest of the revisions."""
    core = lifecycle.newest(revisions) if pin.entry else None
    located = Located(pin.name.rpartition("/")[2], OnDisk(upstream(pin)))
    schema = load(located, Options(core)).schema
    if schema.sha256 != pin.sha256:
        raise InputError(
            f"{located.file} has SHA-256 {schema.sha256}, but pins.toml says {pin.sha256}"
        )
    return schema


def main() -> None:
    """Write every snapshot."""
    revisions: list[Schema] = []
    for pin in pins.pins().values():
        schema = fresh(pin, revisions)
        if pin.entry is None:
            revisions.append(schema)
        pin.snapshot.write_text(snapshot.dumps(schema), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
