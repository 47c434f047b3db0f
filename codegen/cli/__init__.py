"""The command line: arguments and printing."""

import gc
import importlib
import io
import signal
import sys

import click

from codegen import __version__
from codegen.errors import InputError

_MOST_PROBLEMS = 200
# Types refer to types, and the stages that follow them recurse.
RECURSION_LIMIT = 12_000
_MODULE_OF_COMMAND = {
    "deprecations": "inspect",
    "diff": "compare",
    "explain": "compare",
    "fetch": "generate",
    "generate": "generate",
    "impact": "impact",
    "validate": "validate",
}


class _Commands(click.Group):
    """Imports only the command that is asked for, because imports are half of a short run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        # Click suggests a near name from among the commands that have been added.
        for name in [cmd_name] if cmd_name in _MODULE_OF_COMMAND else _MODULE_OF_COMMAND:
            module = importlib.import_module(f"{__name__}.{_MODULE_OF_COMMAND[name]}")
            self.add_command(getattr(module, name))
        return super().get_command(ctx, cmd_name)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="%(prog)s %(version)s")
def _app() -> None:
    """Pydantic models from MCP's schema.ts, and a diff between its revisions.

    Exits with 0 when clean, 1 on findings or drift, and 2 on bad input or usage.
    """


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
    gc.set_threshold(400_000)
    try:
        run()
    finally:
        gc.freeze()
