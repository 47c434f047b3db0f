"""The commands that look into one revision: `deprecations` and `validate`."""

import contextlib
import sys
from typing import Annotated, Literal

import typer

from codegen.cli import options
from codegen.errors import InputError, printable
from codegen.pipeline import generate, inspection, traffic


def deprecations(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]",
            help="[default: the configured sources, or else the pinned revisions]",
            show_default=False,
        ),
    ] = None,
    format: Annotated[
        Literal["text", "markdown", "json"], typer.Option(help="How to report.")
    ] = "text",
    exclude: options.Exclude = None,
    spec: options.Spec = None,
    config: options.Config = None,
) -> None:
    """List what is on its way out and when, and what was removed."""
    from codegen.reports import registry

    found = registry.collect(inspection.history(options.loader(config, exclude, spec=spec), source))
    render = {"text": registry.as_text, "markdown": registry.as_markdown, "json": registry.as_json}
    print(render[format](found), end="")


def validate(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=options.SOURCE_HELP)],
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="JSON Lines, a message to a line; - for standard input."
        ),
    ],
    extension: options.Extensions = None,
    exclude: options.Exclude = None,
    spec: options.Spec = None,
    config: options.Config = None,
) -> None:
    """Check recorded JSON-RPC traffic against a revision."""
    loader = options.loader(config, exclude, extension, spec=spec, docs="none")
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
        from codegen.pipeline import scratch

        root = stack.enter_context(scratch.imported(plan))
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
        print(
            printable(
                f"{shown}:{use.first_line}: deprecated, on {lines} line{'s' * (lines > 1)}: {use.message}"
            )
        )
    print(
        f"Messages: {conversation.messages}. Violations: {violations}. Deprecated features: {len(conversation.uses)}."
    )
    if violations:
        raise typer.Exit(1)
