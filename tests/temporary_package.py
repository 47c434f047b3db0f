"""Generates a revision's models for use inside this process."""

import contextlib
import importlib
import sys
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from codegen.emit import package
from codegen.emit.plan import RevisionPlan, RootPlan
from codegen.pipeline import swap


@contextlib.contextmanager
def imported(plan: RevisionPlan) -> Iterator[ModuleType]:
    """Write a package into a temporary folder, and yield its root module."""
    name = f"models_{uuid.uuid4().hex}"
    revision = plan.module.schema.name
    files = package.root(RootPlan((revision,), revision)) | package.revision(plan)
    with tempfile.TemporaryDirectory() as folder:
        swap.apply({Path(folder, name): files})
        sys.path.insert(0, folder)
        try:
            root = importlib.import_module(name)
        finally:
            sys.path.remove(folder)
        yield root
