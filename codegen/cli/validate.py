"""The command that judges recorded traffic: `validate`."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from codegen.cli import console, options
from codegen.errors import InputError
from codegen.sources import pins

if TYPE_CHECKING:
    from codegen.traffic.conversation import Conversation
    from codegen.traffic.findings import Finding, Report
    from codegen.traffic.reading.entries import Entry

_ENTRIES_BETWEEN_UPDATES = 10_000


class _Progress:
    """Shows on a terminal how far a long log has been read."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._display = contextlib.ExitStack()
        self._show: Callable[[str], None] | None = None

    def update(self, line: int) -> None:
        """Show the line that has been reached, and how much of a file that is."""
        if not sys.stderr.isatty():
            return
        self._show = self._show or self._display.enter_context(console.progress())
        size = os.fstat(self._stream.fileno()).st_size if self._stream.seekable() else 0
        share = f" ({self._stream.tell() / size:.0%})" if size else ""
        self._show(f"Line {line:,}{share}")

    def close(self) -> None:
        """Take the display away, so that other text can be printed. An update brings it back."""
        self._display.close()
        self._show = None


def _open(file: str) -> contextlib.AbstractContextManager[BinaryIO]:
    try:
        return contextlib.nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb")
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None


def _report(format: str, file: str, stack: contextlib.ExitStack, *, is_live: bool) -> "Report":
    """Start a report. Only the modules of its own format are loaded."""
    if format == "text":
        from codegen.reports.validate.text import TextReport

        return TextReport(file, is_live=is_live)
    if format == "json":
        import tempfile

        from codegen.reports.validate.as_json import JsonReport

        return JsonReport(stack.enter_context(tempfile.TemporaryFile("w+", encoding="ascii")))
    from codegen.reports.diagnostics import github, sarif
    from codegen.reports.validate.as_diagnostics import DiagnosticsReport

    return DiagnosticsReport(file, github.render if format == "github" else sarif.render)


@click.command(epilog=options.epilog("validate traffic.jsonl", "validate 2026-07-28 traffic.jsonl"))
@click.argument("arguments", nargs=-1, required=True, metavar="[SOURCE] FILE")
@options.report_format("text", "json", "github", "sarif")
@options.extension
@options.common
def validate(arguments: tuple[str, ...], format: str, **flags: Any) -> None:
    """Say what a strict peer would refuse in recorded JSON-RPC traffic.

    FILE holds JSON Lines, a captured event stream or one JSON array; - is standard input.
    Without a SOURCE, each message is judged by the revision that the log names for it.
    The exit code is 0 only if all of the log was read and judged, and has no violation.
    """
    from codegen.pipeline import traffic
    from codegen.traffic.conversation import Conversation
    from codegen.traffic.findings import Finding, Rule, Totals
    from codegen.traffic.reading import log

    if len(arguments) > 2:
        raise click.UsageError("Give one FILE, after at most one SOURCE.")
    source = arguments[0] if len(arguments) == 2 else None
    file = arguments[-1]
    if source is not None and file in pins.revision_names() and not os.path.exists(file):
        raise click.UsageError(f"The revision goes first: validate {file} FILE.")
    name = "<stdin>" if file == "-" else file
    conversation = Conversation(traffic.catalogue(options.loader(**flags), source))
    severities: set[str] = set()
    refusal = None
    with contextlib.ExitStack() as stack:
        report = _report(format, name, stack, is_live=file == "-")
        try:
            with _open(file) as stream, contextlib.closing(_Progress(stream)) as progress:
                entries = stack.enter_context(contextlib.closing(log.read(stream, name)))
                for finding in _findings(conversation, entries, progress):
                    severities.add(finding.remark.severity)
                    if text := report.add(finding):
                        progress.close()
                        print(text, end="", flush=True)
        except InputError as error:
            problem = error.problems[0]
            line = problem.span.line if problem.span else None
            report.add(Finding(line, None, Rule.TEXT.unchecked(problem.message)))
            refusal = error
        totals = Totals(conversation.messages, conversation.error_responses)
        sys.stdout.writelines(report.finish(totals))
    if refusal:
        raise refusal
    if "violation" in severities:
        sys.exit(1)
    if "unchecked" in severities:
        sys.exit(2)


def _findings(
    conversation: "Conversation", entries: Iterable["Entry"], progress: _Progress
) -> Iterator["Finding"]:
    for count, entry in enumerate(entries, 1):
        if count % _ENTRIES_BETWEEN_UPDATES == 0:
            progress.update(entry.line)
        yield from conversation.judge(entry)
    yield from conversation.finish()
