"""Joins the releases into one schema, with a class for each feature and the fields of all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from codegen.model.schema import Constant, Declaration, Doc, Field, Object, Schema
from codegen.model.types import UNKNOWN, Literal, Ref, Type, union
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Deprecation, Records, Subject, subject_type
from codegen.protocol.methods import Method
from codegen.runtime.unified.history import Change
from codegen.unify.answers import Decisions
from codegen.unify.cases import ENVELOPE_KEYS, message_classes, only_value
from codegen.unify.fitting import Version, takes_any_object
from codegen.unify.merged_names import by_precedence
from codegen.unify.releases import Release, module_of
from codegen.unify.respelling import History, with_fields, with_value
from codegen.unify.widening import Widener

NAME = "unified"


@dataclass(frozen=True, slots=True)
class Merged:
    """The one schema of all releases."""

    schema: Schema
    records: Records
    methods: Mapping[str, Method]
    extension_methods: Mapping[str, Mapping[str, Method]]
    """The methods of each extension, by its module."""
    releases_of: Mapping[Subject, tuple[str, ...]]
    """The releases that have each declaration, constant and field, oldest first."""
    earlier_names: Mapping[Subject, Sequence[Change]]
    """The changes to each key that was renamed, or that is a tag whose value was."""


class _MergedField(NamedTuple):
    field: Field
    versions: Sequence[Version]
    """The types that it was merged from."""


def _undeprecated(doc: Doc) -> Doc:
    """Remove a comment's tag. The records say what is deprecated, by the merged names."""
    return replace(doc, deprecated=None)


class _Classes:
    """Merges objects, each after its bases. The releases are given newest first."""

    def __init__(
        self, releases: Sequence[Release], optional: Collection[Subject], free_form: Collection[str]
    ) -> None:
        self._releases, self._optional, self._free_form = releases, optional, free_form
        self._by_precedence = by_precedence([each.schema for each in reversed(releases)])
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
        """Return the keys that every release requires, and that a handler has to give."""
        shapes = [shape for _, shape in self._versions[name]]
        in_each = [{field.name for field in shape.fields if field.required} for shape in shapes]
        return {key for key in set.intersection(*in_each) if (name, key) not in self._optional}

    def _is_required(self, name: str, field: Field) -> bool:
        if field.name == "params" and isinstance(field.type, Ref):
            # Conversion starts missing params from `{}`, which may be all that they need.
            if self._is_class(field.type) and not self._required(field.type.name):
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
            # A later release must not reorder the fields, since dumps follow their order.
            shapes = (schema.members(name) for schema in self._by_precedence)
            keys = [field.name for shape in shapes for field in shape.fields]
            keys += [key for base in self._bases[name] for key in self.fields(base)]
            self._fields[name] = {key: self._field(name, key) for key in dict.fromkeys(keys)}
        return self._fields[name]

    def _field(self, name: str, key: str) -> _MergedField:
        own = [(s, field) for s, shape in self._versions[name] if (field := shape.get(key))]
        inherited = self._inherited(name, key, own)
        versions = [Version(schema, field.type) for schema, field in own]
        if key == conventions.META_KEY and all(takes_any_object(*each) for each in versions):
            # Where a class only says that its `_meta` is an object, a base may say more.
            above = (self.fields(base).get(key) for base in self._bases[name])
            typed = [each for each in above if each and self._is_class(each.field.type)]
            if typed:
                versions, inherited = [], typed
        versions += [version for each in inherited for version in each.versions]
        versions.sort(key=lambda version: version.schema.name, reverse=True)
        _, newest = self._versions[name][0]
        is_left_open = name in self._free_form and newest.get(key) is None
        type_ = UNKNOWN if is_left_open else self.widener.widen(versions)
        doc = own[0][1].doc if own else inherited[0].field.doc
        field = Field(key, type_, False, name, _undeprecated(doc))
        field = replace(field, required=self._is_required(name, field))
        same = (theirs.field for theirs in inherited if theirs.field == field)
        return _MergedField(next(same, field), versions)

    def _is_class(self, type_: Type) -> bool:
        return isinstance(type_, Ref) and type_.name in self._versions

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


def _methods(
    tables: Sequence[tuple[Schema, Mapping[str, Method]]], widener: Widener
) -> dict[str, Method]:
    versions: dict[str, list[tuple[Schema, Method]]] = {}
    for schema, table in tables:
        for name, method in table.items():
            versions.setdefault(name, []).append((schema, method))
    return {name: _method(versions[name], widener) for name in sorted(versions)}


