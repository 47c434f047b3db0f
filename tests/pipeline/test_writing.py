"""Runs that are killed, and runs that meet."""

import itertools
import os
import queue
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from codegen.errors import InputError
from codegen.pipeline import folder_lock, swap
from tests import support
from tests.pipeline.folders import everything, is_killed, writer

OLD = {".": {"__init__.py": "a"}, "a": {"a/deep/m.py": "1"}}
NEW = {".": {"__init__.py": "b"}, "b": {"b/deep/m.py": "2"}}
OTHER = {".": {"__init__.py": "c"}, "c": {"c/m.py": "3"}}

pytestmark = pytest.mark.usefixtures("here")


def start_again(*, with_package=True):
    shutil.rmtree("project", ignore_errors=True)
    os.mkdir("project")
    if with_package:
        writer(OLD, reports="reports").write()
        for name in ("out/notes.txt", "out/.staged-by_a_user/x", "out/.staged-abcd1234/x"):
            support.write(f"project/{name}", "mine")


def after(*runs, **start):
    """Return what the project holds when these runs are not interrupted."""
    start_again(**start)
    for run in runs:
        run.write()
    return everything("project")


def each_kill(run, prepare):
    """Yield after each way to kill a run, with the project as the kill left it."""
    for step in itertools.count():
        prepare()
        if not is_killed(run.write, step):
            return
        yield step


@pytest.mark.parametrize(
    ("with_package", "following"),
    [
        pytest.param(True, writer(NEW, reports="reports"), id="the same options"),
        pytest.param(True, writer(OTHER), id="other sources and no reports"),
        pytest.param(True, writer({}, keep=[".", "a", "b"]), id="every part is kept"),
        pytest.param(False, writer(OTHER, reports="elsewhere"), id="a first run"),
    ],
)
def test_after_a_kill_at_any_step_the_next_run_leaves_nothing_behind(with_package, following):
    killed = writer(NEW, reports="reports")
    undone = after(following, with_package=with_package)
    finished = after(killed, following, with_package=with_package)
    for step in each_kill(killed, lambda: start_again(with_package=with_package)):
        assert [update.warnings for update in following.write() if update.warnings] == []
        found = everything("project")
        # Each of the two folders is whole, but a kill can fall between their last steps.
        for folder in ("out", "reports", "elsewhere"):
            wholes = [under(folder, undone), under(folder, finished)]
            assert under(folder, found) in wholes, step
        assert all(update.is_up_to_date for update in following.check())
    assert step > 30


def under(folder, found):
    return {name: data for name, data in found.items() if Path(name).parts[0] == folder}


def test_check_fails_while_anything_is_left_and_removes_nothing():
    runs = [writer(OLD, reports="reports"), writer(NEW, reports="reports")]
    states = [after(run) for run in runs]
    verdicts = set()
    for step in each_kill(runs[1], start_again):
        left = everything("project")
        for run, clean in zip(runs, states, strict=True):
            passes = all(update.is_up_to_date for update in run.check())
            assert passes == (left == clean), step
            verdicts.add(passes)
        assert everything("project") == left
    assert verdicts == {True, False}


def kill_before_the_last_step():
    """Leave the new files in place, with the journal still there."""
    for _ in each_kill(writer(NEW), start_again):
        if not os.path.exists("project/out/a") and os.path.exists("project/out/b/deep/m.py"):
            assert list(Path("project/out").glob(".staged-*/journal.json"))
            return
    pytest.fail("no kill fell there")


def test_the_recovery_may_be_killed_too():
    following = writer(OTHER)
    expected = after(following)
    kill_before_the_last_step()
    os.rename("project", "killed")

    def restore():
        shutil.rmtree("project", ignore_errors=True)
        shutil.copytree("killed", "project")

    for step in each_kill(following, restore):
        following.write()
        assert everything("project") == expected, step
    assert step > 30


def test_what_the_user_writes_after_a_kill_stays():
    kill_before_the_last_step()
    support.write("project/out/b/deep/m.py", "mine")
    support.write("project/out/a/deep/m.py", "mine too")
    writer(OTHER).write()
    assert support.tree("project/out/b") == {"deep/m.py": b"mine"}
    assert support.tree("project/out/a") == {"deep/m.py": b"mine too"}


