"""Imports the package's own modules on demand, safely from several threads."""

import importlib
from functools import cache
from types import ModuleType


@cache
def import_module(name: str) -> ModuleType:
    """Import a module by its full name, after the packages that contain it.

    `importlib` locks a module before it imports the module's package. If that package
    imports the module too, two threads can each hold the lock that the other waits for.
    """
    if package := name.rpartition(".")[0]:
        import_module(package)
    return importlib.import_module(name)
