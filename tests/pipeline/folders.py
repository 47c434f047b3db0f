"""Small runs that need no emitter, and a way to kill one at an exact step."""

import os
import signal
import sys
import traceback
from pathlib import Path

from codegen.pipeline.output import Job, Target
from codegen.pipeline.writing import Writer

_CHANGES_TO_DISK = {"os.mkdir", "os.rename", "os.remove", "os.rmdir"}


def job(name, files):
    return Job(name, files, {}, lambda: files)


def writer(parts, *, reports=None, keep=(), say=print):
    """Make a run that writes these parts into `project/out`, and a report of them elsewhere."""
    package = Path("project/out")
    targets = [Target(package, [job(name, files) for name, files in parts.items()], {}, keep)]
    if reports is not None:
        reports = Path("project", reports)
        targets.append(Target(reports, [job("reports", {"index.md": repr(parts)})], {}))
    return Writer(package, reports, lambda: targets, lambda step: None, say)


def everything(folder):
    """Map each path under a folder to its bytes, or to None for a folder."""
    found = {}
    for path in Path(folder).rglob("*"):
        found[path.relative_to(folder).as_posix()] = None if path.is_dir() else path.read_bytes()
    return found


def _kill_at(step):
    """Kill this process before its change to the disk number `step`, counted from 0."""
    taken = 0

    def reach_step(last_act=lambda: None):
        nonlocal taken
        taken += 1
        if taken == step + 1:
            last_act()
            os.kill(os.getpid(), signal.SIGKILL)

    def hook(event, arguments):
        if event in _CHANGES_TO_DISK:
            reach_step()
        elif event == "open" and arguments[2] & os.O_CREAT:
            reach_step()
            # The file now exists, and nothing is in it yet.
            reach_step(lambda: os.open(arguments[0], arguments[2], 0o666))

    sys.addaudithook(hook)


def is_killed(work, step):
    """Do some work in a child process. Returns False if it finished before that step."""
    child = os.fork()
    if child == 0:
        try:
            _kill_at(step)
            work()
            os._exit(0)
        finally:
            traceback.print_exc()
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0
