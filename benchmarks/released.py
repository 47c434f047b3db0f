"""The files of the released commit, for the rows that are measured against it."""

import io
import subprocess
import zipfile
from pathlib import Path

COMMIT = "6fe4378"
_ROOT = Path(__file__).resolve().parent.parent


def checkout(folder: Path) -> Path:
    """Write the released commit into `folder/released`, unless it is there, and return that."""
    tree = folder / "released"
    if not tree.exists():
        command = ["git", "-C", str(_ROOT), "archive", "--format=zip", COMMIT]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode != 0:
            cause = done.stderr.decode(errors="replace").strip()
            raise SystemExit(f"this row needs commit {COMMIT} in the clone's history: {cause}")
        zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(tree)
    return tree
