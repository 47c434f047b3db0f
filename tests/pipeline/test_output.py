"""What `generate` does to the output folder."""

import json
import os
import shutil
from pathlib import Path

import pytest

from codegen import __version__, text
from codegen.emit import package
from tests import support

POT = "export interface Pot { size: number }"


@pytest.fixture
def generate(cli):
    for name in ("2030-01-01", "2031-01-01"):
        support.write(f"s/{name}/schema.ts", POT)

    def run(*more):
        return cli("generate", "s", "--out", "out", *more)

    assert run().code == 0
    return run


def edit():
    support.write("s/2031-01-01/schema.ts", POT.replace("size", "depth"))


def test_the_manifest_records_the_tool_the_options_and_the_sources(generate):
    manifest = json.loads(Path("out/mcp-typegen.json").read_text())
    assert (manifest["version"], manifest["options"]["docs"]) == (__version__, "full")
    assert manifest["parts"]["2030-01-01"]["sources"] == {"2030-01-01": text.sha256(POT)}


@pytest.fixture
def rendered(generate, monkeypatch):
    names, real = [], package.revision
    monkeypatch.setattr(
        package, "revision", lambda p: names.append(p.module.schema.name) or real(p)
    )
    return names


def test_a_rerun_renders_only_what_changed(generate, rendered):
    assert (generate().out, rendered) == ("out: up to date\n", [])
    edit()
    generate()
    assert rendered == ["2031-01-01"]
    before = support.tree("out")
    support.write("out/v2030_01_01/_models.py", "patched = True")
    os.remove("out/py.typed")
    assert "_models.py had been edited, and is replaced" in generate().err
    assert support.tree("out") == before


def test_a_rerun_renders_the_releases_that_a_deprecation_reaches(generate, rendered):
    pot = "export interface Pot {{ {} size: number }}\nexport interface Hob {{ pot: Pot }}"
    tagged = pot.format("/** @deprecated */")
    support.write("s/2030-01-01/schema.ts", pot.format(""))
    support.write("s/2031-01-01/schema.ts", tagged)
    support.write("s/2032-01-01/schema.ts", tagged)
    generate()

    rendered.clear()
    support.write("s/2030-01-01/schema.ts", pot.format("").replace("Pot", "Pan"))
    generate()
    assert rendered == ["2030-01-01"]
    assert "Pan.size" in Path("out/v2030_01_01/_deprecations.py").read_text()

    # Only the alignment can tell whether this is a rename, which keeps the older one's record.
    support.write("s/2032-01-01/schema.ts", tagged.replace("Pot", "Wok"))
    generate()
    rendered.clear()
    support.write("s/2032-01-01/schema.ts", pot.format("").replace("Pot", "Wok"))
    generate()
    assert "2030-01-01" in rendered
    assert generate("--check").code == 0


def test_check_shows_the_difference_and_writes_nothing(generate, cli, here):
    assert generate("--check")[:2] == (0, "out: up to date\n")
    edit()
    before = support.tree(here)
    done = generate("--check")
    assert done.code == 1
    assert "\n-    size: wire.Number\n+    depth: wire.Number\n" in done.out
    assert cli("generate", "s", "--out", "new", "--check").code == 1
    assert (support.tree(here), os.path.exists("new")) == (before, False)


def test_a_checkout_with_windows_line_ends_is_up_to_date(generate):
    for name, content in support.tree("out").items():
        support.write(f"out/{name}", content.replace(b"\n", b"\r\n"))
    assert generate("--check").code == 0


def test_only_the_tools_own_files_are_removed(generate):
    support.write("out/v2030_01_01/notes.txt", "mine")
    support.write("out/v2030_01_01/_methods.py", "mine too")
    shutil.rmtree("s/2030-01-01")
    assert "was edited, so it stays" in generate().err
    assert support.tree("out/v2030_01_01") == {"notes.txt": b"mine", "_methods.py": b"mine too"}
    os.rename("s/2031-01-01", "s/2032-01-01")
    assert "6 removed from v2031_01_01" in generate().out
    assert not os.path.exists("out/v2031_01_01")


def test_a_foreign_file_is_never_replaced(generate, cli):
    support.write("theirs/__init__.py", "mine")
    done = cli("generate", "s", "--out", "theirs")
    assert (done.code, support.tree("theirs")) == (2, {"__init__.py": b"mine"})
    assert "was not written by this tool" in done.err
    assert "is a file" in cli("generate", "s", "--out", "theirs/__init__.py").err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "upgrade mcp-typegen"),
        ({"format": "1"}, "damaged (a value has the wrong type)"),
        ({"parts": 1}, "damaged (a value has the wrong type)"),
        ({"parts": {"x": {"sources": {}}}}, "damaged (it lacks the key 'files')"),
        ({"parts": {"x": {"key": "", "sources": {}, "files": {"../s": ""}}}}, "outside its folder"),
    ],
)
def test_a_manifest_that_cannot_be_trusted(generate, change, cause):
    path = Path("out/mcp-typegen.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    done = generate()
    assert done.code == 2
    assert cause in done.err


def test_bad_input_leaves_the_old_package_whole(generate):
    before = support.tree("out")
    edit()
    support.write("s/2032-01-01/schema.ts", "export type A = Nope")
    support.write("s/2033-01-01/schema.ts", "export type A = {")
    done = generate()
    assert (done.code, done.err.count(": error: "), support.tree("out")) == (2, 2, before)


@pytest.mark.parametrize(("fault", "code"), [(KeyboardInterrupt, 130), (OSError, 2)])
def test_a_failure_at_any_move_leaves_the_old_package_whole(generate, monkeypatch, fault, code):
    before, real = support.tree("out"), Path.replace
    os.rename("s/2030-01-01", "s/2032-01-01")
    for step in range(100):
        moves = iter(range(1000))

        def move(source, target, moves=moves, step=step):
            real(source, target)
            if next(moves) == step:
                raise fault

        monkeypatch.setattr(Path, "replace", move)
        if (done := generate()).code == 0:
            break
        assert (done.code, support.tree("out")) == (code, before)
        assert not os.path.exists("out/v2032_01_01")
    assert step > 12
    assert support.load("out").REVISIONS == ("2031-01-01", "2032-01-01")
