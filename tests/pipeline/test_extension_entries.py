"""What an extension's entry says, where it comes from, and which revisions get the extension."""

import importlib
from pathlib import Path

import pytest

from codegen.model import snapshot
from codegen.sources import pins
from codegen.sources.load import load
from codegen.sources.locate import Located
from codegen.sources.trees import OnDisk
from codegen.typescript.resolve import Options
from tests import support

APPS = "io.modelcontextprotocol/ui"
CORE = "export interface Pot { size: number; _meta?: object }\nexport interface Cup { n: 1 }\n"
LID = "export interface Lid { on: boolean; _meta?: object }\n"
SCHEMA = """
import type { Pot } from "./core.js";
export interface LiftRequest { method: "lid/lift"; params: { of: Pot } }
export interface DropNotification { method: "lid/drop" }
export interface Colour { name: string }
"""
HEAD = '[tool.mcp-typegen]\nsources = ["s"]\nout = "out"\n'
ENTRY = '[tool.mcp-typegen.extensions."com.example/lids"]\n'


@pytest.fixture
def generate(cli):
    support.write("s/2030-01-01/schema.ts", CORE)
    support.write("s/2031-01-01/schema.ts", CORE + LID)
    support.write("s/2032-01-01/schema.ts", CORE + LID)
    support.write("s/next/schema.ts", CORE + LID)
    support.write("lids/schema.ts", SCHEMA)

    def run(entry=""):
        support.write("pyproject.toml", f'{HEAD}{ENTRY}source = "lids"\n{entry}')
        return cli("generate")

    return run


def homes(name="lids"):
    return sorted(path.parts[1][:5] for path in Path("out").glob(f"*/extensions/{name}"))


def senders(revision="2032-01-01"):
    core = support.load("out").revision(revision)
    module = importlib.import_module(f"{core.__name__}.extensions.lids")
    return {name: sorted(method.senders) for name, method in module.METHODS.items()}


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("", ["next", "v2030", "v2031", "v2032"]),
        ('revisions = ["2031-01-01"]', ["v2031"]),
        ('revisions = [">=2031-01-01"]', ["next", "v2031", "v2032"]),
        ('revisions = ["2030-01-01", ">=2031-06-01"]', ["next", "v2030", "v2032"]),
        ('meta = { "Lid._meta.colour" = "Colour" }', ["next", "v2031", "v2032"]),
    ],
)
def test_the_revisions_of_an_extension(generate, entry, expected):
    assert (generate(entry).code, homes()) == (0, expected)


@pytest.mark.parametrize("has_a_copy_of_the_core", [False, True])
def test_a_revision_that_lacks_an_imported_name_is_left_out(generate, has_a_copy_of_the_core):
    support.write("lids/schema.ts", SCHEMA.replace("Pot", "Lid"))
    if has_a_copy_of_the_core:
        support.write("lids/core.ts", CORE + LID)
    done = generate()
    assert (done.code, done.err, homes()) == (0, "", ["next", "v2031", "v2032"])


def test_a_later_release_that_does_not_fit_is_named_and_takes_nothing_away(generate):
    support.write("s/2033-01-01/schema.ts", LID)
    done = generate()
    assert "warning: 2033-01-01 is left without com.example/lids" in done.err
    assert homes() == ["next", "v2030", "v2031", "v2032"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('senders = { "lid/lift" = ["sever"] }', "unknown party 'sever'; did you mean 'server'?"),
        ('senders = { "lid/lift" = ["Client"] }', "unknown party 'Client'; did you mean 'client'?"),
        ('senders = { "lid/lift" = ["both"] }', "the parties are client, server."),
        ('senders = { "lid/lift" = ["cok"] }\nparties = ["cook"]', "did you mean 'cook'?"),
        ('senders = { "lid/lift" = ["guest"] }\nparties = ["cook"]', "unknown party 'guest'"),
        ('senders = { "lid/lfit" = ["client"] }', "no method 'lid/lfit'; did you mean 'lid/lift'?"),
        ('parties = ["the cook"]', "one word in lower case"),
        ('revisions = [">=2031"]', "needs a release's date"),
        ('settings = "Color"', "no type 'Color'; did you mean 'Colour'?"),
        ('meta = { "Pot.colour" = "Colour" }', 'like "Tool._meta.key"'),
        ('meta = { Pot._meta.colour = "Colour" }', "with its quotes"),
        ('meta = { "Pot._meta.colour" = "Color" }', "no type 'Color'; did you mean 'Colour'?"),
        ('meta = { "Pott._meta.colour" = "Colour" }', "no type 'Pott'; did you mean 'Pot'?"),
        ('meta = { "Cup._meta.colour" = "Colour" }', "Cup has no _meta"),
        (
            'meta = { "Lid._meta.colour" = "Colour" }\nrevisions = [">=2030-01-01"]',
            "2030-01-01 has no type 'Lid'",
        ),
    ],
)
def test_a_wrong_entry_is_refused_at_its_line(generate, here, entry, cause):
    done = generate(entry)
    assert (done.code, (here / "out").exists()) == (2, False)
    assert done.err.startswith("pyproject.toml:6:")
    assert cause in done.err


