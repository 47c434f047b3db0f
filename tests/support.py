"""What tests share: finding inputs, and running generated code."""

import atexit
import contextlib
import importlib
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tomllib
import uuid
import venv
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from pydantic import TypeAdapter, ValidationError

from codegen.emit.plan import Module, RevisionPlan
from codegen.model import snapshot
from codegen.protocol import deprecation_tags, lifecycle
from codegen.sources import pins
from codegen.typescript.resolve import Options, resolve
from codegen.typescript.source import Source
from scripts.snapshots import upstream
from tests import temporary_package

ROOT = Path(__file__).resolve().parent.parent
KETTLE = ROOT / "examples" / "kettle"
REVISIONS = pins.revision_names()
RELEASES = REVISIONS[:-1]
PATH_WITH_TOOL = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
TASKS = "io.modelcontextprotocol/tasks"
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}

_MARKUP = "<img src=x onerror=hit=1></pre></code><script>hit=1</script> [a](b) `|` [bold]"
_KEY = json.dumps(f"{_MARKUP}\n::stop-commands::x\n# \x1b[2J")
HOSTILE = (
    f"export interface Pot {{ a: 1; b: 1; {_KEY}?: 1 }}",
    (
        f"export interface Pot {{ /** It MUST {_MARKUP} */ a: {_KEY}; b: 1;"
        f"/** @deprecated {_MARKUP} */ {_KEY}: 1 }}"
    ),
)
"""Two schemas whose names, values and comments would be markup or commands."""

# Found now, because tests change the environment.
_UPSTREAM = {name: upstream(pin) for name, pin in pins.pins().items()}
_CASES = Path(os.environ.get("MCP_CASES", "no-cases")).absolute()
_PACKAGES = contextlib.ExitStack()
atexit.register(_PACKAGES.close)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def _needed(path, reason):
    if not path.exists():
        pytest.skip(reason)
    return path


def pinned_file(name):
    return _needed(
        _UPSTREAM[name], f"needs {name}: run `make fetch`, or set MCP_SPEC and MCP_TASKS"
    )


def official_examples():
    folder = _UPSTREAM["2026-07-28"].with_name("examples")
    files = _needed(folder, "needs the official examples: set MCP_SPEC to a checkout").glob(
        "*/*.json"
    )
    return [(path.parent.name, json.loads(path.read_text("utf-8"))) for path in sorted(files)]


def wire_cases(name):
    path = _needed(_CASES / "wire" / f"{name}.jsonl", "needs labelled wire values: set MCP_CASES")
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def npm(path):
    return _needed(
        ROOT / "node_modules" / path,
        f"needs the npm package {path}: run `make node_modules/.installed`",
    )


def assert_fits_sarif(log):
    """Check a report against SARIF's schema, and that the schema can refuse one."""
    import jsonschema

    file = npm("@microsoft/sarif-multitool-ts/assets/sarif-2.1.0.schema.json")
    validator = jsonschema.Draft202012Validator(json.loads(file.read_text("utf-8-sig")))
    validator.validate(log)
    assert not validator.is_valid(log | {"version": "2.0.0"})


def program(name):
    return shutil.which(name) or pytest.skip(f"needs {name} on the PATH")


def commit(folder):
    """Make a folder a repository, with all its files in one commit on `main`."""
    git = [
        program("git"),
        "-C",
        folder,
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
    ]
    for step in (["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *step], check=True, capture_output=True)


def cases(name):
    found = tomllib.loads((ROOT / "tests" / "cases" / name).read_text("utf-8"))["case"]
    return [pytest.param(case, id=case["name"]) for case in found]


def finding(name):
    """Return a pair of `findings.toml`, which says in words what a reader should get."""
    (case,) = (each.values[0] for each in cases("findings.toml") if each.id == name)
    return case


@cache
def builtin(name):
    return snapshot.loads(pins.pins()[name].snapshot.read_text("utf-8"), name)


def models(name):
    return importlib.import_module("mcp_models").revision(name)


def resolved(text, name="t", files=None, **options):
    def read(path):
        return Source(files[path], path, path) if path in (files or {}) else None

    found = resolve(name, text, "schema.ts", read, Options(**options))
    return replace(found, schema=deprecation_tags.with_facts(found.schema))


def schema(text, name="t", **options):
    return resolved(text, name, **options).schema


def build(source, **options):
    """Generate a schema's models and import them."""
    made = schema(source, **options) if isinstance(source, str) else source
    plan = RevisionPlan(Module(made, lifecycle.history([made])[made.name]), "full")
    return _PACKAGES.enter_context(temporary_package.imported(plan)).revision(made.name)


def load(folder):
    """Import a generated package under a name of its own."""
    name = f"loaded_{uuid.uuid4().hex}"
    spec = importlib.util.spec_from_file_location(name, Path(folder, "__init__.py").absolute())
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def tree(folder):
    files = (p for p in Path(folder).rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in files}


def canonical(value):
    """JSON text in which `3`, `3.0` and `true` differ, and key order does not."""
    return json.dumps(value, sort_keys=True)


@cache
def adapter(module, name):
    with warnings.catch_warnings(action="ignore"):
        return TypeAdapter(getattr(module, name))


def verdict(module, name, value):
    """Validate from Python and from JSON. Returns the dump, or None for a rejection."""
    checker, dumps = adapter(module, name), set()
    for validate, given in (
        (checker.validate_python, value),
        (checker.validate_json, json.dumps(value)),
    ):
        try:
            with warnings.catch_warnings(action="ignore"):
                made = validate(given)
        except ValidationError:
            dumps.add(None)
        else:
            dumps.add(canonical(checker.dump_python(made, warnings="error")))
            dumps.add(canonical(json.loads(checker.dump_json(made, warnings="error"))))
    (only,) = dumps
    return only


def python(*arguments, **options):
    """Run this interpreter, and return what it did."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    return Outcome(done.returncode, done.stdout, done.stderr)


def environment(folder, *requirements):
    """Make a virtual environment that holds only these, and return its folder of programs."""
    venv.create(folder)
    pip = ["-m", "pip", "--python", folder / "bin" / "python"]
    done = python(*pip, "install", "--quiet", "--no-compile", *requirements)
    assert done.code == 0, done.err
    return folder / "bin"
