"""mypy and pyright flag each use of what is deprecated, and nothing else."""

import importlib
import inspect
import warnings

import pytest

from tests import support
from tests.emit.checkers import CHECKERS, check

EVERY_MODULE = [
    ".".join(path.parent.relative_to(support.ROOT / "generated").parts)
    for path in sorted((support.ROOT / "generated").rglob("_deprecations.py"))
]
WRITERS = ["build_message", "build_response", "encode_message", "encode_response"]


def comment(is_deprecated):
    return "  # deprecated" if is_deprecated else ""


def records_of_fields(model):
    return {
        name: each.record
        for name, info in model.model_fields.items()
        for each in info.metadata
        if hasattr(each, "record")
    }


def uses_of_class(path, model):
    """Name a class. If it has deprecated fields, read, give and assign each of its fields."""
    yield f"def use_{path.replace('.', '_')}(model: {path}) -> None:{comment(model.__deprecation__)}"
    yield "    pass"
    records = records_of_fields(model)
    for name in model.model_fields if records else ():
        record = records.get(name)
        is_whole = record and not record.values
        yield f"    held_{name} = model.{name}{comment(is_whole)}"
        yield f"    assert held_{name} is not None"
        for value in map(repr, record.values) if record and record.values else [f"held_{name}"]:
            yield f"    {path}({name}={value}, **anything){comment(record or model.__deprecation__)}"
            yield f"    model.{name} = {value}{comment(record)}"


def uses_of_methods(path, module):
    core = importlib.import_module(path.partition(".extensions.")[0])
    revision = ", revision=text" if hasattr(core, "REVISIONS") else ""
    writers = [name for name in WRITERS if hasattr(core, name)]
    methods = {repr(name): each for name, each in module.METHODS.items()}
    for writer in writers:
        for name in [*methods, "text", "anything"]:
            method = methods.get(name)
            mark = comment(method and method.deprecation)
            if writer.endswith("message"):
                yield f"{core.__name__}.{writer}({name}{revision}){mark}"
            elif method is None or method.kind == "request":
                yield f"{core.__name__}.{writer}(1, {{}}, method={name}{revision}){mark}"


def uses_of_module(path):
    module = importlib.import_module(path)
    yield f"import {path}"
    tried, aliases = set(), set()
    for name in dir(module._models):
        held = getattr(module._models, name)
        if inspect.isclass(held) and held.__module__ == module._models.__name__:
            if held.__name__ == name:
                yield from uses_of_class(f"{path}.{name}", held)
                tried |= {held.__deprecation__, *records_of_fields(held).values()}
                continue
        aliases.add(name)
    yield from uses_of_methods(path, module)
    # An alias cannot be marked, and the older key of Apps is in no class.
    untried = {each.feature for each in module.DEPRECATIONS.values() if each not in tried}
    assert untried <= {*aliases, "_meta.ui/resourceUri"}, path


@pytest.mark.parametrize("checker", CHECKERS)
def test_every_record_of_every_module(tmp_path, checker):
    with warnings.catch_warnings(action="ignore"):
        lines = [line for path in EVERY_MODULE for line in uses_of_module(path)]
    head = ["from typing import Any", "anything: Any = eval('{}')", "text: str = input()"]
    messages = check(checker, "\n".join([*head, *lines, ""]), tmp_path)
    assert len(messages) > 250
    assert [each for each in messages if "instead" not in each.lower()] == []


SUBCLASSES = """
from mcp_models import unified as mcp
from mcp_models import v2025_11_25 as old


class Mine(mcp.ClientCapabilities):
    vendor: str = ""


class Rooted(old.ClientCapabilities):
    roots: old.ClientCapabilitiesRoots | None = old.ClientCapabilitiesRoots()


mine = Mine(roots=mcp.ClientCapabilitiesRoots(), vendor="tea")
print(mine.roots)  # deprecated
Mine(roots=5)  # wrong
Rooted(), Rooted(roots=None)
plain = mcp.ClientCapabilities(roots=None, sampling=None)
plain.roots = None
plain.roots = 5  # wrong
mcp.ClientCapabilities(rootz=None)  # wrong
"""


@pytest.mark.parametrize("checker", CHECKERS)
def test_a_subclass_takes_every_field(tmp_path, checker):
    check(checker, SUBCLASSES, tmp_path)


POT = """
export interface Pot {
  /** @deprecated The value "tin" is deprecated. */ metal?: "iron" | "tin";
  /** @deprecated The value "mud" is deprecated. */ glaze?: "salt" | "mud" | string;
  /** @deprecated The value "red" is deprecated. */ colours?: ("red" | "blue")[];
  /** @deprecated */ next?: Pot | null;
  deprecated?: boolean; self?: 1; overload?: 1; metal_keyword?: 1;
}
export interface Urn extends Pot { tap?: boolean }
export interface Cup { /** @deprecated Use `size`. */ ounces: number }
"""
USES_OF_POT = """
from wire.t import Cup, Pot, Urn

pot = Pot(metal="iron", glaze="salt", colours=["blue"], deprecated=True, self=1)
Pot(metal="tin")  # deprecated
Urn(metal="tin", tap=True)  # deprecated
Pot(glaze="mud")  # deprecated
Pot(glaze=input()), Pot(glaze="ash")
Pot(colours=["blue", "red"])  # deprecated
Pot(next=pot)  # deprecated
Pot(next=None)  # deprecated
Pot(metal="gold")  # wrong
print(pot.metal, pot.glaze, pot.colours)
print(Urn().next)  # deprecated
pot.metal = "iron"
pot.metal = "tin"  # deprecated
pot.glaze = input()
Cup(ounces=1)  # deprecated
Cup()  # wrong
"""


@pytest.mark.parametrize("checker", CHECKERS)
def test_values_and_fields_of_ones_own_schema(cli, here, checker):
    assert cli("generate", support.write("t.ts", POT), "--out", "wire").code == 0
    messages = check(checker, USES_OF_POT, here, here)
    assert "Use `size`." in messages[-1]
    assert support.python("-m", checker, "wire").code == 0


STEAM = """
/** @deprecated Use `steam/vent`. */
export interface HissRequest { method: "steam/hiss" }
export interface VentRequest { method: "steam/vent" }
"""
USES_OF_STEAM = """
from wire import unified, v2032_04_01 as release

unified.encode_message("steam/hiss", id=1, revision="2032-04-01")  # deprecated
unified.encode_message("steam/vent", id=1, revision="2032-04-01")
release.build_message("steam/hiss", id=1)  # deprecated
release.build_message("steam/vent", id=1)
"""


@pytest.mark.parametrize("checker", CHECKERS)
def test_the_cores_writers_flag_a_method_of_an_extension(cli, here, checker):
    extension = f"com.example/steam={support.write('steam.ts', STEAM)}"
    source = support.KETTLE / "2032-04-01"
    done = cli("generate", source, "--unified", "--extension", extension, "--out", "wire")
    assert done.code == 0, done.err
    assert all("steam/vent" in each for each in check(checker, USES_OF_STEAM, here, here))
