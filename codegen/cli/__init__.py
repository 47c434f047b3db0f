"""The command line: arguments and printing."""

import io
import signal
import sys
from typing import Annotated

import typer

from codegen import __version__
from codegen.cli import compare, generate, inspect
from codegen.errors import InputError

_MOST_PROBLEMS = 200
# Types refer to types, and the stages that follow them recurse.
_RECURSION_LIMIT = 12_000

app = typer.Typer(
    name="mcp-typegen",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    generate.generate,
    compare.diff,
    inspect.deprecations,
    inspect.validate,
    compare.explain,
    generate.fetch,
):
    app.command()(command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"mcp-typegen {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Pydantic models from MCP's schema.ts, and a diff between its revisions.

    Exits with 0 when clean, 1 on findings or drift, and 2 on bad input or usage.
    """


def run(arguments: list[str] | None = None) -> None:
    """Run a command, and exit."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    try:
        app(arguments, prog_name="mcp-typegen")
    except InputError as error:
        for problem in error.problems[:_MOST_PROBLEMS]:
            print(problem, file=sys.stderr)
        if len(error.problems) > _MOST_PROBLEMS:
            print(f"and {len(error.problems) - _MOST_PROBLEMS} more errors", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(InputError(str(error)), file=sys.stderr)
        sys.exit(2)


def main() -> None:
    """Run as a process of its own."""
    # Being told to stop unwinds like Ctrl-C, so that a half-swapped folder is put back.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    run()
