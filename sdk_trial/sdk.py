"""Swaps the SDK's types for ours, and measures what its tests do not show."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from .environment import Environment

GLUE = Path(__file__).parent / "glue"
_TYPES = Path("src/mcp-types/mcp_types")
_REPLACED = ("_types.py", "methods.py", "_v2025_11_25", "_v2026_07_28")
EDITS = [
    # This module imports a release's private package.
    ("src/mcp/server/elicitation.py", "._v2025_11_25 import", "._wire.unified import"),
]
"""The lines that change outside `mcp_types`."""
# One of the test tools is a plugin of Pydantic, and its long import would hide the difference.
_NO_PLUGINS = {"PYDANTIC_DISABLE_PLUGINS": "__all__"}
_IMPORT_RUNS = 21
_TIME_IMPORT = "import time; t = time.process_time(); import mcp; print(time.process_time() - t)"
_PRINT_NAMES = """
import mcp_types, mcp_types.methods
for module in (mcp_types, mcp_types.methods):
    print(*(f"{module.__name__}.{name}" for name in module.__all__ if hasattr(module, name)))
"""


class Sdk:
    """The SDK's source twice: as its sdist has it, and as the environment has it installed."""

    def __init__(self, original: Path, tree: Path, environment: Environment) -> None:
        self.original = original
        self.tree = tree
        self.environment = environment

    def restore(self) -> None:
        """Make the tree as the sdist has it."""
        shutil.rmtree(self.tree, ignore_errors=True)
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

    def _output(self, script: str, tree: Path) -> str:
        """Run a script on the SDK in one of the two folders."""
        path = os.pathsep.join(map(str, [tree / "src", tree / _TYPES.parent]))
        variables = {"PYTHONPATH": path, **_NO_PLUGINS}
        done = self.environment.run("-c", script, cwd=tree, variables=variables)
        done.check_returncode()
        return done.stdout

    def missing_names(self) -> list[str]:
        """Return the public names of `mcp_types` that the swap has lost."""
        before, after = (self._output(_PRINT_NAMES, each) for each in (self.original, self.tree))
        return sorted(set(before.split()) - set(after.split()))

    def check_types(self, report: Path) -> None:
        """Run pyright on the source of `mcp`, with the SDK's own settings, and write its errors.

        The uses of deprecated features are left out, since the generated marks exist to flag them.
        """
        options = ("--outputjson", "--pythonpath", self.environment.python, "src/mcp")
        output = self.environment.run("-m", "pyright", *options, cwd=self.tree).stdout
        errors = [
            f"{each['file']}:{each['range']['start']['line'] + 1}: {each['message']!r}\n"
            for each in json.loads(output[output.index("{") :])["generalDiagnostics"]
            if each["severity"] == "error" and each.get("rule") != "reportDeprecated"
        ]
        report.write_text("".join(errors), "utf-8")

    def import_ratio(self) -> float:
        """Return the CPU time of `import mcp` in the tree over that in the original: a median."""
        sources = (self.tree / "src", self.original / "src")
        self.environment.run("-m", "compileall", "-q", *sources, cwd=self.tree)
        pairs = [
            [float(self._output(_TIME_IMPORT, tree)) for tree in (self.tree, self.original)]
            for _ in range(_IMPORT_RUNS)
        ]
        return statistics.median(after / before for after, before in pairs)
