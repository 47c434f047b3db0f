"""The upstream files that this release is pinned to, and where copies of them are kept."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from codegen.config.extensions import entry
from codegen.protocol.extensions import Entry
from codegen.toml_reader import Table

BASE_URL = "https://raw.githubusercontent.com"
_PACKAGE_FILES_URL = "https://cdn.jsdelivr.net/npm"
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
    is_package: bool = False
    """Whether `repository` and `commit` are the name and the version of an npm package."""

    def url(self, base_url: str) -> str:
        """Return the file's address. A mirror keeps a package's files as it does a commit's."""
        if self.is_package and base_url == BASE_URL:
            return f"{_PACKAGE_FILES_URL}/{self.repository}@{self.commit}/{self.path}"
        return f"{base_url.rstrip('/')}/{self.repository}/{self.commit}/{self.path}"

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
    file = Table.read(_HERE / "pins.toml")
    core, extensions = file.data["specification"], file.table("extensions")
    found = {
        name: Pin(name, core["repository"], core["commit"], revision_path(name), digest)
        for name, digest in core["sha256"].items()
    }
    for name, item in extensions.data.items():
        is_package = "package" in item
        found[name] = Pin(
            name,
            item["package" if is_package else "repository"],
            item["version" if is_package else "commit"],
            item["path"],
            item["sha256"],
            entry(name, extensions.table(name).table("entry")),
            is_package,
        )
    file.finish()
    return found


def entry_of(identifier: str) -> Entry | None:
    """Return the entry of a pinned extension."""
    return pins()[identifier].entry if identifier in pins() else None


def with_defaults(entry: Entry) -> Entry:
    """Complete an entry from its pin, if it has one."""
    pinned = entry_of(entry.identifier)
    return entry.with_defaults(pinned) if pinned else entry


def entries() -> list[Entry]:
    """Return the entries of the pinned extensions."""
    return [pin.entry for pin in pins().values() if pin.entry]


def providers() -> dict[str, str]:
    """Return the identifier of the pinned extension that provides each method."""
    return {method: each.identifier for each in entries() for method in each.senders}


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
