"""Runs the SDK's tests without and with the swap, and fails on a difference that is not listed."""

import argparse
import sys
import tomllib
from pathlib import Path

import platformdirs

from .sdk import EDITS, GLUE, VERSION, Sdk
from .verdict import judge, read_run

FAILURES = Path(__file__).with_name("failures.toml")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m sdk_trial", description=__doc__)
    parser.add_argument(
        "--folder",
        type=Path,
        default=platformdirs.user_cache_path("mcp-typegen") / f"sdk-trial-{VERSION}",
        help="where the SDK, its environment and the logs are kept",
    )
    sdk = Sdk(parser.parse_args().folder.absolute())
    before, after = sdk.folder / "before.xml", sdk.folder / "after.xml"

    sdk.install()
    if not before.exists():
        print(f"Running the tests of mcp {VERSION} as it is", flush=True)
        sdk.restore()
        sdk.test(before)
    removed = sdk.swap()
    print("Running them on the generated package", flush=True)
    sdk.test(after)

    verdict = judge(read_run(before), read_run(after), tomllib.loads(FAILURES.read_text("utf-8")))
    glue = [line for file in GLUE.glob("*.py") for line in file.read_text("utf-8").splitlines()]
    print(
        f"\n{len(glue)} lines of glue, {glue.count('')} of them blank, replace {removed:,} lines."
    )
    print(f"{len(EDITS)} more lines of the SDK are edited.")
    ratio = sdk.import_ratio()
    print(f"`import mcp` takes {ratio:.2f} times the CPU time that it did.")
    if ratio > 1:
        verdict.problems.append("the import takes longer than before")
    print(*verdict.summary, sep="\n")
    for problem in verdict.problems:
        print(f"error: {problem}", file=sys.stderr)
    print(f"The logs are in {sdk.folder}.")
    return 1 if verdict.problems else 0


if __name__ == "__main__":
    sys.exit(main())
