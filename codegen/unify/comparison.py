"""Compares one release with the unified classes, and says what its writer does with each key."""

import enum
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from codegen.model.schema import Field
from codegen.model.types import Json, Scalar
from codegen.protocol import conventions, conversions
from codegen.protocol.contract import contract
from codegen.protocol.extensions import is_extensions_field
from codegen.protocol.lifecycle import Subject
from codegen.unify import cases, questions
from codegen.unify.cases import Case, Kind
from codegen.unify.fitting import Version, classes_at, covers, takes_null
from codegen.unify.run import Unified


class Fate(enum.Enum):
    """What becomes of a key that the release lacks."""

    KEPT = enum.auto()
    DROPPED = enum.auto()
    DROPPED_WITHOUT_LOSS = enum.auto()
    REFUSED = enum.auto()


@dataclass(frozen=True, slots=True)
class LackingKey:
    """A key of a unified class that the release does not declare."""

    fate: Fate
    implied: Json = None
    """The value that the release takes for granted, so that it can be left out without loss."""
    question: str | None = None
    """The open question that is the reason for a refusal."""


class Source(enum.Enum):
    """Where the value of a key comes from, if the handler has left it out."""

    NOWHERE = enum.auto()
    FIXED = enum.auto()
    """The key is required, and has only one value."""
    FILL_OR_DEFAULT = enum.auto()
    """The key is required. The caller's `fill` gives it, or else an answer does."""
    FILL_IF_GIVEN = enum.auto()
    """The key is optional, and the caller's `fill` may give it."""


@dataclass(frozen=True, slots=True)
class DeclaredKey:
    """A key of a unified class that the release declares too."""

    own: Field
    source: Source = Source.NOWHERE
    default: Json = None
    is_narrower: bool = False
    """Whether the release takes fewer values than the unified class does."""
    drops_null: bool = False
    question: str | None = None
    """An open question. A conversion that depends on its answer fails with this text."""
    refused_value: Scalar | None = None
    """The literal value that the question is about."""


Key = LackingKey | DeclaredKey