@pytest.mark.parametrize(
    ("entry", "lift", "drop"),
    [
        ('senders = { "lid/lift" = ["client"] }', ["client"], ["client", "server"]),
        ('senders = { "lid/lift" = ["cook"] }', ["cook"], ["cook"]),
        (
            'parties = ["observer"]\nsenders = { "lid/lift" = ["client", "observer"] }',
            ["client", "observer"],
            ["client", "server"],
        ),
    ],
)
def test_parties(generate, entry, lift, drop):
    assert generate(entry).code == 0
    assert senders() == {"lid/lift": lift, "lid/drop": drop}


PUBLISHED = f"""{ENTRY}source = "schema.ts"
revisions = ["2029-01-01", "2032-01-01"]
senders = {{ "lid/lift" = ["client"], "lid/drop" = ["server"] }}
"""


@pytest.mark.usefixtures("generate")
@pytest.mark.parametrize("path", ["lids", "lids/schema.ts", "main:lids/schema.ts"])
def test_a_published_entry_needs_one_flag(cli, here, path):
    support.write("lids/pyproject.toml", "\ufeff" + PUBLISHED.replace("\n", "\r\n"))
    support.commit(here)
    assert cli("generate", "s", "--out", "out", f"--extension=com.example/lids={path}").code == 0
    assert (homes(), senders()) == (["v2032"], {"lid/lift": ["client"], "lid/drop": ["server"]})


@pytest.mark.usefixtures("generate")
def test_the_diff_knows_a_published_extension_without_a_flag(cli):
    for folder, text in (("v1", SCHEMA), ("v2", SCHEMA.replace("of: Pot", "of: Pot; by: 1"))):
        support.write(f"{folder}/schema.ts", text)
        support.write(f"{folder}/pyproject.toml", f'{ENTRY}source = "schema.ts"')
    done = cli("diff", "v1", "v2", "--core", "s/2032-01-01")
    assert (done.code, "two versions of com.example/lids" in done.out) == (1, True)


def test_a_run_that_removes_an_extension_names_it(cli, generate):
    generate()
    support.write("pyproject.toml", HEAD)
    assert cli("generate").out.endswith(", with the extensions lids\n")


def test_the_users_entry_wins_over_the_published_one(generate):
    support.write("lids/pyproject.toml", PUBLISHED)
    generate('revisions = ["2031-01-01"]\nsenders = { "lid/drop" = ["client"] }')
    assert homes() == ["v2031"]
    assert senders("2031-01-01") == {"lid/lift": ["client"], "lid/drop": ["client"]}


def test_a_published_entry_is_blamed_for_its_own_faults(generate):
    support.write("lids/pyproject.toml", PUBLISHED + 'settings = "Nope"')
    assert generate().err.startswith(f"{Path('lids/pyproject.toml')}:5:1: error:")


def test_a_published_entry_under_another_identifier_is_pointed_out(generate):
    support.write("lids/pyproject.toml", PUBLISHED.replace("/lids", "/lid"))
    assert generate().err.count("calls this extension com.example/lid,") == 1


def test_the_pinned_extensions_need_only_their_identifiers(cli):
    flags = [f"--extension={support.TASKS}", f"--extension={APPS}"]
    done = cli("generate", "2025-03-26", "2025-06-18", "2026-07-28", "--out", "out", *flags)
    assert done.err.count("ui: using the built-in snapshot") == 1
    assert (homes("tasks"), homes("ui")) == (["v2026"], ["v2025", "v2026"])


def test_the_snapshot_of_apps_equals_its_source_on_the_oldest_revision_too():
    options = Options(support.builtin("2025-06-18"))
    source = load(Located("ui", OnDisk(support.pinned_file(APPS))), options).schema
    stored = load(Located("ui", OnDisk(pins.pins()[APPS].snapshot), True), options).schema
    assert stored.own() == snapshot.loads(snapshot.dumps(source), "ui").own()


def test_the_address_of_a_pinned_package():
    pin, path = pins.pins()[APPS], "dist/src/spec.types.d.ts"
    assert pin.url(pins.BASE_URL).endswith(f"/npm/@modelcontextprotocol/ext-apps@2.2.0/{path}")
    assert pin.url("http://m/") == f"http://m/@modelcontextprotocol/ext-apps/2.2.0/{path}"
