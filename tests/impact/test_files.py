"""Which files are read, and how."""

import os
from pathlib import Path

import pytest

from codegen.errors import InputError
from tests import support
from tests.impact.marked import mcp

pytestmark = pytest.mark.usefixtures("here")

USE = "from mcp.types import PingRequest\n"


def places(*paths):
    impact = mcp().check([Path(each) for each in paths])
    return [(each.file.as_posix(), each.line, each.column) for each in impact.findings]


def test_environments_generated_packages_and_ignored_files_are_skipped():
    support.write(".gitignore", "build/\n*_local.py\n")
    support.write("app/main.py", USE)
    support.commit(".")
    for name in ("env/lib/a.py", "wire/__init__.py", "build/a.py", "app/a_local.py", "new.py"):
        support.write(name, USE)
    support.write("env/pyvenv.cfg", "")
    support.write("wire/mcp-typegen.json", "{}")
    assert [file for file, *_ in places(".", "app/main.py")] == ["app/main.py", "new.py"]
    named = places("build", "app/a_local.py", "env/lib", "wire/__init__.py")
    assert [file for file, *_ in named] == ["app/a_local.py", "build/a.py", "env/lib/a.py"]


def test_one_file_is_read_with_what_it_imports():
    support.write("shop/__init__.py", "")
    support.write("shop/a.py", "from .b import Probe")
    support.write("shop/b.py", "from shop.a import *\nfrom shop.c import Probe")
    support.write("shop/c.py", "from mcp.types import PingRequest as Probe")
    assert places("shop/a.py") == [("shop/a.py", 1, 16)]


TEXT = 'import mcp.types\n\x0c\nnote = "café"; mcp.types.PingRequest\n'


@pytest.mark.parametrize(
    "data",
    [
        f"#\n{TEXT}".encode(),
        f"#\n{TEXT}".encode("utf-8-sig"),
        f"#\n{TEXT}".replace("\n", "\r\n").encode(),
        f"#\n{TEXT}".replace("\n", "\r").encode(),
        f"# -*- coding: latin-1 -*-\n{TEXT}".encode("latin-1"),
    ],
    ids=["plain", "mark", "crlf", "cr", "latin-1"],
)
def test_a_file_is_read_as_python_reads_it(data):
    support.write("app.py", data)
    assert places("app.py") == [("app.py", 4, 26)]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("x = 1\ndef (:", "line 2: invalid syntax"),
        ("import mcp\nlater syntax X = 1", "read as Python 3."),
        (b"x = 1\n\n\ny = '\xe9'", "can't decode"),
        ("# coding: nonsense\n", "unknown encoding"),
        (b"x = 1\0", "null bytes"),
        ("import mcp\nx = 1" + " + 1" * 100_000, "nested too deeply"),
        ("#" * (9 << 20), "larger than the limit"),
    ],
    ids=["syntax", "newer", "bytes", "coding", "null", "deep", "large"],
)
def test_a_bad_file_is_named_and_the_run_goes_on(data, reason):
    support.write("a.py", f"import bad\n{USE}")
    support.write("bad.py", data)
    support.write("c.py", USE)
    impact = mcp().check([Path()])
    ((file, why),) = [(each.file.name, each.reason) for each in impact.unread]
    assert (file, len(impact.findings), impact.files_read) == ("bad.py", 2, 2)
    assert reason in why


def test_links_and_pipes_do_not_stop_the_run():
    os.symlink("nowhere", "broken.py")
    os.symlink(".", "loop")
    os.mkfifo("pipe.py")
    assert [each.file.name for each in mcp().check([Path()]).unread] == ["broken.py", "pipe.py"]


def test_code_is_never_run():
    support.write("app.py", f"import trap\n{USE}")
    support.write("trap.py", "open('ran', 'w')")
    assert places(".") == [("app.py", 2, 23)]
    assert not Path("ran").exists()


def test_a_comment_silences_its_line():
    ignore = "# mcp-typegen: ignore"
    lines = [f"{USE.strip()}  # noqa {ignore}", f"PingRequest('{ignore}')", f"PingRequest {ignore}"]
    support.write("app.py", "\n".join(lines))
    assert places(".") == [("app.py", 2, 1)]


def test_a_missing_path_is_refused():
    with pytest.raises(InputError, match="no file or folder 'scr'"):
        places("scr")


def test_a_large_package_without_mcp_is_clean():
    import asyncio
    import logging
    import xmlrpc

    impact = mcp().check([Path(each.__file__).parent for each in (asyncio, logging, xmlrpc)])
    assert (impact.findings, impact.unread) == ((), ())
    assert impact.files_read > 30
