"""Docstrings never turn into links unnoticed."""

import pytest

from tests import support

RELEASE = "2024-11-05"
FROM_CHECKOUT = ("generate", RELEASE, "--out", "wire", "--spec", "spec")


@pytest.fixture
def checkout(here):
    support.write(f"spec/schema/{RELEASE}/schema.ts", "/** A pot. */ export interface Pot {}")


@pytest.mark.parametrize(("setting", "flags"), [('docs = "full"', []), ("", ["--docs", "full"])])
def test_prose_that_was_asked_for_needs_the_text(cli, here, setting, flags):
    support.write("pyproject.toml", f"[tool.mcp-typegen]\n{setting}")
    done = cli("generate", RELEASE, "--out", "wire", *flags)
    assert (done.code, (here / "wire").exists()) == (2, False)
    assert "run 'mcp-typegen fetch'" in done.err


def test_an_extension_needs_its_text_too(cli):
    support.write("2026-07-28/schema.ts", support.pinned_file("2026-07-28").read_text("utf-8"))
    flags = ["--out", "wire", "--docs", "full", "--extension", support.TASKS]
    done = cli("generate", "2026-07-28/", *flags)
    assert (done.code, "only a snapshot of tasks," in done.err) == (2, True)


def test_a_package_keeps_its_prose_where_the_text_is_missing(cli, checkout):
    assert cli(*FROM_CHECKOUT).code == 0
    before = support.tree("wire")
    done = cli("generate", RELEASE, "--out", "wire")
    assert (done.code, support.tree("wire")) == (2, before)
    assert "run 'mcp-typegen fetch', or give --docs links" in done.err
    done = cli("generate", "wire/v2024_11_05", "--out", "wire")
    assert (done.code, "give the schema.ts itself" in done.err) == (2, True)
    assert cli("generate", RELEASE, "--out", "wire", "--docs", "links").code == 0


@pytest.mark.parametrize("flags", [[], ["--docs", "links"]])
def test_one_line_tells_of_the_snapshots_and_of_how_to_get_prose(cli, flags):
    for _ in range(2):
        done = cli("generate", RELEASE, "2025-03-26", "--out", "wire", *flags)
        (note,) = done.err.splitlines()
        assert (done.code, "run 'mcp-typegen fetch'" in note) == (0, True)
        assert note.startswith("2024-11-05, 2025-03-26: using the built-in snapshot")
