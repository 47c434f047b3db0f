"""The files of the released commit, for the rows that are measured against it."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

COMMIT = "6fe4378"
ROOT = Path(__file__).resolve().parent.parent
_MAIN_OF_TREE = "import sys; sys.path.insert(0, sys.argv.pop(1)); import codegen.__main__"


def tool_of(tree: Path) -> list[object]:
    """Return the command that starts the tool from a tree: this one, or the released one."""
    return [sys.executable, "-c", _MAIN_OF_TREE, tree]


def checkout(folder: Path) -> Path:
    """Write the released commit into `folder/released`, unless it is there, and return that."""
    tree = folder / "released"
    if not tree.exists():
        command = ["git", "-C", str(ROOT), "archive", "--format=zip", COMMIT]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode != 0:
            cause = done.stderr.decode(errors="replace").strip()
            raise SystemExit(f"this row needs commit {COMMIT} in the clone's history: {cause}")
        zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(tree)
    return tree
