"""Chains alignments over many revisions, so that each feature has one identity."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from codegen.align.alignment import Alignment, align
from codegen.model.schema import Declaration, Object, Schema


@dataclass(frozen=True, slots=True)
class Feature:
    """One declaration through the revisions, whatever each of them calls it.

    Features are equal, and hash alike, when they began as the same declaration.
    """

    origin: tuple[str, str]
    """The first revision that has it, and its name there."""
    is_object: bool = field(compare=False)
    names: Mapping[str, str] = field(compare=False)
    """Its name in each revision that has it, oldest first."""
    fields: tuple[Mapping[str, str], ...] = field(compare=False)
    """For each field that it ever had, the field's wire name in each revision that has it."""

    @property
    def newest_name(self) -> str:
        """Its name in the last revision that has it."""
        return list(self.names.values())[-1]

    def field_names(self, revision: str, name: str) -> Mapping[str, str]:
        """Follow a field of one revision: return its wire name in each revision that has it."""
        return next((names for names in self.fields if names.get(revision) == name), {})


@dataclass(frozen=True, slots=True)
class Lineage:
    """The features of a series of revisions."""

    features: tuple[Feature, ...]
    """All features, in the order in which they first appear."""
    by_revision: Mapping[str, Mapping[str, Feature]]
    """For each revision, the feature of each declaration name."""


@dataclass(slots=True)
class _History:
    """A feature while its revisions are still being read."""

    is_object: bool
    names: dict[str, str] = field(default_factory=dict)
    fields: list[dict[str, str]] = field(default_factory=list)

    def add(self, revision: str, declaration: Declaration, renamed: Mapping[str, str]) -> None:
        """Add a revision. `renamed` gives the new name of each field that it renames."""
        self.names[revision] = declaration.name
        last_names = [(list(names.values())[-1], names) for names in self.fields]
        known = {name: names for name, names in last_names if name not in renamed}
        known |= {renamed[name]: names for name, names in last_names if name in renamed}
        for member in declaration.body.fields if isinstance(declaration.body, Object) else ():
            if member.name in known:
                known[member.name][revision] = member.name
            else:
                self.fields.append({revision: member.name})

    def freeze(self) -> Feature:
        origin = next(iter(self.names.items()))
        return Feature(origin, self.is_object, self.names, tuple(self.fields))


def lineage(schemas: Sequence[Schema], never_resumed: Collection[str] = ()) -> Lineage:
    """Follow every declaration through revisions, which are given oldest first.

    A declaration continues the one that the alignment with the revision before names. Failing
    that, it continues the last feature of the same name and kind, even after a gap, unless its
    name is in `never_resumed`.
    """
    alignments = tuple(align(old, new) for old, new in itertools.pairwise(schemas))
    histories: list[_History] = []
    last_called: dict[tuple[str, bool], _History] = {}
    previous: dict[str, _History] = {}
    for schema, alignment in zip(schemas, (None, *alignments), strict=False):
        current = _continue(previous, alignment) if alignment else {}
        for name, declaration in schema.declarations.items():
            is_object = isinstance(declaration.body, Object)
            if name not in current:
                history = last_called.get((name, is_object))
                if history is None or schema.name in history.names or name in never_resumed:
                    history = _History(is_object)
                    histories.append(history)
                history.add(schema.name, declaration, {})
                current[name] = history
            last_called[name, is_object] = current[name]
        previous = current

    features = tuple(history.freeze() for history in histories)
    by_revision: dict[str, dict[str, Feature]] = {schema.name: {} for schema in schemas}
    for feature in features:
        for revision, name in feature.names.items():
            by_revision[revision][name] = feature
    return Lineage(features, by_revision)


def _continue(previous: Mapping[str, _History], alignment: Alignment) -> dict[str, _History]:
    """Add the new revision to the features that it continues, and return them by new name."""
    found = {}
    for before, after in alignment.successors.items():
        renamed = alignment.renamed_fields.get((before, after), {})
        previous[before].add(alignment.new.name, alignment.new.declarations[after], renamed)
        found[after] = previous[before]
    return found
