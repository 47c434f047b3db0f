"""The upstream files that this release is pinned to, and where copies of them are kept."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from codegen.protocol.extensions import Entry

BASE_URL = "https://raw.githubusercontent.com"
_HERE = Path(__file__).parent


@dataclass(frozen=True, slots=True)
class Pin:
    """One upstream file. `entry` is set for an extension."""

    name: str
    repository: str
    commit: str
    path: str
    sha256: str | None
    entry: Entry | None = None

    @property
    def snapshot(self) -> Path:
        """The built-in snapshot."""
        return _HERE / "snapshots" / f"{self.name.replace('/', '.')}.json"


def is_extension(name: str) -> bool:
    """Tell an extension's identifier, which has a slash, from a revision's name."""
    return "/" in name


def revision_path(name: str) -> str:
    """Return where a checkout of the specification keeps a revision."""
    return f"schema/{name}/schema.ts"


@cache
def pins() -> dict[str, Pin]:
    """Return the pins: revisions by name, oldest first, then extensions by identifier."""
    data = tomllib.loads((_HERE / "pins.toml").read_text(encoding="utf-8"))
    core = data["specification"]
    found = {
        name: Pin(name, core["repository"], core["commit"], revision_path(name), digest)
        for name, digest in core["sha256"].items()
    }
    for name, item in data["extensions"].items():
        senders = {method: tuple(sides) for method, sides in item["senders"].items()}
        entry = Entry(name, None, (), item["settings"], senders, item["results"])
        found[name] = Pin(
            name, item["repository"], item["commit"], item["path"], item["sha256"], entry
        )
    return found


def revision_names() -> list[str]:
    """Return the names of the pinned revisions."""
    return [name for name, pin in pins().items() if pin.entry is None]


def cache_folder() -> Path:
    """Return the tool's folder in the user's cache."""
    # A diff of two paths does not use the cache, and is spared the import.
    import platformdirs

    return platformdirs.user_cache_path("mcp-typegen", appauthor=False)


def cached(name: str) -> Path:
    """Return where the cache keeps a revision or an extension."""
    if is_extension(name):
        return cache_folder() / "extensions" / name / "schema.ts"
    return cache_folder() / revision_path(name)


def receipt(name: str) -> Path:
    """Return the file that holds the hash and the commit of a cached one."""
    return cached(name).with_name("fetched.txt")