class Comparison:
    """Compares one release with the merged schema, key by key."""

    def __init__(self, unified: Unified, position: int) -> None:
        self.unified, self.release = unified, unified.restored_releases[position]
        self.actual = unified.releases[position].schema
        """The release's schema with all overrides, as its own classes have it."""
        self.own, self.merged = self.release.schema, unified.restored_merge.schema
        self.contract = contract(self.release.api.schema)
        self._messages = {
            name for each in unified.restored_releases for name in cases.message_classes(each)
        }
        methods = self.release.methods.values()
        self._embedded = {name for each in methods if each.embedded for name in each.messages}
        self._bookkeeping = {key for path in conversions.BOOKKEEPING for key in self._of_mcp(path)}
        self._tags = set(unified.paths.keys_anywhere(f"Result.{conventions.RESULT_TAG}"))
        self._open = dict(self._open_questions())
        self._begun_empty = {
            name
            for (holder, key), answer in unified.decisions.fills.items()
            if answer.fill == {} and (member := self.own.members(holder).get(str(key)))
            for name in classes_at(self.own, member.type)
        }
        self._metas = {
            name
            for holder in self.merged.declarations
            if (meta := self.merged.members(holder).get(conventions.META_KEY))
            for name in classes_at(self.merged, meta.type)
        }
        self._in_any_meta = {f.name for each in self._metas for f in self.own.members(each).fields}
        self.rewrites: dict[Subject, list[str]] = defaultdict(list)
        """The names of the functions in `mcp_rules` that see each key."""
        for key, function in self._all_rewrites():
            self.rewrites[key].append(function)

    def _of_mcp(self, path: str) -> list[Subject]:
        return self.unified.paths.keys_anywhere(path) if self.unified.is_mcp else []

    def _has(self, key: Subject) -> bool:
        return self.own.members(key.name).get(str(key.field)) is not None

    def _all_rewrites(self) -> Iterator[tuple[Subject, str]]:
        for path, name in conversions.WHERE_ABSENT.items():
            yield from ((key, name) for key in self._of_mcp(path) if not self._has(key))
        for path, name in conversions.WHERE_PRESENT.items():
            for key in filter(self._has, self._of_mcp(path)):
                own = self.own.members(key.name).get(str(key.field))
                is_fixed = own is not None and cases.only_value(self.own, own)
                if name == "add_object_type" or not (is_fixed or self.is_overridden(key)):
                    yield key, name
        yield from self.unified.rewrites[self.release.name].items()
        for version in self._in_any_meta.intersection(self.unified.version_keys):
            yield from ((Subject(name, version), "name_the_target") for name in self._metas)

    def _open_questions(self) -> Iterator[tuple[Subject, Case]]:
        """Yield each key with an open question that a conversion to this release depends on."""
        for case in self.unified.decisions.open:
            is_later = self.release.name >= case.new.name
            foreign = case.items[0 if is_later else -1]
            if case.kind is Kind.VALUES:
                yield from ((key, case) for key in cases.keys_with(foreign))
            elif case.kind not in (Kind.JOINED, Kind.METHODS, Kind.ARM):
                yield foreign.subject, case
                yield from ((each.subject, case) for each in case.items if self._has(each.subject))
                yield from ((key, case) for key in foreign.way if not self._has(key))

    def is_envelope(self, subject: Subject) -> bool:
        """Tell whether a key is the `jsonrpc` or the `id` of a message."""
        return subject.field in cases.ENVELOPE_KEYS and subject.name in self._messages

    def method_of(self, name: str) -> str | None:
        """Return the method whose messages have a class, if they travel on their own."""
        methods = (each for each in self.release.all_methods() if not each.embedded)
        return next((each.name for each in methods if name in each.messages), None)

    def is_overridden(self, subject: Subject) -> bool:
        """Tell whether an override has changed a key, or something inside its value."""
        own = self.own.members(subject.name).get(str(subject.field))
        return own is not None and any(
            f"{path}.".startswith(f"{own.path}.") for path in self.actual.overrides
        )

    def keys(self, name: str) -> dict[str, Key]:
        """Return each key of a unified class. The release's own keys keep their order."""
        own, merged = self.own.members(name), self.merged.members(name)
        found: dict[str, Key] = {}
        envelope = [
            key for key in cases.ENVELOPE_KEYS if name in self._messages and merged.get(key)
        ]
        others = sorted(each.name for each in merged.fields)
        for key in dict.fromkeys([*envelope, *(each.name for each in own.fields), *others]):
            subject, declared, field = Subject(name, key), own.get(key), merged.get(key)
            assert field is not None
            if self.is_envelope(subject) and (declared or name not in self._embedded):
                found[key] = DeclaredKey(replace(declared or field, required=False))
            elif self.is_envelope(subject):
                found[key] = LackingKey(Fate.DROPPED_WITHOUT_LOSS)
            elif declared:
                found[key] = self._declared(subject, declared, field)
            else:
                found[key] = self._lacking(subject, field)
        return found

    def _lacking(self, subject: Subject, field: Field) -> LackingKey:
        merged, decisions = self.merged, self.unified.decisions
        negotiates = is_extensions_field(merged, merged.declarations[subject.name], field)
        is_in_another_meta = subject.name in self._metas and field.name in self._in_any_meta
        if negotiates or subject.name in self.unified.free_form or is_in_another_meta:
            return LackingKey(Fate.KEPT)
        # A class that has ended still inherits the keys that its bases gain later.
        family = [Subject(n, field.name) for n in (subject.name, *merged.ancestors(subject.name))]
        is_tag = not self._tags.isdisjoint(family)
        for each in [subject] if self._versions(subject) else family:
            case = self._open.get(each)
            if case and case.kind in (Kind.KEYS, Kind.DROPPABLE):
                return LackingKey(Fate.REFUSED, question=questions.in_a_sentence(case))
            if each in decisions.refused and not is_tag:
                return LackingKey(Fate.REFUSED)
            if each in decisions.kept and not is_tag:
                return LackingKey(Fate.KEPT)
        if is_tag:
            return LackingKey(Fate.REFUSED, implied=conventions.COMPLETE)
        is_inside_a_kept_key = subject.name not in self.own.declarations
        if subject in self._bookkeeping:
            return LackingKey(Fate.DROPPED_WITHOUT_LOSS)
        if is_inside_a_kept_key and decisions.dropped.isdisjoint(family):
            return LackingKey(Fate.KEPT)
        return LackingKey(Fate.DROPPED_WITHOUT_LOSS if self._is_constant(subject) else Fate.DROPPED)

    def _versions(self, subject: Subject) -> list[Field]:
        """Return a key as each release that declares it has it."""
        shapes = (each.schema.members(subject.name) for each in self.unified.restored_releases)
        return [field for shape in shapes if (field := shape.get(str(subject.field)))]

    def _is_constant(self, subject: Subject) -> bool:
        """Tell whether a key says nothing. An optional one says something by being there."""
        field = self.merged.members(subject.name).get(str(subject.field))
        has_one_value = field is not None and cases.only_value(self.merged, field) is not None
        return has_one_value and all(each.required for each in self._versions(subject))

    def not_dropped_for_stand_ins(self) -> dict[Subject, LackingKey]:
        """Return the keys that are kept or refused when another class stands in for theirs."""
        decisions = self.unified.decisions
        return {
            key: self._lacking(key, field)
            for key in sorted(decisions.of_stand_ins - decisions.dropped)
            if (field := self.merged.members(key.name).get(str(key.field)))
        }

    def _declared(self, subject: Subject, own: Field, field: Field) -> DeclaredKey:
        key = DeclaredKey(own)
        if own.required and (not field.required or subject.name in self._begun_empty):
            key = self._required(subject, own)
        elif subject.name in self._metas and self._is_offered(own):
            key = DeclaredKey(own, Source.FILL_IF_GIVEN)
        case = self._open.get(subject)
        if case and (case.kind in (Kind.VALUES, Kind.RETYPED) or key.source is not Source.NOWHERE):
            foreign = case.items[0 if self.release.name >= case.new.name else -1].value
            refused = foreign.value if foreign else None
            key = replace(key, question=questions.in_a_sentence(case), refused_value=refused)
        if not covers(Version(self.own, own.type), Version(self.merged, field.type)):
            null_is_absent = not own.required and not takes_null(self.own, own.type)
            drops_null = null_is_absent and takes_null(self.merged, field.type)
            key = replace(key, is_narrower=True, drops_null=drops_null)
        return key

    def _required(self, subject: Subject, own: Field) -> DeclaredKey:
        if value := cases.only_value(self.own, own):
            return DeclaredKey(own, Source.FIXED, value.value)
        if "name_the_target" in self.rewrites[subject]:
            return DeclaredKey(own, Source.FIXED, self.release.name)
        if answer := self.unified.decisions.fills.get(subject):
            return DeclaredKey(own, Source.FILL_OR_DEFAULT, answer.fill)
        default: Json = {} if cases.starts_empty(self.own, own) else None
        return DeclaredKey(own, Source.FILL_OR_DEFAULT, default)

    def _is_offered(self, field: Field) -> bool:
        """A subscription's id goes only to the notifications that travel on one."""
        is_reserved = "/" in field.name and field.name != conventions.SUBSCRIPTION_KEY
        return is_reserved and not field.required

    def takes_fill(self, meta: Field) -> bool:
        """Tell whether the caller's `fill` can give any key of an optional `_meta`."""
        shapes = map(self.own.members, classes_at(self.own, meta.type))
        return any(self._is_offered(field) for shape in shapes for field in shape.fields)

    def reserved_keys(self, name: str) -> Mapping[str, LackingKey]:
        """Return the reserved keys that only other kinds of `_meta` declare.

        Such a key is treated alike in every `_meta`, although it is an unknown key here.
        """
        return {
            field.name: self._lacking(Subject(holder, field.name), field)
            for holder in (sorted(self._metas) if name in self._metas else ())
            for field in self.merged.members(holder).fields
            if "/" in field.name and not self.merged.members(name).get(field.name)
        }

    def subscription(self, name: str) -> bool | None:
        """Tell whether a message has to name its subscription. None if it cannot be on one."""
        subscriptions = self.contract.subscriptions
        for method in self.release.all_methods() if subscriptions else ():
            if name in method.messages and subscriptions:
                if method is self.release.methods.get(method.name):
                    earlier = self.unified.history.method_names.get(method.name, {}).values()
                    return any(map(subscriptions.needs_id, [method.name, *earlier])) or None
                return (
                    False if method.kind == "notification" and "server" in method.senders else None
                )
        return None
