"""Reports a request that gained or lost a result type of its own as one finding."""

from collections.abc import Sequence
from dataclasses import replace

from codegen.align.alignment import Alignment
from codegen.diff.edits.methods import ResultEdit, ResultTypeAdded, ResultTypeRemoved
from codegen.diff.judge.combining import combine, replacing_parts
from codegen.diff.judge.findings import Finding, change, proved
from codegen.diff.side import Side
from codegen.diff.witness import messages
from codegen.model.types import Map, Ref, union
from codegen.protocol import conventions
from codegen.protocol.methods import Method


def join(
    old: Side, new: Side, alignment: Alignment, findings: Sequence[Finding], *, witnesses: bool
) -> list[Finding]:
    """Replace the findings that only say how a result type differs from the empty result."""
    edits: dict[str, ResultEdit] = {}
    for name in sorted(old.methods.keys() & new.methods.keys()):
        before, after = old.methods[name], new.methods[name]
        if _has_empty_result(old, before) and (own := _own_result(after, old)):
            edits[name] = ResultTypeAdded(after, own)
        elif _has_empty_result(new, after) and (own := _own_result(before, new)):
            edits[name] = ResultTypeRemoved(before, own)
    parts: dict[str, list[Finding]] = {}
    for finding in findings if edits else ():
        method = _only_result(alignment, finding)
        if method is not None and method in edits:
            parts.setdefault(method, []).append(finding)
    combined = []
    for method, own_parts in parts.items():
        found = _finding(old, new, edits[method], own_parts)
        if found.change.harm.breaks and witnesses:
            found = replace(
                found, change=proved(found.change, messages.of_result(old, new, method))
            )
        combined.append(found)
    return replacing_parts(findings, combined)


def _has_empty_result(side: Side, method: Method) -> bool:
    names = (conventions.find(side.schema, name) for name in conventions.EMPTY_RESULTS)
    empty = [Map(), *(Ref(name) for name in names if name)]
    return method.results.get(conventions.COMPLETE) in empty


def _own_result(method: Method, other: Side) -> str | None:
    """Return the name of a request's result, if the other side has no such type."""
    result = method.results.get(conventions.COMPLETE)
    if isinstance(result, Ref) and result.name not in other.declarations:
        return result.name
    return None


def _only_result(alignment: Alignment, finding: Finding) -> str | None:
    """Return the method in whose replaced result a finding lies, if it lies nowhere else."""
    if any(each.is_inherited or each.at.pair.is_root for each in finding.occurrences):
        return None
    pending = list(dict.fromkeys(each.at.pair for each in finding.occurrences))
    methods = set()
    for pair in pending:
        if pair.is_root:
            methods.add(pair.method)
        elif pair.old == pair.new:
            return None
        else:
            pending += {at.pair for at in alignment.positions[pair]}.difference(pending)
    return methods.pop() if len(methods) == 1 else None


def _finding(old: Side, new: Side, edit: ResultEdit, parts: Sequence[Finding]) -> Finding:
    name = edit.method.name
    path, first = f"{name}.result", parts[0].change.place
    if isinstance(edit, ResultTypeAdded):
        message = f"{name} now has its own result, {edit.name}"
        made = change("result-type-added", path, message, first.old, new.site(edit.name), edit=edit)
    else:
        message = f"{name} no longer has its own result, {edit.name}"
        sites = old.site(edit.name), first.new
        made = change("result-type-removed", path, message, *sites, edit=edit)
    found = combine(made, parts)
    if isinstance(edit, ResultTypeAdded):
        return replace(found, brought=union([Ref(edit.name), found.brought]))
    return replace(found, took=union([Ref(edit.name), found.took]))
