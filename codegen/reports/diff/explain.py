"""Describes the diff's rules, each with the real outcome of its example."""

import textwrap

from codegen.diff import run
from codegen.diff.changes import Change, Report
from codegen.diff.judge.rules import Rule, rules
from codegen.protocol.deprecation_tags import with_facts
from codegen.protocol.extensions import ExtensionVersions
from codegen.reports import markup
from codegen.reports.diff import wording
from codegen.typescript.resolve import Options, resolve


def example(rule: Rule) -> Report:
    """Run the diff on a rule's example."""
    old, new = (
        with_facts(resolve(name, text, f"{name}.ts", lambda _: None, Options()).schema)
        for name, text in zip(rule.names, (rule.before, rule.after), strict=True)
    )
    extension = ExtensionVersions.of(rule.extension_id) if rule.extension_id else None
    return run.diff(old, new, extension=extension)


def _outcome(rule: Rule) -> list[str]:
    change: Change = next(c for c in example(rule).changes if c.rule == rule.id)
    proof = wording.witness(change)
    return [f"{change.path}: {change.message}", *([" ".join(proof)] if proof else [])]


def _verdict(rule: Rule) -> str:
    verdict = f"{rule.scope}, {rule.severity}"
    return f"{verdict} for {' and '.join(rule.breaks)}" if rule.breaks else verdict


def _sides(rule: Rule) -> list[tuple[str, str]]:
    old, new = ("" if name in ("old", "new") else f" ({name})" for name in rule.names)
    return [(f"Before{old}", rule.before), (f"After{new}", rule.after)]


def as_text(rule: Rule) -> str:
    """Describe one rule for a terminal."""
    parts = [*_sides(rule), ("Reported as", "\n".join(_outcome(rule)))]
    body = [
        textwrap.fill(rule.summary, 88),
        *(f"{title}:\n{textwrap.indent(text, '  ')}" for title, text in parts),
    ]
    return f"{rule.id} ({_verdict(rule)})\n" + textwrap.indent("\n".join(body), "  ") + "\n"


def as_markdown() -> str:
    """Return the manual's page of rules."""
    rows = [
        [f"[`{r.id}`](#{r.id})", r.scope, r.severity, ", ".join(r.breaks)] for r in rules().values()
    ]
    lines = [
        "# Diff rules",
        "",
        "`make docs` writes this page from the rules' own records and their real output.",
    ]
    lines += ["", *markup.table(["Rule", "Scope", "Severity", "Breaks"], rows)]
    for rule in rules().values():
        sides = "\n".join(f"// {title}\n{text}" for title, text in _sides(rule))
        lines += [
            "",
            f"## {rule.id}",
            "",
            rule.summary,
            "",
            "```ts",
            sides,
            "```",
            "",
            "```text",
            *_outcome(rule),
            "```",
        ]
    return "\n".join(lines) + "\n"
