"""Sets up the SDK from its sdist, swaps its types for ours, and runs it."""

import hashlib
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import venv
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

VERSION = "2.4.1"
_SHA256 = "9617ceb4193b1f6600c38749a71a5ec707fbc1201f8ae5bff2d951252eb5030d"
_TEST_TOOLS = [
    *("blockbuster", "coverage", "dirty-equals", "inline-snapshot", "logfire", "opentelemetry-sdk"),
    *("pillow", "pydantic-settings", "pytest", "pytest-examples", "ruff", "trio"),
]
GLUE = Path(__file__).parent / "glue"
_TYPES = Path("src/mcp-types/mcp_types")
_REPLACED = ("_types.py", "methods.py", "_v2025_11_25", "_v2026_07_28")
EDITS = [
    # This module imports a release's private package.
    ("src/mcp/server/elicitation.py", "._v2025_11_25 import", "._wire.unified import"),
    # A capability that has no keys is now a dict, and this module looks only for models.
    ("src/mcp/server/connection.py", "(sub, BaseModel)", "(sub, BaseModel) or sub == {}"),
]
"""The lines that change outside `mcp_types`."""
# A proxy on loopback would pass requests on to other hosts.
_NO_PROXY = {"no_proxy": "*", "NO_PROXY": "*"}
# One of the test tools is a plugin of Pydantic, and its long import would hide the difference.
_NO_PLUGINS = {"PYDANTIC_DISABLE_PLUGINS": "__all__"}
_PRINT_SITE = "import sysconfig; print(sysconfig.get_path('purelib'))"
_IMPORT_RUNS = 21
_TIME_IMPORT = "import time; t = time.process_time(); import mcp; print(time.process_time() - t)"


class Sdk:
    """The SDK in a folder of its own: a tree to test, an untouched copy, and their environment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.original = folder / f"mcp-{VERSION}"
        self.tree = folder / "tested"
        self._programs = folder / "venv" / "bin"

    def _python(
        self, *arguments: str | Path, check: bool = True, variables: Mapping[str, str] | None = None
    ) -> str:
        path = f"{self._programs}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(
            [self._programs / "python", *arguments],
            cwd=self.tree,
            env=os.environ | {"PATH": path, **(variables or {})},
            stdout=subprocess.PIPE,
            text=True,
            check=check,
        ).stdout

    def install(self) -> None:
        """Download the sdist and install it for editing, unless an earlier run has."""
        done = self.folder / "installed"
        if done.exists():
            return
        self.tree.mkdir(parents=True, exist_ok=True)
        venv.create(self._programs.parent, clear=True, with_pip=True)
        pip = ("-m", "pip", "--quiet")
        sdist_only = ("--no-deps", "--no-binary", "mcp", "--dest", str(self.folder))
        self._python(*pip, "download", *sdist_only, f"mcp=={VERSION}")
        sdist = self.folder / f"mcp-{VERSION}.tar.gz"
        if hashlib.sha256(sdist.read_bytes()).hexdigest() != _SHA256:
            sys.exit(f"error: {sdist} does not have the pinned hash")
        with tarfile.open(sdist) as archive:
            archive.extractall(self.folder, filter="data")
        self.restore()
        packages = ("-e", str(_TYPES.parent), "-e", ".[cli,skills]", "-e", "examples", *_TEST_TOOLS)
        # The SDK's build reads its version from git, which an sdist lacks.
        self._python(
            *pip, "install", *packages, variables={"UV_DYNAMIC_VERSIONING_BYPASS": VERSION}
        )
        done.touch()

    def restore(self) -> None:
        """Make the tree as the sdist has it."""
        shutil.rmtree(self.tree)
        shutil.copytree(self.original, self.tree, symlinks=True)

    def swap(self) -> int:
        """Put the glue and a generated package in. Returns how many lines that removes."""
        self.restore()
        types, removed = self.tree / _TYPES, 0
        for name in _REPLACED:
            file = types / name if name.endswith(".py") else types / name / "__init__.py"
            removed += len(file.read_text("utf-8").splitlines())
            file.unlink()
            if file.parent != types:
                shutil.rmtree(file.parent)
        shutil.copytree(GLUE, types, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__py*"))
        for path, old, new in EDITS:
            file = self.tree / path
            file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
        generate = ["-m", "codegen", "generate", "--config", str(types / "mcp-typegen.toml")]
        subprocess.run([sys.executable, *generate], check=True)
        return removed

    @contextmanager
    def _loopback_only(self) -> Iterator[None]:
        """Have every Python process of the environment refuse other hosts."""
        site = Path(self._python("-c", _PRINT_SITE).strip())
        shutil.copy(Path(__file__).parent / "plugins" / "loopback_only.py", site)
        start = site / "loopback_only.pth"
        start.write_text("import loopback_only; loopback_only.install()\n", "utf-8")
        try:
            yield
        finally:
            start.unlink()

    def test(self, report: Path, *selection: str) -> None:
        """Run the tests of the tree, and write their outcomes as JUnit XML."""
        # Pytest reports on an interrupted run too, and that must not count as a whole one.
        unfinished = report.with_suffix(".unfinished")
        unfinished.unlink(missing_ok=True)
        options = ("-q", "--color=no", "-o", "log_cli=false", "--continue-on-collection-errors")
        junit = f"--junitxml={unfinished}"
        with self._loopback_only():
            log = self._python(
                "-m", "pytest", *options, junit, *selection, check=False, variables=_NO_PROXY
            )
        report.with_suffix(".log").write_text(log, "utf-8")
        if not unfinished.exists():
            sys.exit(f"error: pytest did not run:\n{log}")
        unfinished.replace(report)

    def import_ratio(self) -> float:
        """Return the CPU time of `import mcp` in the tree over that in the original: a median."""

        def seconds(tree: Path) -> float:
            path = os.pathsep.join(map(str, [tree / "src", tree / _TYPES.parent]))
            return float(
                self._python("-c", _TIME_IMPORT, variables={"PYTHONPATH": path, **_NO_PLUGINS})
            )

        self._python("-m", "compileall", "-q", self.tree / "src", self.original / "src")
        pairs = [(seconds(self.tree), seconds(self.original)) for _ in range(_IMPORT_RUNS)]
        return statistics.median(after / before for after, before in pairs)
