"""What changes for code that imports the models: names that came, went or moved."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from codegen.diff.changes import Site
from codegen.diff.compare import Comparison
from codegen.diff.judge.wire import Finding, change
from codegen.diff.positions import Removal
from codegen.diff.side import Side
from codegen.model.schema import Object, map_body
from codegen.model.types import Map, Ref, references, rename
from codegen.protocol import conventions


def alike(old: Side, new: Side) -> list[tuple[str, str]]:
    """Pair, by structure, the exported types that no position and no name paired."""

    def leftovers(side: Side, other: Side) -> dict[object, list[str]]:
        found: dict[object, list[str]] = {}
        for each in side.schema.own():
            if (
                each.exported
                and each.name not in other.declarations
                and each.name not in side.visited
            ):
                body = map_body(
                    each.body, lambda t: rename(t, lambda n: Ref(n * (n in other.declarations)))
                )
                key = (frozenset(body.fields), body.indexes) if isinstance(body, Object) else body
                found.setdefault(key, []).append(each.name)
        return found

    fresh = leftovers(new, old)
    groups = ((names, fresh.get(key, [])) for key, names in leftovers(old, new).items())
    return [(gone[0], came[0]) for gone, came in groups if len(gone) == len(came) == 1]


def _renames(comparison: Comparison) -> dict[str, str]:
    old, new = comparison.old, comparison.new
    found: dict[str, str] = {}
    for a, b in comparison.pairs:
        if isinstance(a, Ref) and isinstance(b, Ref) and b.name not in old.declarations:
            kept = (a, a) in comparison.pairs or new.schema.object(a.name)
            is_own = (
                not old.declarations[a.name].core_name and not new.declarations[b.name].core_name
            )
            if is_own and (a.name not in new.declarations or not kept):
                found.setdefault(a.name, b.name)
    return found


def _folds(side: Side, findings: Sequence[Finding], names: set[str], ending: str) -> dict[str, str]:
    """Map each type that came or went to the wire change that brought or took it."""
    found: dict[str, str] = {}
    kept = (name for name in side.declarations if name not in names)
    names = names - {base for name in kept for base in (side.schema.object(name) or Object()).bases}
    causes = (f for f in findings if f.subject and f.change.rule.endswith(ending))
    for finding in sorted(causes, key=lambda f: not f.change.rule.startswith("method")):
        pending = list(references(finding.subject or Ref("")))
        for name in pending:
            if name in names and name not in found:
                found[name] = finding.change.path
                pending += [*side.declarations[name].references(), *side.schema.ancestors(name)]
    return found


def types(comparison: Comparison, wire: Sequence[Finding]) -> Iterator[Finding]:
    """Yield the classes and aliases that came, went or changed their name or kind."""
    old, new, renames = comparison.old, comparison.new, _renames(comparison)
    before, after = ({each.name: each for each in side.schema.own()} for side in (old, new))
    for name, successor in renames.items():
        reused = f"; {name} now names another type" if name in after else ""
        yield Finding(
            change(
                "type-renamed",
                name,
                f"renamed to {successor}{reused}",
                old.site(name),
                new.site(successor),
            )
        )
    gone, fresh = (
        before.keys() - after.keys() - renames.keys(),
        after.keys() - before.keys() - {*renames.values()},
    )
    under = _folds(old, wire, gone, "-removed") | _folds(new, wire, fresh, "-added")
    bases = {base for name in before.keys() - gone for base in old.schema.ancestors(name)}
    for name in sorted(gone):
        made = replace(
            change("type-removed", name, "type removed", old.site(name)), under=under.get(name)
        )
        # A type that was written in place, or whose heirs keep its fields, was no feature.
        feature = (
            before[name].exported
            and name not in under
            and name not in old.visited
            and name not in bases
        )
        feature = (
            feature
            and name not in conventions.MESSAGE_UNIONS
            and name not in conventions.RESULT_UNIONS
        )
        yield Finding(made, (Removal((before[name].path,)),) * feature)
    for name in sorted(fresh):
        yield Finding(
            replace(
                change("type-added", name, "new type", None, new.site(name)), under=under.get(name)
            )
        )
    for name in sorted((before.keys() & after.keys()) - renames.keys()):
        was, now = (side.schema.follow(Ref(name)) for side in (old, new))
        if isinstance(was, Ref) != isinstance(now, Ref) and isinstance(was, Ref | Map):
            message = "was a dict, now a class" if isinstance(was, Map) else "no longer a class"
            yield Finding(
                change("type-kind-changed", name, message, old.site(name), new.site(name))
            )


def constants(old: Side, new: Side) -> Iterator[Finding]:
    """Yield the constants that came, went or changed."""
    before, after = ({each.name: each for each in side.schema.constants} for side in (old, new))
    for name in sorted(before.keys() | after.keys()):
        both = before.get(name), after.get(name)
        was, now = (json.dumps(each.value, sort_keys=True) if each else None for each in both)
        sites = (Site(None, each.doc) if each else None for each in both)
        if now is None:
            yield Finding(change("constant-removed", name, f"constant removed ({was:.80})", *sites))
        elif was is None:
            yield Finding(change("constant-added", name, f"new constant ({now:.80})", *sites))
        elif was != now and name != conventions.VERSION_CONSTANT:
            yield Finding(change("constant-changed", name, f"was {was:.80}, now {now:.80}", *sites))
