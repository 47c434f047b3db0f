"""The command line: arguments and printing."""

import gc
import io
import signal
import sys

import click

from codegen import __version__
from codegen.cli import compare, generate, impact, inspect, validate
from codegen.errors import InputError

_MOST_PROBLEMS = 200
# Types refer to types, and the stages that follow them recurse.
RECURSION_LIMIT = 12_000


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="%(prog)s %(version)s")
def _app() -> None:
    """Pydantic models from MCP's schema.ts, and a diff between its revisions.

    Exits with 0 when clean, 1 on findings or drift, and 2 on bad input or usage.
    """


for _command in (
    generate.generate,
    compare.diff,
    impact.impact,
    inspect.deprecations,
    validate.validate,
    compare.explain,
    generate.fetch,
):
    _app.add_command(_command)


def run(arguments: list[str] | None = None) -> None:
    """Run a command, and exit."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    try:
        sys.exit(_app(arguments, prog_name="mcp-typegen", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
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
    # Nearly all that a run allocates lives to its end, so looking for cycles is wasted time.
    gc.set_threshold(200_000)
    try:
        run()
    finally:
        gc.freeze()
