"""Results go to standard output; notes and progress go to standard error."""

import contextlib
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator

from codegen.errors import printable


def say(note: str) -> None:
    """Tell the user something that is not the result."""
    print(printable(note), file=sys.stderr)


def columns() -> int | None:
    """Return the width of the terminal that results go to, or the one that `COLUMNS` states."""
    return shutil.get_terminal_size(fallback=(0, 0)).columns or None


def styled(lines: Iterable[list[tuple[str, str]]]) -> None:
    """Print text in colour, where the terminal and the environment want that."""
    # Rich would print plain text here too, but it would add a fifteenth to a diff's time.
    if not sys.stdout.isatty() and not {"FORCE_COLOR", "TTY_COMPATIBLE"} & os.environ.keys():
        print("\n".join("".join(text for text, _ in line) for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    Console(soft_wrap=True).print(Text("\n").join(Text.assemble(*line) for line in lines))


@contextlib.contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows, on a terminal, what a long run is working on."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns,
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    ) as shown:
        task = shown.add_task("Reading")
        yield lambda step: shown.update(task, description=step, refresh=True)
