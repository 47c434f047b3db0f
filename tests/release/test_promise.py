"""What was released keeps working.

Each folder in `stored` holds what that release wrote: 0.1.0 is commit 6fe4378, 0.2.0 is 032eaa0, and
0.3.0 is b66d5d0. The lists of names are those of 0.3.0, which has all the names of the earlier ones.
"""

import importlib
import json
import shutil
import warnings
from pathlib import Path

import pytest

from tests import support
from tests.release import surface

HERE = Path(__file__).parent


def required_keywords(words):
    fields = {word.partition("=")[0] for word in words if word[0] not in "<." and word[-1] != "?"}
    return {name for name in fields if f"{name}?" not in words}


def losses(released, current):
    """List what a program that was written against `released` would miss in `current`."""
    found = []
    for export, words in released.items():
        if export not in current:
            found.append(f"{export} is gone")
            continue
        found += [f"{export} lost {word}" for word in words if word not in current[export]]
        if export.rpartition(".")[2][0].isupper() and not export.rpartition(".")[2].isupper():
            demanded = required_keywords(current[export]) - required_keywords(words)
            found += [f"{export} now needs {name}" for name in sorted(demanded)]
    return found


@pytest.mark.parametrize("package", ["mcp_models", "kettle_models"])
def test_the_released_names_fields_and_bases_are_still_there(package):
    released = surface.read(HERE / f"{package}.txt")
    current = surface.surface(support.load(support.ROOT / "generated" / package))
    assert {"unified.convert", "unified.parse_message"} <= released.keys()
    assert losses(released, current) == []


def test_a_loss_is_noticed():
    released = {"v1.Pot": ["<Base", "size", "size?"], "v1.Lid": [], "v1.pour": ["cups=1"]}
    current = {"v1.Pot": ["size", "colour"], "v1.pour": ["cups=2"]}
    assert losses(released, current) == [
        "v1.Pot lost <Base",
        "v1.Pot lost size?",
        "v1.Pot now needs colour",
        "v1.Pot now needs size",
        "v1.Lid is gone",
        "v1.pour lost cups=1",
    ]


@pytest.fixture(params=["0.1.0", "0.2.0", "0.3.0"])
def project(here, request):
    """A project as the release left it: configuration, accept file and vendored package."""
    shutil.copytree(HERE / "stored" / request.param, here, dirs_exist_ok=True)
    Path("pyproject.toml.stored").rename("pyproject.toml")
    return here


def test_the_vendored_package_still_runs(project):
    models = support.load("wire").revision("2030-06-01")
    line = '{"jsonrpc":"2.0","id":1,"method":"pour","params":{"cupCount":2}}'
    assert models.parse_message(line).params.cup_count == 2


def test_the_stored_snapshots_are_sources(cli, project):
    for revision in ("2030-01-01", "2030-06-01"):
        done = cli("diff", f"wire/v{revision.replace('-', '_')}", revision + "/", "--format=json")
        assert json.loads(done.out)["changes"] == []
    lid = ["wire/v2030_06_01/extensions/lid", "lid", "--extension-id", "com.example/lid"]
    done = cli("diff", *lid, "--core", "2030-06-01/", "--format=json")
    assert (done.code, json.loads(done.out)["changes"]) == (0, [])


def test_the_stored_accept_file_still_accepts_every_break(cli, project):
    sides = ["wire/v2030_01_01", "wire/v2030_06_01"]
    assert cli("diff", *sides, "--accept", support.write("empty.toml", "")).code == 1
    done = cli("diff", *sides)
    assert done.code == 0, done.out
    assert "matches no change" not in done.out + done.err


def test_the_stored_package_is_regenerated_in_place_and_loses_nothing(cli, project):
    released = surface.surface(support.load("wire"))
    support.write("wire/notes.txt", "mine")
    done = cli("generate")
    assert (done.code, "warning" in done.err) == (0, False), done.err
    # Unified models have questions to answer, which no earlier version asked.
    checked = cli("generate", "--check")
    assert (checked.out, checked.code) == ("wire: up to date\n", "open questions" in checked.err)
    assert losses(released, surface.surface(support.load("wire"))) == []
    assert cli("generate", "--out", "fresh").code == 0
    assert support.tree("wire") == support.tree("fresh") | {"notes.txt": b"mine"}


@pytest.mark.parametrize("project", ["0.2.0", "0.3.0"], indirect=True)
def test_a_handler_for_the_stored_unified_models_works_after_the_upgrade(cli, project):
    def serve():
        unified = importlib.import_module(f"{support.load('wire').__name__}.unified")
        line = '{"jsonrpc":"2.0","id":1,"method":"pour","params":{"cupCount":2}}'
        request = unified.parse_message(line, revision="2030-01-01")
        result = unified.PourResult(spilled=request.params.cup_count)
        return unified.build_response(request.id, result, revision="2030-01-01").model_dump()

    with warnings.catch_warnings(action="ignore"):
        before = serve()
        assert cli("generate").code == 0
        assert serve() == before == {"jsonrpc": "2.0", "id": 1, "result": {"spilled": 2}}


@pytest.mark.parametrize("project", ["0.2.0", "0.3.0"], indirect=True)
def test_a_stored_entry_approves_an_early_removal(cli, project):
    records = json.loads(cli("deprecations", "--format", "json").out)["deprecations"]
    assert {each["feature"]: each["earliest_removal"] for each in records} == {
        "Cup.handle": "2030-12-01",
        "PourResult.spilled": "2031-06-01",
    }


@pytest.mark.parametrize("project", ["0.3.0"], indirect=True)
def test_the_stored_answers_convert_as_they_did(cli, project, monkeypatch):
    monkeypatch.syspath_prepend(project)

    def convert():
        unified = importlib.import_module(f"{support.load('wire').__name__}.unified")
        cup = unified.Cup(rim=unified.Brim(gilded=True), size=1, warm_ms=2000)
        return unified.convert(cup, to="2030-01-01").value.model_dump()

    before = convert()
    assert cli("generate").code == 0
    assert convert() == before == {"rim": {"gilded": True}, "size": 1, "warmSeconds": 2}
