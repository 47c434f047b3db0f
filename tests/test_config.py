"""`[tool.mcp-typegen]`, and the flags that win over it."""

import importlib
import sys
import warnings
from pathlib import Path

import pydantic
import pytest

from tests import support

POT = """
/** A pot. */
export interface Pot { size: number; lid?: { on: boolean } }
export interface Pan extends Pot {}
"""
HEAD = '[tool.mcp-typegen]\nsources = ["s"]\nout = "out"\n'


@pytest.fixture
def generate(cli):
    support.write("s/2030-01-01/schema.ts", POT)
    support.write("s/2031-01-01/schema.ts", POT.replace("lid", "/** @deprecated */ lid"))

    def run(settings="", *flags):
        support.write("pyproject.toml", HEAD + settings)
        return cli("generate", *flags)

    return run


def test_the_nearest_file_is_read_and_its_paths_are_from_its_folder(generate, cli, monkeypatch):
    generate('docs = "none"')
    assert support.load("out").revision("2030-01-01").Pot.__doc__ is None
    monkeypatch.chdir("s/2030-01-01")
    assert cli("generate", "--check").code == 0
    assert cli("generate", "--docs", "full").code == 0
    assert support.load("../../out").revision("2030-01-01").Pot.__doc__ == "A pot."


@pytest.mark.parametrize(
    ("settings", "flags", "categories"),
    [
        ("", [], [DeprecationWarning]),
        ('warning-category = "UserWarning"', [], [UserWarning]),
        ("forward-deprecations = false", [], []),
        ("", ["--no-forward-deprecations"], []),
        ("forward-deprecations = false", ["--forward-deprecations"], [DeprecationWarning]),
    ],
)
def test_warning_settings(generate, settings, flags, categories):
    generate(settings, *flags)
    with warnings.catch_warnings(record=True, action="always") as caught:
        support.load("out").revision("2030-01-01").Pot.model_validate(
            {"size": 1, "lid": {"on": True}}
        )
    assert [each.category.__base__ for each in caught] == categories


def test_overrides_apply_to_one_revision_or_all_and_are_recorded(generate):
    generate("""overrides = [
        { path = "Pot.size", type = "integer" },
        { path = "Pot.lid.on", type = "boolean | Pan", revision = "2030-01-01" },
    ]""")
    old, new = map(support.load("out").revision, ("2030-01-01", "2031-01-01"))
    nested = {"size": 1, "lid": {"on": {"size": 2}}}
    assert [bool(support.verdict(m, "Pan", nested)) for m in (old, new)] == [True, False]
    assert [support.verdict(m, "Pan", {"size": 1.5}) for m in (old, new)] == [None, None]
    for name in ("mcp-typegen.json", "v2030_01_01/_models.py", "v2030_01_01/snapshot.json"):
        assert "boolean | Pan" in Path("out", name).read_text()


def test_an_override_or_an_exclusion_settles_what_is_not_data(cli):
    support.write("pot.ts", "export interface Pot { size: number; pour: () => void }")
    assert cli("generate", "pot.ts", "--out", "a").code == 2
    assert cli("generate", "pot.ts", "--out", "a", "--exclude", "Pot.pour").code == 0
    assert list(support.load("a").revision("pot").Pot.model_fields) == ["size"]
    support.write("pyproject.toml", '[[tool.mcp-typegen.overrides]]\npath = "Pot.pour"\ntype = "1"')
    assert cli("generate", "pot.ts", "--out", "b").code == 0
    assert support.load("b").revision("pot").Pot(size=1).pour == 1


@pytest.mark.parametrize("name", ["shop{}.base.Mine", "shop{}.base:Mine", "..base.Mine"])
def test_a_base_class_adds_behaviour_and_loosens_nothing(generate, monkeypatch, here, name):
    shop = f"shop{abs(hash(name))}"
    support.write(
        f"{shop}/base.py",
        """
import pydantic
class Mine(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(strict=False, extra="ignore", alias_generator=str.upper, str_to_lower=True, revalidate_instances="always")
    def shout(self): return self.model_dump_json().upper()
""",
    )
    assert generate(f'base-class = "{name.format(shop[4:])}"', "--out", f"{shop}/wire").code == 0
    monkeypatch.syspath_prepend(here)
    pot = importlib.import_module(f"{shop}.wire.v2030_01_01").Pot
    assert issubclass(pot, sys.modules[f"{shop}.base"].Mine)
    assert pot.model_validate({"size": 1, "k": "v"}).shout() == '{"SIZE":1,"K":"V"}'
    assert pot.model_validate({"size": 1, "K": "V"}).model_extra == {"K": "V"}
    with pytest.raises(pydantic.ValidationError):
        pot.model_validate({"size": "1"})


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('doc = "none"', "pyproject.toml:4:1: error: unknown key 'doc'; did you mean 'docs'?"),
        ('docs = "some"', "pyproject.toml:4:1: error: 'docs' must be one of full, links, none"),
        ("docs = ", "pyproject.toml:4:1: error: invalid TOML"),
        ('exclude = "Pot"', "'exclude' must be a list"),
        ('base-class = "os; import x"', "'base-class' must look like"),
        ('overrides = [{ path = "Pot.size" }]', "needs a 'type'"),
        (
            'overrides = [{ path = "Pot.sise", type = "1" }]',
            "stale: nothing in any source has that path; did you mean 'Pot.size'?",
        ),
        (
            'overrides = [{ path = "Pot", type = "1", revision = "2030-01-02" }]',
            "which is no source",
        ),
        ('overrides = [{ path = "Pot.size", type = "Nope" }]', "Nope"),
        ('overrides = [{ path = "Pot.size", type = "1 |" }]', "syntax error"),
        ('overrides = [{ path = "Pot", type = "1" }, { path = "Pot", type = "2" }]', "twice"),
        ('exclude = ["Put"]', "the exclusion of 'Put' is stale"),
        ("extensions.steam = {}", "it needs a vendor prefix"),
        ('extensions."a.b/steam" = {}', "so it needs a source"),
    ],
)
def test_bad_settings_name_their_cause(generate, here, settings, cause):
    done = generate(settings)
    assert (done.code, (here / "out").exists()) == (2, False)
    assert cause in done.err


def test_every_fault_of_a_file_is_reported(generate):
    assert generate("docs = 1\nfoo = 2\nspec = true").err.count(": error: ") == 3


def test_a_configured_extension_stays_with_the_configured_revisions(generate, cli):
    support.write("lids.ts", 'import { Pot } from "core"; export interface Lid { of: Pot }')
    generate('extensions."com.example/lids".source = "lids.ts"')
    support.write("other.ts", "export type Other = 1")
    assert cli("generate", "other.ts", "--out", "b").code == 0
    assert not list(Path("b").glob("*/extensions"))
    assert cli("generate", "s/2030-01-01", "--out", "b").code == 0
    found = [
        sorted(path.parent.name for path in Path(f).glob("*/extensions")) for f in ("out", "b")
    ]
    assert found == [["v2030_01_01", "v2031_01_01"], ["v2030_01_01"]]


def test_an_extension_names_what_its_core_lacks(cli):
    done = cli("generate", "2025-11-25", "--extension", support.TASKS, "--out", "out")
    assert done.code == 2
    assert "is for the revisions >=2026-07-28, and not for 2025-11-25" in done.err
    entry = f'[tool.mcp-typegen.extensions."{support.TASKS}"]\nrevisions = ["2025-11-25"]'
    support.write("pyproject.toml", entry)
    done = cli("generate", "2025-11-25", "--out", "out")
    assert "tasks needs InputRequests, which the core revision 2025-11-25 lacks\n" in done.err
