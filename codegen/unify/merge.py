"""Joins the releases into one schema, with a class for each feature and the fields of all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from codegen.model.schema import Constant, Declaration, Doc, Field, Object, Schema
from codegen.model.types import UNKNOWN, Ref
from codegen.protocol.lifecycle import Deprecation, Records, Subject, subject_type
from codegen.protocol.methods import Method
from codegen.runtime.unified.rules import ConversionRules
from codegen.unify.releases import Release
from codegen.unify.widening import Version, Widener

NAME = "unified"


@dataclass(frozen=True, slots=True)
class Merged:
    """The one schema of all releases."""

    schema: Schema
    records: Records
    methods: Mapping[str, Method]
    releases_of: Mapping[Subject, tuple[str, ...]]
    """The releases that have each declaration, constant and field, oldest first."""
    free_form: frozenset[str]
    """The classes whose keys are the user's own, whichever of them a release declares."""


class _MergedField(NamedTuple):
    field: Field
    versions: Sequence[Version]
    """The types that it was merged from."""
    releases: tuple[str, ...]


def _undeprecated(doc: Doc) -> Doc:
    """Remove a comment's tag. The records say what is deprecated, by the merged names."""
    return replace(doc, deprecated=None)


class _Classes:
    """Merges objects, each after its bases. The releases are given newest first."""

    def __init__(
        self, releases: Sequence[Release], rules: type[ConversionRules], free_form: set[str]
    ):
        self._releases, self._rules, self._free_form = releases, rules, free_form
        self._versions: dict[str, list[tuple[Schema, Object]]] = {}
        for release in releases:
            for name in release.schema.declarations:
                if shape := release.schema.object(name):
                    self._versions.setdefault(name, []).append((release.schema, shape))
        self.widener = Widener({name for name in self._versions if not self._required(name)})
        self._bases = self._bases_without_cycles()
        self._fields: dict[str, dict[str, _MergedField]] = {}

    def _bases_without_cycles(self) -> dict[str, list[str]]:
        """Give each class the bases of all its releases. The newest wins where they contradict."""
        bases: dict[str, list[str]] = {name: [] for name in self._versions}

        def descends_from(name: str, ancestor: str) -> bool:
            return name == ancestor or any(descends_from(b, ancestor) for b in bases[name])

        for release in self._releases:
            for name in release.schema.declarations:
                for base in release.schema.members(name).bases:
                    if not descends_from(name, base) and not descends_from(base, name):
                        bases[name].append(base)
        return bases

    def _required(self, name: str) -> set[str]:
        """Return the keys that every release requires, and for which there is no default."""
        shapes = [shape for _, shape in self._versions[name]]
        in_each = [{field.name for field in shape.fields if field.required} for shape in shapes]
        return {key for key in set.intersection(*in_each) if key not in self._rules.DEFAULTS}

    def _is_required(self, name: str, field: Field) -> bool:
        if field.name == "params" and isinstance(field.type, Ref):
            # Conversion starts missing params from `{}`, which may be all that they need.
            if field.type.name in self._versions and not self._required(field.type.name):
                return False
        return field.name in self._required(name)

    def body(self, name: str) -> Object:
        """Return the merged object."""
        fields = tuple(each.field for each in self.fields(name).values())
        versions = [(schema, shape.indexes) for schema, shape in self._versions[name]]
        # Every model keeps unknown keys. Saying so would part a class from bases that do not.
        indexes = tuple(i for i in self.widener.indexes(versions) if i.value != UNKNOWN)
        return Object(fields, indexes, tuple(self._bases[name]))

    def fields(self, name: str) -> Mapping[str, _MergedField]:
        """Return a class's fields, by wire name: those of its releases, then those of its bases."""
        if name not in self._fields:
            keys = [field.name for _, shape in self._versions[name] for field in shape.fields]
            keys += [key for base in self._bases[name] for key in self.fields(base)]
            self._fields[name] = {key: self._field(name, key) for key in dict.fromkeys(keys)}
        return self._fields[name]

    def _field(self, name: str, key: str) -> _MergedField:
        own = [(s, field) for s, shape in self._versions[name] if (field := shape.get(key))]
        releases = tuple(schema.name for schema, _ in reversed(own))
        inherited = self._inherited(name, key, own)
        versions = [Version(schema, field.type) for schema, field in own]
        versions += [version for each in inherited for version in each.versions]
        versions.sort(key=lambda version: version.schema.name, reverse=True)
        _, newest = self._versions[name][0]
        is_left_open = name in self._free_form and newest.get(key) is None
        type_ = UNKNOWN if is_left_open else self.widener.widen(versions)
        doc = own[0][1].doc if own else inherited[0].field.doc
        field = Field(key, type_, False, name, _undeprecated(doc))
        field = replace(field, required=self._is_required(name, field))
        class_releases = {schema.name for schema, _ in self._versions[name]}
        for theirs in inherited:
            # A field is declared again where its base's docstring would name other releases.
            agrees = not own or set(releases) == class_releases.intersection(theirs.releases)
            if theirs.field == field and agrees:
                return _MergedField(theirs.field, versions, releases)
        return _MergedField(field, versions, releases)

    def _inherited(
        self, name: str, key: str, own: Sequence[tuple[Schema, Field]]
    ) -> list[_MergedField]:
        """Return the bases' fields of that name, unless the class gives it a type of its own."""
        found = []
        for base in self._bases[name]:
            theirs = self.fields(base).get(key)
            pairs = [(mine, schema.members(base).get(key)) for schema, mine in own]
            if theirs and all(other is None or other.type == mine.type for mine, other in pairs):
                found.append(theirs)
        return found


