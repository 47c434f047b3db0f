"""A handler that was written for one release keeps working when the next renames its fields."""

import importlib
import sys

import pydantic
import pytest

from tests import support

BEFORE = """\
export interface Cached { ttl?: number }
export interface Pot extends Cached { type: "pot"; shelfName: string; lid?: string; list?: Change }
export interface Change { note?: string }
export interface Shelf extends Cached {}
"""
AFTER = """\
export interface Cached { ttlMs?: number }
export interface Pot extends Cached { type: "teapot"; place: string; cover?: Change; log?: Change }
export interface Change { note?: string }
export interface Shelf extends Cached {}
"""
CONFIGURATION = """\
[tool.mcp-typegen]
sources = ["2030-01-01=before.ts", "2031-01-01=after.ts"]
out = "renaming_sdk/wire"
unified = true
docs = "none"
conversions = [
    { same = ["Cached.ttl", "Cached.ttlMs"], up = "..rules.to_ms", down = "..rules.to_seconds" },
    { same = ["Pot.lid", "Pot.cover"], up = "..rules.to_cover", down = "..rules.to_lid" },
    { same = ["Pot.shelfName", "Pot.place"] },
    { same = ["Pot.list", "Pot.log"] },
    { type = "Pot.type", same-values = ["pot", "teapot"] },
]
"""
RULES = """\
to_ms, to_seconds = lambda seconds: seconds * 1000, lambda ms: ms / 1000
to_cover, to_lid = lambda lid: {"note": lid}, lambda cover: cover["note"]
"""
HANDLER = """\
from typing_extensions import assert_type

from renaming_sdk.wire import unified as tea

pot = tea.Pot(shelf_name="top", ttl=2, list=tea.Change())
pot.ttl = (pot.ttl or 0) + 1
assert_type(pot.shelf_name, str)
assert_type(pot.list, tea.Change | None)
tea.Pot(shelf_name=1)  # wrong: no string
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("renaming")
    files = {"before.ts": BEFORE, "after.ts": AFTER, "pyproject.toml": CONFIGURATION}
    files |= {"renaming_sdk/__init__.py": "", "renaming_sdk/rules.py": RULES, "handler.py": HANDLER}
    for name, text in files.items():
        support.write(made / name, text)
    command = "-m", "codegen", "generate", "--config", made / "pyproject.toml"
    done = support.python(*command, cwd=support.ROOT)
    assert (done.code, done.err) == (0, "")
    return made


@pytest.fixture(scope="module")
def tea(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module("renaming_sdk.wire.unified")


def test_the_constructor_takes_earlier_names_and_tags(tea):
    pot = tea.Pot(type="pot", shelf_name="top", ttl=2, lid="tin")
    assert pot == tea.Pot(place="top", ttl_ms=2000, cover=tea.Change(note="tin"))
    assert tea.Pot(shelfName="top", ttl=None).model_dump() == {"type": "teapot", "place": "top"}
    earlier = {"ttl": 2, "type": "pot", "shelfName": "top", "lid": "tin"}
    assert tea.convert(pot, to="2030-01-01").value.model_dump() == earlier
    with pytest.raises(ValueError, match="place is given under both"):
        tea.Pot(shelf_name="top", place="top")
    with pytest.raises(pydantic.ValidationError, match="place"):
        tea.Pot()


def test_an_earlier_name_is_read_assigned_and_deleted(tea):
    shelf = tea.Shelf()
    assert (shelf.ttl, shelf.has_field("ttl")) == (None, False)
    shelf.ttl = 2
    assert (shelf.ttl, shelf.ttl_ms, shelf.has_field("ttl")) == (2, 2000, True)
    del shelf.ttl
    assert shelf.model_dump() == {}
    with pytest.raises(pydantic.ValidationError):
        tea.Pot(place="top").shelf_name = 1
    with pytest.raises(pydantic.ValidationError):
        shelf.ttl = {}


def test_a_copy_takes_earlier_names(tea):
    change = tea.Change()
    pot = tea.Pot(place="top", ttl=1).model_copy(update={"ttl": None, "lid": "tin", "list": change})
    assert (pot.ttl_ms, pot.cover.note, pot.log) == (None, "tin", change)


@pytest.mark.filterwarnings("ignore:Field name")
def test_a_subclass_cannot_declare_an_earlier_name_and_lose_its_value(tea):
    with pytest.raises(TypeError, match=r"Mine\.shelf_name has been renamed; declare 'place'"):

        class Mine(tea.Pot):
            shelf_name: str = "top"


@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_type_checkers_take_earlier_names(folder, checker):
    options = ["--strict"] if checker == "mypy" else ["--pythonpath", sys.executable]
    files = "handler.py", "renaming_sdk/wire/unified/_models.py"
    done = support.python("-m", checker, *options, *files, cwd=folder)
    (error,) = (line for line in done.out.splitlines() if " error: " in line)
    assert f"handler.py:{len(HANDLER.splitlines())}:" in error


@pytest.mark.parametrize("tool", [["black", "--check"], ["ruff", "check", "--isolated"]])
def test_the_module_passes_the_linters(folder, tool):
    done = support.python("-m", *tool, folder / "renaming_sdk/wire/unified/_models.py")
    assert done.code == 0, done.out + done.err
