"""The commands of the diff: `diff` and `explain`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from codegen import errors
from codegen.cli import console, options
from codegen.config import SCOPES
from codegen.diff.rules import rules
from codegen.errors import InputError
from codegen.pipeline import inspection


def _scopes(text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    named = tuple(part.strip() for part in text.split(",")) if text != "none" else ()
    if not set(named) <= set(SCOPES):
        raise InputError(f"--fail-on takes 'none', or some of {','.join(SCOPES)}; not {text!r}")
    return named


def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help=options.SOURCE_HELP)],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The same.")],
    format: Annotated[
        Literal["text", "markdown", "json", "html", "github"], typer.Option(help="How to report.")
    ] = "text",
    fail_on: Annotated[
        str | None,
        typer.Option(
            metavar="SCOPES",
            help="Where a break means exit 1, or 'none'. [default: wire,python,policy]",
        ),
    ] = None,
    accept: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A TOML file of accepted changes.")
    ] = None,
    release_date: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="When an undated NEW would ship."
        ),
    ] = None,
    extension_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Compare two versions of this extension.")
    ] = None,
    core: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="The extension's core. [default: the newest release]"),
    ] = None,
    exclude: options.Exclude = None,
    spec: options.Spec = None,
    config: options.Config = None,
) -> None:
    """Say what changed between two revisions, who breaks, and prove it."""
    from codegen.diff import accept as accept_file
    from codegen.diff import run
    from codegen.reports import as_json, github, html, markdown, text

    loader = options.loader(config, exclude, spec=spec, accept=accept, fail_on=_scopes(fail_on))
    if core is not None and extension_id is None:
        raise InputError("--core is for comparing extensions; give --extension-id too")
    accepted = accept_file.read(loader.settings.accept) if loader.settings.accept else []
    base = (
        inspection.core(loader, core)
        if extension_id and options.checked_identifier(extension_id)
        else None
    )
    (_, before), (located, after) = inspection.sides(loader, (old, new), base)
    date = release_date.date().isoformat() if release_date else None
    report = accept_file.apply(
        run.diff(before, after, release_date=date, extension_id=extension_id), accepted
    )
    if format == "text":
        console.styled(text.render(report))
    elif format == "github":
        print(github.render(report, inspection.repository_path(located)), end="")
    else:
        print({"markdown": markdown, "json": as_json, "html": html}[format].render(report), end="")
    for entry in report.unmatched if format != "text" else ():
        console.say(f"warning: the accepted {entry.rule} at {entry.path} matches no change")
    if report.failures(loader.settings.fail_on):
        raise typer.Exit(1)


def explain(
    rule: Annotated[
        str | None,
        typer.Argument(metavar="[RULE]", help="One rule's id. [default: all]", show_default=False),
    ] = None,
) -> None:
    """Describe the diff's rules, each with a before and an after."""
    from codegen.reports.explain import as_text

    if rule is not None and rule not in rules():
        raise InputError(f"there is no rule {rule!r}{errors.suggest(rule, rules())}")
    print("\n".join(as_text(rules()[name]) for name in ([rule] if rule else rules())), end="")
