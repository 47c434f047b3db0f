"""Changes that fail, and what the files are like afterwards."""

import errno
import itertools
import os
import shutil
from pathlib import Path

import pytest

from codegen.errors import InputError
from codegen.pipeline import swap
from tests import support
from tests.pipeline.folders import everything, writer

OLD = {"a": {"a/m.py": "1"}, "b": {"b/m.py": "1"}}
NEW = {"b": {"b/m.py": "2"}, "c": {"c/deep/m.py": "2"}}

pytestmark = pytest.mark.usefixtures("here")


def test_a_full_disk_at_any_write_names_the_file_and_changes_nothing(monkeypatch):
    writer(OLD, reports="reports").write()
    before, real, messages = everything("project"), Path.write_bytes, []
    for room in itertools.count():
        writes = itertools.count()

        def write(path, data, writes=writes, room=room):
            if path.is_relative_to("project") and next(writes) >= room:
                real(path, data[:1])
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(path, data)

        monkeypatch.setattr(Path, "write_bytes", write)
        try:
            writer(NEW, reports="reports").write()
            break
        except InputError as error:
            messages.append(str(error))
        assert everything("project") == before
    assert all(message.startswith("error: cannot write project/") for message in messages)
    for name in ("out/c/deep/m.py", "out/mcp-typegen.json", "reports/index.md"):
        cause = "No space left on device; nothing was changed"
        assert f"error: cannot write project/{name}: {cause}" in messages


def test_a_file_where_a_folder_belongs_stays():
    writer(OLD).write()
    support.write("project/out/c", "mine")
    before = everything("project")
    with pytest.raises(InputError, match="cannot write project/out/c/deep/m.py"):
        writer(NEW).write()
    assert everything("project") == before


@pytest.mark.parametrize("linked", ["c", "c/deep"])
def test_a_dropped_folder_that_is_a_link_is_refused_before_any_change(here, linked):
    writer(NEW).write()
    shutil.move(f"project/out/{linked}", "project/shared")
    os.symlink(here / "project/shared", f"project/out/{linked}")
    before = everything("project")
    with pytest.raises(InputError, match=f"out/{linked} is no longer generated, but it is a sym"):
        writer(OLD).write()
    assert everything("project") == before
    os.remove(f"project/out/{linked}")
    writer(OLD).write()
    assert list(support.tree("project/shared").values()) == [b"2"]


def test_a_linked_folder_that_is_still_generated_is_written_through(here):
    writer({"b": {"b/m.py": "1", "b/gone.py": "1"}}).write()
    shutil.move("project/out/b", "project/shared")
    os.symlink(here / "project/shared", "project/out/b")
    writer(NEW).write()
    assert support.tree("project/shared") == {"m.py": b"2"}
    assert os.path.islink("project/out/b")


def test_only_the_caches_of_moved_files_are_removed():
    writer(OLD).write()
    for name in ("a/__pycache__/m.x.pyc", "b/__pycache__/m.x.pyc", "b/__pycache__/notes.txt"):
        support.write(f"project/out/{name}", "")
    writer({"c": NEW["c"]}).write()
    assert not os.path.exists("project/out/a")
    assert everything("project/out/b") == {"__pycache__": None, "__pycache__/notes.txt": b""}


def test_files_are_staged_in_a_folder_with_ordinary_permissions(monkeypatch):
    """On Windows a file keeps the permissions of the folder in which it was made."""
    modes, real = set(), Path.replace

    def move(source, target):
        modes.add(source.parent.stat().st_mode & 0o777)
        return real(source, target)

    monkeypatch.setattr(Path, "replace", move)
    umask = os.umask(0o022)
    try:
        swap.apply({Path("out"): {"m.py": "1"}})
    finally:
        os.umask(umask)
    assert (modes, os.stat("out/m.py").st_mode & 0o777) == ({0o755}, 0o644)
