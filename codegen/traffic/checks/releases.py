"""What the other releases say about the features of one revision."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from codegen.align.lineage import lineage
from codegen.model.schema import Schema
from codegen.model.types import Literal, Ref, Scalar
from codegen.model.values import tags
from codegen.protocol.contract import Contract, contract
from codegen.protocol.lifecycle import Subject, by_name


class Releases:
    """The revisions that are known, oldest first.

    An answer about another release is a phrase, such as "came with 2025-06-18". The draft is
    never that other release, because no peer speaks it.
    """

    def __init__(self, schemas: Sequence[Schema]) -> None:
        self.schemas = {schema.name: schema for schema in schemas}
        self._lineage = lineage(schemas)

    @cached_property
    def contracts(self) -> Mapping[str, Contract]:
        """The contract of each revision."""
        return {name: contract(schema) for name, schema in self.schemas.items()}

    def follow(self, subject: Subject, source: Schema, target: Schema) -> Subject | None:
        """Return what `target` calls a subject of `source`. This is a `lifecycle.Follow`."""
        feature = self._lineage.by_revision[source.name].get(subject.name)
        if feature is None or target.name not in feature.names:
            return by_name(subject, source, target)
        name = feature.names[target.name]
        if subject.field is None:
            return Subject(name)
        field = feature.field_names(source.name, subject.field).get(target.name)
        return Subject(name, field) if field else None

    def method_elsewhere(self, revision: str, method: str) -> str | None:
        """Say where a method is, if only other releases have it."""
        having = [name for name, each in self.contracts.items() if method in each.methods]
        return self._phrase(revision, having)

    def tag_elsewhere(self, revision: str, key: str, tag: Scalar) -> str | None:
        """Say where an object with this tag is, if only other releases have one."""
        return self._phrase(revision, self._tags.get((key, Literal(tag)), ()))

    def keys_elsewhere(self, revision: str, name: str) -> dict[str, str]:
        """Return the keys that an object has only in other releases, and say where."""
        having: dict[str, list[str]] = {}
        for names in self._lineage.by_revision[revision][name].fields:
            for other, key in names.items():
                having.setdefault(key, []).append(other)
        return self._phrases(revision, having)

    def nested_keys_elsewhere(self, revision: str, name: str, field: str) -> dict[str, str]:
        """Do the same for a field that holds any object here, and a declared one elsewhere."""
        feature = self._lineage.by_revision[revision][name]
        having: dict[str, list[str]] = {}
        for other, other_field in feature.field_names(revision, field).items():
            for key in _keys_under(self.schemas[other], feature.names[other], other_field):
                having.setdefault(key, []).append(other)
        return self._phrases(revision, having)

    @cached_property
    def _tags(self) -> Mapping[tuple[str, Literal], Collection[str]]:
        having: dict[tuple[str, Literal], set[str]] = {}
        for schema in self.schemas.values():
            for name in schema.declarations:
                for key, literals in tags(schema, schema.members(name)).items():
                    for literal in literals:
                        having.setdefault((key, literal), set()).add(schema.name)
        return having

    def _phrases(self, revision: str, having: Mapping[str, Collection[str]]) -> dict[str, str]:
        phrases = {key: self._phrase(revision, names) for key, names in having.items()}
        return {key: phrase for key, phrase in phrases.items() if phrase}

    def _phrase(self, revision: str, having: Collection[str]) -> str | None:
        if revision in having:
            return None
        order = list(self.schemas)
        releases = [name for name in order if name in having and self.schemas[name].date]
        later = [name for name in releases if order.index(name) > order.index(revision)]
        if later:
            return f"came with {later[0]}"
        return f"was removed after {releases[-1]}" if releases else None


def _keys_under(schema: Schema, name: str, field: str) -> Iterator[str]:
    member = schema.members(name).get(field)
    for arm in schema.arms(member.type) if member else ():
        if isinstance(arm, Ref):
            yield from (each.name for each in schema.members(arm.name).fields)
