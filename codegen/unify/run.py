"""The steps from dated schemas and answers to the merged schema and what conversion needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from codegen.model.schema import Schema
from codegen.protocol import conventions, conversions
from codegen.protocol.conversions import Answer, Verdict
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified.reshaping import Reshape, is_move, keys_of_chain
from codegen.unify import answers as answering
from codegen.unify import joining, overrides, python_shapes, reshapes
from codegen.unify.answers import Decisions
from codegen.unify.merge import Merged, merge
from codegen.unify.merged_names import merged_names
from codegen.unify.paths import Paths
from codegen.unify.releases import Release, Source, releases
from codegen.unify.respelling import History, respell


@dataclass(frozen=True)
class Unified:
    """The releases of a package, merged."""

    releases: Sequence[Release]
    merged: Merged
    """What the unified classes are printed from."""
    restored_releases: Sequence[Release]
    """The releases with each class restored that an override has made a plain object."""
    restored_merge: Merged
    """Their merge. The writers follow it, so that an override turns off no conversion."""
    rewrites: Mapping[str, Mapping[Subject, str]]
    """For each release, MCP's function for each key that it takes in fewer forms."""
    history: History
    decisions: Decisions
    paths: Paths
    is_mcp: bool
    free_form: frozenset[str]
    """The classes whose keys are the user's own, whichever of them a release declares."""

    @cached_property
    def reshapes(self) -> Mapping[str, Sequence[Sequence[Reshape]]]:
        """For each class, the reshapes that follow one another on the same keys."""
        return reshapes.chains(self.restored_merge.schema, self.decisions.reshapes)

    def reshaped_keys(self, name: str, *, with_moves: bool = True) -> set[str]:
        """Return the keys of a class that take part in any of its forms."""
        chains = (each for each in self.reshapes.get(name, ()) if with_moves or not is_move(each))
        return {key for chain in chains for key in keys_of_chain(chain)}

    @cached_property
    def version_keys(self) -> list[str]:
        """The names of the key in `_meta` under which a request names its release, newest first."""
        found = self.paths.keys_anywhere(conversions.VERSION) if self.is_mcp else []
        if not found:
            return [conventions.VERSION_KEY] if self.is_mcp else []
        changes = self.history.changes.get(found[0], [])
        return [str(found[0].field), *(each.was for each in changes[::-1] if each.was)]


def _rewrites(written: Schema, paths: Paths) -> dict[Subject, str]:
    """An override switches no rewrite off, so these go by the schema as it was written."""
    found = conversions.rewrites(written)
    return {key: function for path, function in found for key in paths.keys_anywhere(path)}


def unify(
    sources: Sequence[Source],
    written: Sequence[Source] | None,
    answers: Sequence[Answer],
    *,
    is_whole: bool,
) -> Unified:
    """Merge releases, oldest first. `written` are the same without overrides, if there are any.

    Raises `InputError` for a wrong answer. One that matches nothing is wrong only if these
    are all of the configured releases.
    """
    filled = {answer.names[0] for answer in answers if answer.verdict is Verdict.FILL}
    restore = partial(overrides.with_classes, filled=filled)
    restored = list(map(restore, sources, written)) if written else sources
    renames = [
        answer.names for answer in answers if answer.verdict is Verdict.SAME and not answer.up
    ]
    joined = joining.joined_extensions(
        [(each.schema, [own[:2] for own in each.extensions]) for each in restored]
    )
    sources, restored = (
        [replace(each, joined=joined[each.schema.name]) for each in group]
        for group in (sources, restored)
    )
    cores = [joining.remaining_core(each.schema, each.joined) for each in restored]
    extensions = [schema for each in restored for _, schema, _ in each.extensions]
    names = merged_names(cores, renames, {own.name for each in extensions for own in each.own()})
    restored_releases, history = respell(releases(restored, names), answers)
    paths = Paths(restored_releases)
    is_mcp = any(conventions.is_mcp(source.schema) for source in sources)
    rewrites = {
        source.schema.name: _rewrites(source.schema, paths) if is_mcp else {}
        for source in written or sources
    }
    free_form = frozenset(n for path in conversions.FREE_FORM if is_mcp for n in paths.types(path))
    decisions = answering.decide(
        restored_releases, history, answers, rewrites, free_form, is_whole=is_whole
    )
    restored_merge = merged = merge(restored_releases, history, decisions, free_form)
    actual = restored_releases
    if written:
        actual, _ = respell(releases(sources, names), answers)
        merged = merge(actual, history, decisions, free_form)
    if is_mcp:
        schema = python_shapes.with_plain_dicts(merged.schema, free_form)
        merged = replace(merged, schema=python_shapes.with_capability_classes(schema))
    return Unified(
        actual,
        merged,
        restored_releases,
        restored_merge,
        rewrites,
        history,
        decisions,
        paths,
        is_mcp,
        free_form,
    )
