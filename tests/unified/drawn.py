"""Draws the messages and results of a release, or of one of its extensions."""

import importlib
from functools import cache
from typing import NamedTuple

from mcp_models._runtime.results import classes_in

from codegen.model.types import Ref
from tests import drawing, support
from tests.traffic import logs

EXTENSIONS = {"tasks": support.TASKS, "ui": "io.modelcontextprotocol/ui"}


class Source(NamedTuple):
    """A release's core, or the extension of it that has the module `extension`."""

    revision: str
    extension: str | None = None

    def __str__(self):
        return f"{self.revision} {self.extension or 'core'}"


CORES = [Source(each) for each in support.RELEASES]
SOURCES = [*CORES, Source("2026-07-28", "tasks"), *(Source(r, "ui") for r in support.RELEASES[2:])]


@cache
def _schema_and_module(source):
    module = support.models(source.revision)
    if source.extension is None:
        return support.builtin(source.revision), module
    (revision,) = (r for r in logs.catalogue(None).revisions if r.schema.name == source.revision)
    identifier = EXTENSIONS[source.extension]
    (addition,) = (each for each in revision.additions if each.entry.identifier == identifier)
    own = importlib.import_module(f"{module.__name__}.extensions.{source.extension}")
    return addition.load()[1], own


def method(rng, source):
    return rng.choice(list(_schema_and_module(source)[1].METHODS.values()))


def _value(rng, source, hint):
    schema, module = _schema_and_module(source)
    if not classes_in(hint):
        return {"com.example/key": rng.choice(drawing.JUNK)}
    model = rng.choice(classes_in(hint))
    is_own = model.__module__.startswith(module.__name__)
    value = drawing.value_of(
        rng, schema if is_own else support.builtin(source.revision), Ref(model.__name__), extra=True
    )
    for task in (value, value.get("params")) if source.extension == "tasks" else ():
        # The extension gives this no type. It depends on the request that began the task.
        if task and task.get("status") == "completed" and "result" in task:
            task["result"] = {"content": []}
    return value


def message(rng, source, method):
    """Return the JSON of a call, with an envelope unless it travels inside a result."""
    value = _value(rng, source, method.message)
    if not method.embedded:
        value |= {"jsonrpc": "2.0", "id": 1} if method.kind == "request" else {"jsonrpc": "2.0"}
    return value


def result(rng, source, method):
    """Return the JSON of a request's result."""
    tag, hint = rng.choice(list(method.results.items()))
    value = _value(rng, source, hint)
    return value | {"resultType": tag} if "resultType" in value else value
