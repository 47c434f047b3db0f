"""The commands that look into one revision: `deprecations` and `validate`."""

import contextlib
import sys
from typing import Any

import click

from codegen.cli import options
from codegen.errors import InputError, printable
from codegen.pipeline import generate, inspection, traffic


@click.command(epilog=options.SOURCE_HELP)
@click.argument("source", required=False)
@options.report_format("text", "markdown", "json")
@options.common
def deprecations(source: str | None, format: str, **flags: Any) -> None:
    """List what is on its way out and when, and what was removed.

    Without a SOURCE, this reads the configured sources, or else the pinned revisions, and the
    configured extensions.
    """
    from codegen.reports import registry

    found = registry.collect(*inspection.history(options.loader(**flags), source))
    render = {"text": registry.as_text, "markdown": registry.as_markdown, "json": registry.as_json}
    print(render[format](found), end="")


@click.command(epilog=options.SOURCE_HELP)
@click.argument("source")
@click.argument("file")
@options.extension
@options.common
def validate(source: str, file: str, **flags: Any) -> None:
    """Check recorded JSON-RPC traffic against a revision.

    FILE holds JSON Lines, a message to a line; - is standard input.
    """
    loader = options.loader(docs="none", **flags)
    shown, violations = "<stdin>" if file == "-" else file, 0
    with contextlib.ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if file == "-" else stack.enter_context(open(file, "rb"))
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
        loader.one(source)
        (plan,) = generate.revision_plans(
            loader, generate.select(loader, [source], own_folder=False)
        )
        from codegen.pipeline import temporary_package

        root = stack.enter_context(temporary_package.imported(plan))
        conversation = traffic.Conversation(
            root, plan.module.schema.name, extensions=bool(plan.extensions)
        )
        for violation in conversation.check(stream, shown):
            violations += 1
            print(
                printable(f"{shown}:{violation.line}: {violation.path}: {violation.reason}"),
                flush=True,
            )
    for feature, use in conversation.uses.items():
        lines = conversation.counts[feature]
        where = f"{shown}:{use.first_line}: deprecated, on {lines} line{'s' * (lines > 1)}"
        print(printable(f"{where}: {use.message}"))
    counts = f"Messages: {conversation.messages}. Violations: {violations}."
    print(f"{counts} Deprecated features: {len(conversation.uses)}.")
    if violations:
        sys.exit(1)
