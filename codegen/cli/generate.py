"""The commands that write: `generate` and `fetch`."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from codegen.cli import console, options
from codegen.config import Docs
from codegen.errors import InputError, printable
from codegen.pipeline import generate as pipeline
from codegen.pipeline import selection
from codegen.pipeline.output import Update
from codegen.sources import pins


def _surprises(package: Update, *, may_drop_unified: bool) -> Iterator[str]:
    """Yield a warning for each thing about the package that its user is unlikely to want."""
    name = package.folder.resolve().name
    if (package.folder / "pyproject.toml").exists():
        yield f"{package.folder} is a project's root; --out names the package's own folder"
    elif not name.isidentifier():
        yield f"no import statement can name a package called {name!r}"
    if package.changes.get("unified/__init__.py", "") is None and not may_drop_unified:
        yield "generate removes the unified models unless you pass --unified or set unified = true"


@click.command(
    short_help="Write a package of Pydantic models.",
    epilog=options.epilog(
        "generate 2026-07-28 --out wire",
        "generate 2025-11-25 2026-07-28 --unified --out my_sdk/wire",
        "generate --check",
    ),
)
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("--out", type=options.PATH, metavar="DIR", help="The package to write.")
@click.option(
    "--check",
    is_flag=True,
    help="Write nothing; show what differs, and exit 1 if anything does or a question is open.",
)
@click.option(
    "--docs",
    type=click.Choice(get_args(Docs)),
    help="What docstrings hold. [default: full, or links where the prose is missing]",
)
@click.option(
    "--unified/--no-unified",
    default=None,
    help="Also write one set of models for all releases, and their conversion. [default: off]",
)
@options.extension
@click.option(
    "--reports",
    type=options.PATH,
    metavar="DIR",
    help="Also write diffs, the deprecation registry and an index.",
)
@click.option(
    "--warn-on-validation/--no-warn-on-validation",
    default=None,
    help="Let validating and parsing warn of deprecated features. [default: on]",
)
@click.option(
    "--forward-deprecations/--no-forward-deprecations",
    default=None,
    help="Mark in older revisions what later releases deprecate. [default: on]",
)
@options.common
def generate(
    sources: Sequence[str], out: Path | None, check: bool, reports: Path | None, **flags: Any
) -> None:
    """Write a package of Pydantic models, with a sub-package for each revision."""
    loader = options.loader(reports=reports, **flags)
    configured = loader.settings.out
    folder = out or configured
    if folder is None:
        raise InputError("nowhere to write: give --out DIR, or set 'out' in [tool.mcp-typegen]")
    own_folder = configured is not None and configured.resolve() == folder.resolve()
    with console.progress() as progress:
        select = partial(selection.select, sources=sources, own_folder=own_folder)
        report_to = loader.settings.reports if own_folder else reports
        writer = pipeline.writer(loader, select, folder, report_to, progress)
        updates = writer.check() if check else writer.write()
    if not updates[0].is_up_to_date:
        for warning in _surprises(updates[0], may_drop_unified=flags["unified"] is False):
            console.say(f"warning: {warning}")
    if check:
        for line in (line for update in updates for line in update.differences()):
            print(printable(line))
    else:
        for warning in (warning for update in updates for warning in update.warnings):
            console.say(f"warning: {warning}")
    for update in updates:
        print(printable(update.summary(done=not check)))
    questions = pipeline.open_questions(updates[0])
    for line in questions.splitlines() if questions else ():
        console.say(line)
    if check and (questions or not all(update.is_up_to_date for update in updates)):
        sys.exit(1)


@click.command(
    short_help="Download the pinned schemas.",
    epilog=options.epilog("fetch", "fetch draft --ref main", sources=""),
)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--ref", metavar="COMMIT", help="Take the revisions from another upstream commit.")
@click.option(
    "--base-url",
    default=pins.BASE_URL,
    metavar="URL",
    help="A mirror that serves URL/OWNER/REPO/COMMIT/PATH.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.01, 86_400),
    default=30,
    metavar="SECONDS",
    help="The time allowed for each file. [default: 30]",
)
def fetch(names: Sequence[str], ref: str | None, base_url: str, timeout: float) -> None:
    """Download the pinned schemas into the user's cache, checking their SHA-256.

    A NAME is a revision or an extension. Without one, all that are pinned are fetched.
    """
    from codegen.pipeline.fetching import fill_cache

    print("\n".join(fill_cache(names, ref, base_url, timeout, console.say)))
