"""What each pinned release brought, as the features that someone who upgrades has to work on.

The file `RELEASE.toml` beside this one describes the step from the release before. Its facts are
those of the schemas and of the specification's changelog. In its texts, a name stands in backticks.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from codegen.model.schema import Schema
from codegen.protocol import conventions

_FOLDER = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class Message:
    """A whole JSON-RPC message that shows a feature."""

    sender: str
    json: str
    answers: str | None = None
    """For a response, the method of its request."""


@dataclass(frozen=True, slots=True)
class Feature:
    """One piece of work, and the changes that it explains."""

    title: str
    sep: str | None = None
    servers: str = ""
    """What the author of a server does. It is empty if there is nothing to do."""
    clients: str = ""
    paths: tuple[str, ...] = ()
    """The paths of its changes. A deprecation under the feature's SEP needs no entry."""
    replacements: Mapping[str, str] = field(default_factory=dict)
    """For the path of something that went, what to use in its place."""
    before: tuple[Message, ...] = ()
    after: tuple[Message, ...] = ()

    @property
    def sides(self) -> tuple[str, ...]:
        """The sides that have something to do."""
        work = {"client": self.clients, "server": self.servers}
        return tuple(side for side, text in work.items() if text)


@dataclass(frozen=True, slots=True)
class OutsideChange:
    """A change that no message shows, such as one to a transport."""

    text: str
    sep: str | None = None
    sides: tuple[str, ...] = conventions.SENDERS


@dataclass(frozen=True, slots=True)
class Upgrade:
    """The step from one release to the next. The most pressing features come first."""

    previous: str
    features: tuple[Feature, ...]
    outside: tuple[OutsideChange, ...]


def _feature(table: dict[str, Any]) -> Feature:
    for key in ("before", "after"):
        table[key] = tuple(Message(**message) for message in table.get(key, ()))
    table["paths"] = (*table.get("paths", ()), *table.get("replacements", ()))
    return Feature(**table)


def _outside_change(table: dict[str, Any]) -> OutsideChange:
    table["sides"] = tuple(table.get("sides", conventions.SENDERS))
    return OutsideChange(**table)


@cache
def releases() -> list[str]:
    """Return the releases whose features are described, oldest first."""
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


@cache
def upgrade_to(release: str) -> Upgrade:
    """Read the step that leads to one of the `releases`."""
    data = tomllib.loads((_FOLDER / f"{release}.toml").read_text(encoding="utf-8"))
    return Upgrade(
        data["previous"],
        tuple(map(_feature, data["feature"])),
        tuple(map(_outside_change, data["outside"])),
    )


def upgrade(old: Schema, new: Schema) -> Upgrade | None:
    """Return the step between two schemas, if they are consecutive releases of MCP."""
    if not (conventions.is_mcp(old) and conventions.is_mcp(new) and new.name in releases()):
        return None
    step = upgrade_to(new.name)
    return step if step.previous == old.name else None