def test_the_command_recovers_from_a_kill(cli):
    for name in ("a", "b", "c"):
        support.write(f"{name}.ts", "export interface Pot { size: number }")
    cli("generate", "a.ts", "--out", "out")
    cli("generate", "c.ts", "--out", "expected", "--docs", "none")
    for step in itertools.count(0, 5):
        assert is_killed(lambda: cli("generate", "b.ts", "--out", "out"), step)
        if os.path.exists("out/b"):
            break
    done = cli("generate", "a.ts", "--out", "out", "--check")
    assert done.code == 1
    assert "left by an interrupted run: out/.staged-" in done.out
    assert cli("generate", "c.ts", "--out", "out", "--docs", "none")[::2] == (0, "")
    assert everything("out") == everything("expected")


def test_a_staging_folder_that_version_0_1_left_is_removed():
    expected = after()
    support.write("project/out/.staged-k3_x9q0z/new-0", "half")
    assert not writer(OLD).check()[0].is_up_to_date
    writer(OLD).write()
    assert everything("project") == expected


@pytest.mark.parametrize("journal", ["{", '[{"name": "../x", "existed": false, "new_hash": ""}]'])
def test_a_journal_that_cannot_be_trusted_is_refused(journal):
    start_again()
    support.write("project/out/.staged-00000000/journal.json", journal)
    with pytest.raises(InputError, match="journal.json is damaged"):
        writer(OLD).write()


@pytest.mark.parametrize("folder", ["out", "reports"])
def test_a_run_waits_for_the_holder_of_either_folder(folder):
    before, notes = after(), queue.Queue()
    with ThreadPoolExecutor() as pool:
        with folder_lock.held(Path("project", folder), print):
            waiting = pool.submit(writer(NEW, reports="reports", say=notes.put).write)
            assert notes.get(timeout=60) == f"project/{folder}: waiting for another run to finish"
            assert before.items() <= everything("project").items()
        waiting.result()
    assert everything("project") == after(writer(NEW, reports="reports"))


@pytest.mark.parametrize("action", ["write", "check"])
def test_a_run_that_waited_sees_what_the_other_one_wrote(action, monkeypatch):
    notes, waiting, real = queue.Queue(), [], swap.apply
    expected = after(writer(NEW))
    start_again()
    second = writer(NEW, say=notes.put)
    with ThreadPoolExecutor() as pool:

        def apply_once_the_second_run_waits(changes):
            monkeypatch.setattr(swap, "apply", real)
            waiting.append(pool.submit(getattr(second, action)))
            notes.get(timeout=60)
            real(changes)

        monkeypatch.setattr(swap, "apply", apply_once_the_second_run_waits)
        writer(OTHER if action == "write" else NEW).write()
        (update,) = waiting[0].result()
    assert update.is_up_to_date == (action == "check")
    assert everything("project") == expected


def test_many_runs_at_once_leave_one_whole_package():
    runs = [writer(parts, reports="reports") for parts in (OLD, NEW, OTHER)]
    outcomes = [after(run, with_package=False) for run in runs]
    start_again(with_package=False)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda run: run.write(), runs * 6))
    assert everything("project") in outcomes


def test_two_commands_at_once_take_turns():
    for name in ("a", "b"):
        support.write(f"{name}.ts", "export interface Pot { size: number }")
    with folder_lock.held(Path("out"), print):
        commands = []
        for name in ("a", "b"):
            command = [sys.executable, "-m", "codegen", "generate", f"{name}.ts", "--out", "out"]
            commands.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        for command in commands:
            assert "waiting for another run" in command.stderr.readline()
    for command in commands:
        command.communicate()
        assert command.returncode == 0
    (revision,) = support.load("out").REVISIONS
    assert {"a", "b", folder_lock.FILE} & set(os.listdir("out")) == {revision}


def test_a_failed_first_run_leaves_no_folder():
    def refuse():
        raise InputError("no")

    with pytest.raises(InputError):
        replace(writer(NEW, reports="deep/reports"), targets=refuse).write()
    assert not os.path.exists("project")
