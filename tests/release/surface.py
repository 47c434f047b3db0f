"""Describes the public surface of a generated package, as lines that can be compared.

`python -m tests.release.surface FOLDER` prints the lines of the package in that folder.
"""

import dataclasses
import importlib
import inspect
import pkgutil
import sys
import warnings

from pydantic import BaseModel

from tests import support


def public_modules(package):
    """Yield the package and its public modules, each with its name inside the package."""
    yield "(root)", package
    prefix = f"{package.__name__}."
    for found in pkgutil.walk_packages(package.__path__, prefix):
        inner = found.name.removeprefix(prefix)
        if not any(part.startswith("_") for part in inner.split(".")):
            yield inner, importlib.import_module(found.name)


def public_names(module):
    """Return a module's exports. Deprecated aliases are exported without being in `__all__`."""
    names = set(getattr(module, "__all__", ["MODULES"]))
    deprecated = getattr(module, "DEPRECATIONS", {})
    return sorted(names | {name for name in deprecated if hasattr(module, name)})


def model_facts(model):
    """Yield a model's bases and fields. A `?` marks a keyword that a caller may leave out."""
    for base in model.__mro__[1:]:
        if base.__module__.endswith("._models"):
            yield f"<{base.__name__}"
    with warnings.catch_warnings(action="ignore"):
        model.model_rebuild()
        filled_in = model.model_construct().model_fields_set
    for name, info in model.model_fields.items():
        yield name if info.alias in (None, name) else f"{name}={info.alias}"
        if not info.is_required() or name in filled_in:
            yield f"{name}?"
    # A renamed field is still a keyword and an attribute under its earlier name.
    for name, earlier in inspect.getmembers_static(model, lambda held: hasattr(held, "changes")):
        yield f"{name}={earlier.changes[0].was}"
        if not model.model_fields[earlier.field].is_required():
            yield f"{name}?"


def function_facts(function):
    """Yield a function's parameters, with their positions and defaults."""
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield parameter.name
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{parameter.name}@{position}"
        if parameter.default is not parameter.empty:
            yield f"{parameter.name}={parameter.default!r}"


def record_facts(record):
    """Yield the attributes of a method's, a deprecation's or an extension's record."""
    if dataclasses.is_dataclass(record):
        yield from (f".{name}" for name in dir(record) if not name.startswith("_"))


def facts(value):
    """Return the words that describe one export."""
    if inspect.isclass(value) and issubclass(value, BaseModel):
        return list(model_facts(value))
    if inspect.isfunction(value):
        return list(function_facts(value))
    if isinstance(value, dict) and value and dataclasses.is_dataclass(next(iter(value.values()))):
        return [*value, *record_facts(next(iter(value.values())))]
    return list(record_facts(value))


def surface(package):
    """Map `module.name` to the facts about each export of a package."""
    found = {}
    with warnings.catch_warnings(action="ignore"):
        for inner, module in public_modules(package):
            for name in public_names(module):
                found[f"{inner}.{name}"] = facts(getattr(module, name))
    return found


def read(path):
    """Read the lines that this module printed."""
    lines = (line.split() for line in path.read_text("utf-8").splitlines())
    return {name: words for name, *words in lines}


if __name__ == "__main__":
    for export, words in surface(support.load(sys.argv[1])).items():
        print(export, *words)
