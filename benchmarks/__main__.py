"""`make bench`: prints a Markdown table of figures against peers."""

import argparse
import contextlib
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    bad_messages,
    commands,
    functions,
    impact,
    jobs,
    messages,
    scale,
    session,
    traffic,
)

_GROUPS = {
    "session": session.rows,
    "functions": functions.rows,
    "jobs": jobs.rows,
    "commands": commands.rows,
    "messages": messages.rows,
    "bad-messages": bad_messages.rows,
    "scale": scale.rows,
    "traffic": traffic.rows,
    "impact": impact.rows,
}


def main() -> None:
    """Run the groups that were asked for."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", choices=_GROUPS, action="append", help="run just this group")
    parser.add_argument("--rounds", type=int, default=7, help="turns for each command")
    given = parser.parse_args()
    print("| Work | Ours | Other | Ratio |\n| --- | --- | --- | --- |")
    for name in given.only or _GROUPS:
        # In an empty folder, no command finds a configuration, or an import among other output.
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for row in _GROUPS[name](given.rounds, Path(folder)):
                print(f"| {row.work} | {row.ours} | {row.other} | {row.ratio} |")
                sys.stdout.flush()


main()
