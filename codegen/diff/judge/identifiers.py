"""The extension policy (SEP-2133): a break needs a new identifier, and under one it is no break."""

from collections.abc import Sequence
from dataclasses import replace

from codegen.diff.changes import Change, Scope, Severity
from codegen.diff.judge import fingerprints
from codegen.diff.judge.findings import change
from codegen.protocol.extensions import ExtensionVersions, next_identifier

_RULE = "extension-needs-new-identifier"


def _demand(breaks: Sequence[Change], identifier: str) -> Change:
    count, them = f"{len(breaks)} breaking changes", "them"
    if len(breaks) == 1:
        count, them = "1 breaking change", "it"
    message = (
        f"{count} under the same identifier; put {them} behind a flag in the settings or, "
        f"failing that, publish as {next_identifier(identifier)}"
    )
    return replace(
        change(_RULE, identifier, message),
        roles=tuple(sorted({role for each in breaks for role in each.roles})),
        fingerprint=fingerprints.digest(_RULE, sorted(each.fingerprint for each in breaks)),
    )


def judge(changes: Sequence[Change], extension: ExtensionVersions) -> list[Change]:
    """Say what an extension's breaks call for, in place of anything said of them before."""
    judged = [each for each in changes if each.rule != _RULE]
    if extension.has_new_identifier:
        return [
            replace(each, severity=Severity.REVIEW) if each.is_breaking else each for each in judged
        ]
    on_wire = (each for each in judged if each.scope is Scope.WIRE and each.cause is None)
    if breaks := [each for each in on_wire if each.is_breaking]:
        judged.append(_demand(breaks, extension.new.identifier))
    return judged
