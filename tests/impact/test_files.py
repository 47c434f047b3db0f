"""Which files are read, and how."""

import os
from pathlib import Path

import pytest

from codegen.errors import InputError
from codegen.impact import run
from tests import support
from tests.impact.marked import check, mcp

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


def test_a_linked_folder_is_read_once_and_by_its_own_path_if_it_has_one():
    support.write("app/real/a.py", USE)
    support.write("common/b.py", USE)
    os.symlink("real", "app/alias")
    os.symlink("../common", "app/shared")
    os.symlink("../app", "common/back")
    assert [file for file, *_ in places("app")] == ["app/real/a.py", "app/shared/b.py"]


@pytest.mark.parametrize("name", ["serve", "serve.cgi", "serve.pyi"])
def test_a_script_is_read_whatever_its_name(name):
    support.write(name, f"#!/usr/bin/env python\n{USE}")
    assert places(name) == [(name, 2, 23)]


@pytest.mark.parametrize("paths", [["."], ["app/a.py", "app/templates/new/b.py", "app/old_c.py"]])
def test_skipped_files_and_folders(paths):
    for name in ("app/a.py", "app/templates/new/b.py", "app/old_c.py"):
        support.write(name, USE)
    impact = mcp().check(list(map(Path, paths)), ["app/templates/", "old_*.py"])
    assert [each.file.name for each in impact.findings] == ["a.py"]


@pytest.mark.parametrize("extra", ["shop/__init__.py", "shop/tools/mcp/types.py", "shop/mcp.py"])
def test_a_folder_that_is_named_like_the_sdk_does_not_hide_it(extra):
    client = """
        import mcp.types
        from mcp import ClientSession
        from mcp.client.session import ClientSession as Again

        class Context:
            async def info(self): ...

        async def start(one: ClientSession, two: Again, own: Context):
            await one.send_ping()  # breaking ping
            await two.send_ping()  # breaking ping
            await own.info()
            return mcp.types.PingRequest  # breaking ping
    """
    package = {"shop/tools/mcp/__init__.py": "from .client import *"}
    check("", files=package | {"shop/tools/mcp/client.py": client, extra: ""})


def test_a_projects_own_package_named_mcp_is_still_followed():
    files = {"mcp/__init__.py": "", "mcp/link.py": "from fastmcp import Client\nlink = Client()"}
    check("from mcp.link import link\nlink.ping()  # breaking ping", files=files)


@pytest.mark.parametrize(
    ("core", "scanned"),
    [
        ("memcpy(a, b)", []),
        ("# Not MCP, and not jsonrpc.", ["core.py"]),
        ('URLS = ["tasks/list"]', ["core.py"]),
        ("import mcp", ["core.py", "user.py"]),
    ],
)
def test_only_files_that_could_use_the_protocol_are_kept_in_memory(monkeypatch, core, scanned):
    support.write("core.py", core)
    support.write("user.py", "import core")
    seen = []
    monkeypatch.setattr(run, "scan", lambda module, *_: seen.append(module.scope.file.name) or [])
    assert (mcp().check([Path()]).files_read, seen) == (2, scanned)


def test_the_case_of_a_suffix_does_not_matter():
    support.write("app/SERVER.PY", USE)
    assert places("app") == [("app/SERVER.PY", 1, 23)]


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
