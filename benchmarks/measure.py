"""Takes turns between two pieces of work, and compares their best times."""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

_LAUNCHER = Path(__file__).with_name("launcher.py")


class Cost(NamedTuple):
    """What one turn took."""

    seconds: float
    megabytes: float = 0
    """The peak resident memory of its largest process."""


@dataclass(frozen=True, slots=True)
class Row:
    """One figure."""

    work: str
    ours: str
    other: str
    ratio: str


def processes(*commands: Sequence[object], allowed: Sequence[int] = (0,)) -> Cost:
    """Run commands one after another, with bytecode caches on, as installed programs have."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    total, peak = 0.0, 0
    for command in commands:
        words = [str(word) for word in command]
        launch = [sys.executable, "-I", "-S", str(_LAUNCHER), *words]
        with tempfile.TemporaryFile() as output:
            done = subprocess.run(
                launch, stdout=subprocess.PIPE, stderr=output, env=environment, check=False
            )
            if done.returncode != 0 or int(done.stdout.split()[0]) not in allowed:
                output.seek(0)
                raise SystemExit(f"{words} failed:\n{output.read().decode(errors='replace')}")
        _, seconds, kilobytes = done.stdout.split()
        total, peak = total + float(seconds), max(peak, int(kilobytes))
    return Cost(total, peak / 1024)


def alternate(rounds: int, *works: Callable[[], Cost]) -> list[Cost]:
    """Return each work's shortest time and highest memory, after a turn that does not count.

    Other load on a machine only ever adds time, and hits short runs unevenly.
    """
    turns = [[work() for work in works] for _ in range(rounds + 1)][1:]
    return [
        Cost(min(c.seconds for c in costs), max(c.megabytes for c in costs))
        for costs in zip(*turns, strict=True)
    ]


def calls(rounds: int, *works: Callable[[], object]) -> list[Cost]:
    """Measure the CPU time of calls in many short turns, so that a busy moment hits both sides."""

    def turn(work: Callable[[], object], number: int) -> Cost:
        return Cost(timeit.timeit(work, timer=time.process_time, number=number) / number)

    works[0]()
    number = max(1, int(0.001 / turn(works[0], 10).seconds))
    return alternate(200 * rounds, *(partial(turn, work, number) for work in works))


def duration(seconds: float) -> str:
    """Write a time in the unit that suits it."""
    units = ("s", 1), ("ms", 1e3), ("µs", 1e6), ("ns", 1e9)
    unit, scale = next(((u, s) for u, s in units if seconds * s >= 1), units[-1])
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def faster(work: str, ours: Cost, other: Cost) -> Row:
    """Compare two times, of which ours should be the shorter."""
    times = duration(ours.seconds), duration(other.seconds)
    return Row(work, *times, f"{other.seconds / ours.seconds:.2f}x as fast")


def longer(work: str, ours: Cost, other: Cost) -> Row:
    """Compare two times, of which ours may be the longer."""
    times = duration(ours.seconds), duration(other.seconds)
    return Row(work, *times, f"{ours.seconds / other.seconds:.2f}x as long")


def memory(work: str, ours: Cost, other: Cost) -> Row:
    """Compare two peaks of memory."""
    peaks = f"{ours.megabytes:.0f} MB", f"{other.megabytes:.0f} MB"
    return Row(work, *peaks, f"{ours.megabytes / other.megabytes:.2f}x as much")
