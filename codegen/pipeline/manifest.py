"""The record of what the tool wrote into a folder, and from what.

Users commit it, so it holds nothing that differs between machines or between commits of the tool.
"""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from codegen import __version__, text
from codegen.errors import InputError, Problem, Span

FILE = "mcp-typegen.json"
FORMAT = 1


@dataclass(frozen=True, slots=True)
class Part:
    """Files that are made together, such as those of one revision."""

    sources: Mapping[str, str]
    """The hash of each schema, by its name."""
    files: Mapping[str, str]
    """The hash of each file, by its path in the folder."""


@dataclass(frozen=True, slots=True)
class Manifest:
    """A folder's contents, as the tool last left them."""

    options: Mapping[str, object] = field(default_factory=dict)
    parts: Mapping[str, Part] = field(default_factory=dict)

    @property
    def files(self) -> dict[str, str]:
        """The hash of every file, by its path in the folder."""
        files: dict[str, str] = {}
        for part in self.parts.values():
            files.update(part.files)
        return files

    def dumps(self) -> str:
        """Return the manifest's text."""
        data = {
            "format": FORMAT,
            "tool": "mcp-typegen",
            "version": __version__,
            "options": self.options,
            "parts": {name: asdict(part) for name, part in self.parts.items()},
        }
        return json.dumps(data, indent=2, sort_keys=True) + "\n"


def read(folder: Path) -> Manifest:
    """Read a folder's manifest. A folder without one holds nothing of the tool's."""
    path = folder / FILE
    if not path.is_file():
        return Manifest()
    try:
        return _parse(json.loads(text.read(path)), path)
    except KeyError as error:
        cause = f"it lacks the key {error}"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    except (TypeError, AttributeError):
        cause = "a value has the wrong type"
    raise _refusal(path, f"this manifest is damaged ({cause}); restore it, or remove the folder")


def _parse(data: Any, path: Path) -> Manifest:
    if data["format"] > FORMAT:
        message = f"this manifest has the newer format {data['format']}; upgrade mcp-typegen"
        raise _refusal(path, message)
    parts = {}
    for name, part in data["parts"].items():
        parts[name] = Part(dict(part["sources"]), dict(part["files"]))
    manifest = Manifest(dict(data["options"]), parts)
    for name in manifest.files:
        if not is_inside_folder(name):
            raise _refusal(path, f"this manifest lists {name!r}, which is outside its folder")
    return manifest


def _refusal(path: Path, message: str) -> InputError:
    return InputError(Problem(message, Span(str(path))))


def is_inside_folder(name: str) -> bool:
    """Tell whether a recorded path stays inside its folder, on Windows too."""
    return not re.search(r"^/|[\\:\0]", name) and ".." not in name.split("/")


def read_output(path: Path) -> str | None:
    """Read an output file, whatever line ends a checkout gave it. None means that it is missing."""
    # Another run may move the file away between the two steps.
    with contextlib.suppress(FileNotFoundError):
        if path.is_file():
            return path.read_text(encoding="utf-8-sig", errors="replace")
    return None


def has_hash(path: Path, digest: str) -> bool:
    """Tell whether a file still holds what the tool wrote."""
    content = read_output(path)
    return content is not None and text.sha256(content) == digest
