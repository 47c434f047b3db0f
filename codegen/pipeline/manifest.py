"""The record of what the tool wrote into a folder, and from what."""

import dataclasses
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from codegen import __version__, text
from codegen.errors import InputError, Problem, Span

FILE = "mcp-typegen.json"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class Part:
    """Files that are made together."""

    key: str
    """A hash of everything that they were made from, the tool included."""
    sources: Mapping[str, str]
    files: Mapping[str, str]
    """The hash of each file, by its path in the folder."""


@dataclass(frozen=True, slots=True)
class Manifest:
    """A folder's contents, as the tool last left them."""

    options: Mapping[str, object] = field(default_factory=dict)
    parts: Mapping[str, Part] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, str]:
        """The hash of every file."""
        return {path: digest for part in self.parts.values() for path, digest in part.files.items()}

    def dumps(self) -> str:
        """Return the manifest's text."""
        data = {"format": FORMAT, "tool": "mcp-typegen", "version": __version__}
        return json.dumps(data | dataclasses.asdict(self), indent=2, sort_keys=True) + "\n"


def read(folder: Path) -> Manifest:
    """Read a folder's manifest. A folder without one holds nothing of the tool's."""
    path = folder / FILE
    if not path.is_file():
        return Manifest()
    try:
        data = json.loads(text.read(path))
        if data["format"] > FORMAT:
            cause = f"this manifest has the newer format {data['format']}; upgrade mcp-typegen"
        else:
            manifest = Manifest(data["options"], {n: Part(**p) for n, p in data["parts"].items()})
            outside = [p for p in manifest.files if re.search(r"^/|[\\:]|(^|/)\.\.(/|$)", p)]
            if not outside:
                return manifest
            cause = f"this manifest lists {outside[0]!r}, which is outside its folder"
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"this manifest is damaged ({error}); restore it, or remove the folder"
    raise InputError(Problem(cause, Span(str(path))))