def _records(releases: Sequence[Release]) -> Records:
    """Take each feature's deprecation from the newest release that has the feature."""
    found: dict[str, Deprecation] = {}
    for position, release in enumerate(releases):
        for feature, record in release.records.items():
            if not any(subject_type(r.schema, record.subject) for r in releases[:position]):
                found.setdefault(feature, record)
    return found


def _method(versions: Sequence[tuple[Schema, Method]], widener: Widener) -> Method:
    methods = [method for _, method in versions]
    results = {}
    for tag in dict.fromkeys(tag for method in methods for tag in method.results):
        having = [
            Version(s, method.results[tag]) for s, method in versions if tag in method.results
        ]
        results[tag] = widener.widen(having)
    return replace(
        methods[0],
        messages=tuple(dict.fromkeys(name for method in methods for name in method.messages)),
        senders=tuple(sorted({sender for method in methods for sender in method.senders})),
        results=results,
        embedded=all(method.embedded for method in methods),
    )


def _methods(releases: Sequence[Release], widener: Widener) -> dict[str, Method]:
    versions: dict[str, list[tuple[Schema, Method]]] = {}
    for release in releases:
        for name, method in release.methods.items():
            versions.setdefault(name, []).append((release.schema, method))
    return {name: _method(versions[name], widener) for name in sorted(versions)}


def _earlier_names(releases: Sequence[Release]) -> dict[str, str]:
    """Map each name that a feature has had to its merged name. The newest use of a name wins."""
    found: dict[str, str] = {}
    for release in releases:
        for merged_name, own_name in release.own_names.items():
            found.setdefault(own_name, merged_name)
    return found


def merge(oldest_first: Sequence[Release], rules: type[ConversionRules]) -> Merged:
    """Join releases whose types have their merged names already."""
    releases = oldest_first[::-1]
    earlier_names = _earlier_names(releases)
    free_form = {earlier_names[name] for name in rules.FREE_FORM if name in earlier_names}
    classes = _Classes(releases, rules, free_form)
    declarations: dict[str, Declaration] = {}
    releases_of: dict[Subject, tuple[str, ...]] = {}
    for name in dict.fromkeys(name for each in releases for name in each.schema.declarations):
        having = [each.schema for each in releases if name in each.schema.declarations]
        newest = having[0].declarations[name]
        releases_of[Subject(name)] = tuple(schema.name for schema in reversed(having))
        declarations[name] = replace(newest, doc=_undeprecated(newest.doc))
        if isinstance(newest.body, Object):
            declarations[name] = replace(declarations[name], body=classes.body(name))
            for key, merged in classes.fields(name).items():
                releases_of[Subject(name, key)] = merged.releases
        else:
            bodies = [(schema, schema.declarations[name].body) for schema in having]
            versions = [Version(s, body) for s, body in bodies if not isinstance(body, Object)]
            declarations[name] = replace(declarations[name], body=classes.widener.widen(versions))
    constants: dict[str, Constant] = {}
    for release in oldest_first:
        for constant in release.schema.constants:
            constants[constant.name] = replace(constant, doc=_undeprecated(constant.doc))
            subject = Subject(constant.name)
            releases_of[subject] = (*releases_of.get(subject, ()), release.name)
    for name, merged_name in earlier_names.items():
        if name not in declarations and name not in constants:
            declarations[name] = Declaration(name, Ref(merged_name), name, exported=True)
            users = [each for each in oldest_first if each.own_names.get(merged_name) == name]
            releases_of[Subject(name)] = tuple(each.name for each in users)
    return Merged(
        Schema(NAME, declarations, tuple(constants.values())),
        _records(releases),
        _methods(releases, classes.widener),
        releases_of,
        frozenset(free_form),
    )
