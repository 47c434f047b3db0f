"""The commands of the diff: `diff` and `explain`."""

import sys
from datetime import datetime
from typing import Any

import click

from codegen import errors
from codegen.cli import console, options
from codegen.config import SCOPES
from codegen.diff.judge.rules import rules
from codegen.errors import InputError
from codegen.pipeline import inspection


def _scopes(text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    named = tuple(part.strip() for part in text.split(",")) if text != "none" else ()
    if not set(named) <= set(SCOPES):
        raise InputError(f"--fail-on takes 'none', or some of {','.join(SCOPES)}; not {text!r}")
    return named


@click.command(
    short_help="Compare two revisions.", epilog=f"OLD and NEW are SOURCEs. {options.SOURCE_HELP}"
)
@click.argument("old")
@click.argument("new")
@options.report_format("text", "markdown", "json", "html", "github")
@click.option(
    "--fail-on",
    metavar="SCOPES",
    help="Where a break means exit 1, or 'none'. [default: wire,python,policy]",
)
@click.option(
    "--accept", type=options.PATH, metavar="FILE", help="A TOML file of accepted changes."
)
@click.option(
    "--release-date",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="When an undated NEW would ship.",
)
@click.option("--extension-id", metavar="ID", help="Compare two versions of this extension.")
@click.option(
    "--core", metavar="SOURCE", help="The extension's core. [default: the newest release]"
)
@options.common
def diff(
    old: str,
    new: str,
    format: str,
    fail_on: str | None,
    release_date: datetime | None,
    extension_id: str | None,
    core: str | None,
    **flags: Any,
) -> None:
    """Say what changed between two revisions, who breaks, and prove it."""
    from codegen.diff import run
    from codegen.diff.judge import accept as accept_file
    from codegen.reports import as_json, github, html, markdown, text

    loader = options.loader(fail_on=_scopes(fail_on), **flags)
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
        sys.exit(1)


@click.command(short_help="Describe the diff's rules.")
@click.argument("rule", required=False)
def explain(rule: str | None) -> None:
    """Describe the diff's rules, or one RULE, each with a before and an after."""
    from codegen.reports.explain import as_text

    if rule is not None and rule not in rules():
        raise InputError(f"there is no rule {rule!r}{errors.suggest(rule, rules())}")
    print("\n".join(as_text(rules()[name]) for name in ([rule] if rule else rules())), end="")
