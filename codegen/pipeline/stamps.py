"""Remembers what this copy of the tool has made, so that a rerun need not make it again.

A stamp is a hash of the tool's own files, of a job's inputs and of the files that came out. Stamps
are kept in the user's cache and not in the manifest, which would otherwise change with every commit
of the tool. A stamp that is missing or damaged only costs time.
"""

import contextlib
import hashlib
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from codegen import text
from codegen.sources import pins
from codegen.templating import PACKAGE, TEMPLATES


@cache
def tool_hash() -> str:
    """Hash the tool's code, data files and templates."""
    digest = hashlib.sha256()
    for top in (PACKAGE, TEMPLATES):
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(name for name in subfolders if name != "__pycache__")
            for name in sorted(names):
                # Hidden files belong to editors and file managers.
                if not name.startswith("."):
                    path = os.path.join(folder, name)
                    digest.update(os.fsencode(path))
                    with open(path, "rb") as file:
                        digest.update(file.read())
    return digest.hexdigest()


def _stamp(inputs_hash: str, files: Mapping[str, str]) -> bytes:
    return text.sha256(f"{tool_hash()} {inputs_hash} {sorted(files.items())}").encode()


def _path(folder: Path, part: str) -> Path:
    return pins.cache_folder() / "stamps" / text.sha256(f"{folder.resolve()}\0{part}")


def is_known(folder: Path, part: str, inputs_hash: str, files: Mapping[str, str]) -> bool:
    """Tell whether this tool has made files with these hashes from these inputs."""
    try:
        return _path(folder, part).read_bytes() == _stamp(inputs_hash, files)
    except OSError:
        return False


def remember(folder: Path, part: str, inputs_hash: str, files: Mapping[str, str]) -> None:
    """Save a part's stamp in place of its last one, if the cache can be written."""
    path = _path(folder, part)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_stamp(inputs_hash, files))
