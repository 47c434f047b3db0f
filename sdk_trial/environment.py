"""The virtual environment in which other projects' code runs, confined to loopback."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import venv
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import IO

from .projects import Project

_PLUGINS = Path(__file__).with_name("plugins")
# A proxy on loopback would pass requests on to other hosts.
_NO_PROXY = {"no_proxy": "*", "NO_PROXY": "*"}
_NEW_NETWORK = ("unshare", "--net", "--map-root-user")
_WITH_LOOPBACK = ("sh", "-c", 'ip link set lo up && exec "$@"', "sh")


@cache
def own_network() -> tuple[str, ...]:
    """Return the prefix that runs a command in a network namespace which has only loopback.

    That also confines child processes which are not Python. Only Linux has such namespaces, and it
    may forbid them. The prefix is then empty.
    """
    prefix = (*_NEW_NETWORK, *_WITH_LOOPBACK)
    if shutil.which(prefix[0]) is None:
        return ()
    probe = subprocess.run([*prefix, "true"], capture_output=True, check=False)
    return prefix if probe.returncode == 0 else ()


class Environment:
    """A virtual environment. Only `pip` can reach other hosts from it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / "bin" / "python"
        version = f"python{sys.version_info.major}.{sys.version_info.minor}"
        self._packages = folder / "lib" / version / "site-packages"
        self._guard = self._packages / "loopback_only.pth"

    def create(self, *, with_pip: bool = True) -> None:
        venv.create(self.folder, clear=True, with_pip=with_pip)

    def pip(self, *arguments: str | Path, variables: Mapping[str, str] | None = None) -> None:
        self._guard.unlink(missing_ok=True)
        command = [self.python, "-m", "pip", "--quiet", *arguments]
        subprocess.run(command, env=os.environ | dict(variables or {}), check=True)

    def unpack(self, project: Project, folder: Path) -> None:
        """Download a project's sdist, and unpack it into a folder."""
        sdist_only = ("--no-deps", "--no-binary", project.name, "--dest", folder)
        self.pip("download", *sdist_only, f"{project.name}=={project.version}")
        sdist = folder / f"{project.folder_name}.tar.gz"
        if hashlib.sha256(sdist.read_bytes()).hexdigest() != project.sha256:
            sys.exit(f"error: {sdist} does not have the pinned hash")
        with tarfile.open(sdist) as archive:
            archive.extractall(folder, filter="data")

    def run(
        self,
        *arguments: str | Path,
        cwd: Path,
        variables: Mapping[str, str] | None = None,
        log: IO[str] | None = None,
    ) -> subprocess.CompletedProcess[str]:
        """Run Python, confined to loopback. Its output is returned, unless it goes to `log`."""
        for plugin in _PLUGINS.glob("[a-z]*.py"):
            shutil.copy(plugin, self._packages)
        # Python runs this line at the start of every process, so child processes are covered too.
        self._guard.write_text("import loopback_only; loopback_only.install()\n", "utf-8")
        path = f"{self.python.parent}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(
            [*own_network(), self.python, *arguments],
            cwd=cwd,
            env=os.environ | {"PATH": path, **_NO_PROXY, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=log or subprocess.PIPE,
            stderr=log,
            text=True,
            check=False,
        )
