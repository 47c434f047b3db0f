"""Takes the picture of the diff's HTML page that the README shows. It needs `chromium`.

The page is made from the built-in snapshots, so it holds none of upstream's prose.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from codegen.diff import run
from codegen.model import snapshot
from codegen.reports.diff import html
from codegen.sources import pins

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "diff.png"
_PAIR = ("2025-11-25", "2026-07-28")
_WINDOW = "1100,900"


def main() -> None:
    """Write the picture."""
    browser = shutil.which("chromium")
    if browser is None:
        sys.exit("error: the picture needs chromium on the PATH")
    old, new = (
        snapshot.loads(pins.pins()[name].snapshot.read_text("utf-8"), name) for name in _PAIR
    )
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "diff.html")
        page.write_text(html.render(run.diff(old, new)), "utf-8")
        command = [browser, "--headless", "--disable-gpu", "--hide-scrollbars", "--no-first-run"]
        command += ["--disable-background-networking", "--disable-component-update"]
        # Coloured edges on the letters would double the size of the file.
        command += ["--disable-lcd-text", f"--user-data-dir={folder}/profile"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        command += [f"--window-size={_WINDOW}", f"--screenshot={PICTURE}", page.as_uri()]
        subprocess.run(command, check=True, capture_output=True)


if __name__ == "__main__":
    main()