def _earlier_names(oldest_first: Sequence[Release]) -> dict[str, str]:
    """Map each name that a feature of the core has had to its merged name."""
    found: dict[str, str] = {}
    by_name = {release.name: release for release in oldest_first}
    for schema in by_precedence([release.schema for release in oldest_first]):
        for own_name, merged_name in by_name[schema.name].merged_names.items():
            if not module_of(merged_name):
                found.setdefault(own_name, merged_name)
    return found


def _for_handlers(release: Release) -> Release:
    """Give a result its own tag."""
    schema = release.schema
    for method in release.methods.values():
        for tag, result in method.results.items():
            name = result.name if isinstance(result, Ref) else ""
            if tag != conventions.COMPLETE and len(method.results) > 1 and name:
                tags = [Subject(name, key) for key in _tag_keys(release, name)]
                schema = with_fields(schema, tags, partial(replace, type=Literal(tag)))
    return replace(release, schema=schema)


def _tag_keys(release: Release, name: str) -> list[str]:
    keys = (field.name for field in release.schema.members(name).fields)
    has_own_tag = conventions.result_tag(release.api.schema, release.own_names[name]) is not None
    return [k for k in keys if has_own_tag and release.own_key(name, k) == conventions.RESULT_TAG]


def _optional(releases: Sequence[Release], decisions: Decisions) -> set[Subject]:
    """Return the keys that a handler may leave out, although every release may require them."""
    found = set(decisions.fills)
    for release in releases:
        generic = {
            each
            for name in release.roles.values()
            for each in (name, *release.schema.ancestors(name))
        }
        for name in message_classes(release) - generic:
            found.update(Subject(name, key) for key in ENVELOPE_KEYS)
        for name, key in decisions.fills:
            field = release.schema.members(name).get(str(key))
            if field and only_value(release.schema, field):
                found.discard(Subject(name, key))
    return found


def _with_earlier_values(schema: Schema, history: History) -> Schema:
    """Let a handler go on giving a literal in its earlier spelling. A tag has only one value."""
    for holder, old, new in reversed(history.earlier_values):
        field = schema.members(holder.name).get(holder.field or "")
        type_ = field.type if field else Ref(holder.name)
        if holder.name in schema.declarations and schema.arms(type_) != [new]:
            schema = with_value(schema, holder, new, union([new, old]))
    return schema


def _is_tag(schema: Schema, subject: Subject) -> bool:
    field = schema.members(subject.name).get(subject.field or "")
    return bool(field and only_value(schema, field))


def merge(
    oldest_first: Sequence[Release],
    history: History,
    decisions: Decisions,
    free_form: Collection[str],
) -> Merged:
    """Join releases that have their merged names and the newest spelling already."""
    releases = [_for_handlers(release) for release in oldest_first[::-1]]
    classes = _Classes(releases, _optional(releases, decisions), free_form)
    declarations: dict[str, Declaration] = {}
    releases_of: dict[Subject, tuple[str, ...]] = {}
    for name in dict.fromkeys(name for each in releases for name in each.schema.declarations):
        having = [each.schema for each in releases if name in each.schema.declarations]
        newest = having[0].declarations[name]
        releases_of[Subject(name)] = tuple(schema.name for schema in reversed(having))
        declarations[name] = replace(newest, doc=_undeprecated(newest.doc))
        if isinstance(newest.body, Object):
            declarations[name] = replace(declarations[name], body=classes.body(name))
            for key in classes.fields(name):
                declaring = (each.name for each in having[::-1] if each.members(name).get(key))
                releases_of[Subject(name, key)] = tuple(declaring)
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
    for name, merged_name in _earlier_names(oldest_first).items():
        if name not in declarations and name not in constants:
            declarations[name] = Declaration(name, Ref(merged_name), name, exported=True)
            users = [each for each in oldest_first if each.own_names.get(merged_name) == name]
            releases_of[Subject(name)] = tuple(each.name for each in users)
    schema = _with_earlier_values(Schema(NAME, declarations, tuple(constants.values())), history)
    modules = sorted({module for release in releases for module in release.extensions})
    return Merged(
        schema,
        _records(releases),
        _methods([(each.schema, each.methods) for each in releases], classes.widener),
        {
            module: _methods(
                [(each.schema, each.extension_methods.get(module, {})) for each in releases],
                classes.widener,
            )
            for module in modules
        },
        releases_of,
        {
            subject: changes
            for subject, changes in history.changes.items()
            if any(each.was for each in changes) or _is_tag(schema, subject)
        },
    )
