"""The commands of the diff: `diff` and `explain`."""

import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from codegen import errors
from codegen.cli import console, options
from codegen.config import SCOPES
from codegen.errors import InputError
from codegen.protocol.conventions import SENDERS

if TYPE_CHECKING:
    from codegen.diff.changes import Acceptance, Report
    from codegen.sources.locate import Located


def _scopes(text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    if text == "none":
        return ()
    named = tuple(part.strip() for part in text.split(","))
    if not set(named) <= set(SCOPES):
        raise InputError(f"--fail-on takes 'none', or some of {','.join(SCOPES)}; not {text!r}")
    return named


def _check_reason(write_accept: Path | None, reason: str | None) -> None:
    if write_accept is not None and not (reason or "").strip():
        raise InputError("--write-accept needs --reason TEXT, which says why the breaks may ship")
    if write_accept is None and reason is not None:
        raise InputError("--reason is for new entries of an accept file; give --write-accept too")


def _accepted(file: Path | None, written: Path | None) -> list["Acceptance"]:
    """Read the accept file, and the one to add to. Only that one may be missing."""
    from codegen.diff.judge import accept

    entries = []
    if file is not None and (written is None or file.resolve() != written.resolve()):
        entries += accept.read(file)
    if written is not None and written.exists():
        entries += accept.read(written)
    return entries


def _print(report: "Report", format: str, new: "Located", configuration: Path | None) -> None:
    if format == "text":
        from codegen.reports.diff import text

        console.styled(text.render(report, console.columns()))
        return
    from codegen.pipeline import inspection
    from codegen.reports import phrases
    from codegen.reports.diff import as_diagnostics, as_json, html, markdown, wording

    if format == "github":
        print(as_diagnostics.as_github(report, inspection.own_file(new)), end="")
    elif format == "sarif":
        print(as_diagnostics.as_sarif(report, inspection.own_file(new), configuration), end="")
    else:
        render = {"markdown": markdown.render, "json": as_json.render, "html": html.render}
        print(render[format](report), end="")
    for entry in report.unmatched:
        console.say(f"warning: {phrases.plain(wording.unmatched(report, entry))}")


@click.command(
    short_help="Compare two revisions.",
    epilog=options.epilog(
        "diff 2025-11-25 2026-07-28 --role server",
        "diff origin/main:schema.ts schema.ts --format markdown",
        sources=options.OLD_AND_NEW_HELP,
    ),
)
@click.argument("old")
@click.argument("new")
@options.report_format("text", "markdown", "json", "html", "github", "sarif")
@click.option(
    "--role", type=click.Choice(SENDERS), help="Keep only what this side's author has to act on."
)
@click.option(
    "--fail-on",
    metavar="SCOPES",
    help="Where a break means exit 1, or 'none'. [default: wire,python,policy]",
)
@click.option(
    "--accept", type=options.PATH, metavar="FILE", help="A TOML file of accepted changes."
)
@click.option(
    "--write-accept",
    type=options.PATH,
    metavar="FILE",
    help="Add an entry to FILE for each break that is not yet accepted.",
)
@click.option("--reason", metavar="TEXT", help="The reason that --write-accept records.")
@click.option(
    "--baseline",
    metavar="SOURCE",
    help="The last release. Breaking only what came after it is for review.",
)
@click.option(
    "--release-date",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="When an undated NEW would ship.",
)
@click.option(
    "--extension-id",
    metavar="ID",
    help="Compare two versions of this extension. A configured one needs no flag.",
)
@click.option(
    "--old-extension-id", metavar="ID", help="OLD's identifier, if NEW takes another one."
)
@click.option(
    "--core", metavar="SOURCE", help="The extension's core. [default: the newest release]"
)
@options.common
def diff(
    old: str,
    new: str,
    format: str,
    role: str | None,
    fail_on: str | None,
    write_accept: Path | None,
    reason: str | None,
    baseline: str | None,
    release_date: datetime | None,
    extension_id: str | None,
    old_extension_id: str | None,
    core: str | None,
    **flags: Any,
) -> None:
    """Say what changed between two revisions, what each side has to do, and who breaks."""
    from codegen.diff.judge import accept, expedited, roles
    from codegen.pipeline import comparing
    from codegen.reports.phrases import count

    _check_reason(write_accept, reason)
    for identifier in (extension_id, old_extension_id):
        if identifier is not None:
            options.checked_identifier(identifier)
    loader = options.loader(fail_on=_scopes(fail_on), **flags)
    entries = _accepted(loader.settings.accept, write_accept)
    loader.settings = replace(loader.settings, accept=loader.settings.accept or write_accept)
    date = release_date.date().isoformat() if release_date else None
    request = comparing.Request(old, new, baseline, date, extension_id, old_extension_id, core)
    whole, located = comparing.compare(loader, request)
    report = roles.select(accept.apply(whole, entries), role)
    if write_accept is not None and reason is not None:
        from codegen.pipeline import accepting

        added = accept.entries_for(report, reason)
        accepting.add(write_accept, added)
        console.say(f"{write_accept}: {count(len(added), 'more break')} accepted")
        if any(entry.rule == expedited.RULE for entry in added):
            # An approved early removal changes the dates in the report.
            whole, _ = comparing.compare(replace(loader, say=lambda _: None), request)
        report = roles.select(accept.apply(whole, [*entries, *added]), role)
    _print(report, format, located, loader.settings.file)
    if report.failures(loader.settings.fail_on):
        sys.exit(1)


@click.command(
    short_help="Describe the diff's rules.",
    epilog=options.epilog("explain method-removed", sources=""),
)
@click.argument("rule", required=False)
def explain(rule: str | None) -> None:
    """Describe the diff's rules, or one RULE, each with a before and an after."""
    from codegen.diff.judge.rules import rules
    from codegen.reports.diff.explain import as_text

    if rule is not None and rule not in rules():
        raise InputError(f"there is no rule {rule!r}{errors.suggest(rule, rules())}")
    chosen = rules().values() if rule is None else [rules()[rule]]
    print("\n".join(as_text(each) for each in chosen), end="")
