"""Finds what the schemas of two neighbouring releases leave open about converting between them."""

import enum
import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from codegen.model.schema import Field, Schema
from codegen.model.types import Literal, Map, Ref, Type
from codegen.model.values import tags
from codegen.protocol.extensions import is_extensions_field
from codegen.protocol.lifecycle import Subject
from codegen.unify import likeness
from codegen.unify.fitting import Version, classes_at, covers, leaves, takes_any_object
from codegen.unify.releases import Release, module_of
from codegen.unify.respelling import History, values_of

ENVELOPE_KEYS = ("jsonrpc", "id")
_DEEPEST_MOVE = 3

Route = tuple[str, ...]


class Kind(enum.Enum):
    """What a case asks."""

    JOINED = enum.auto()
    """Whether a method that came into the core is an extension's method of that name."""
    KEYS = enum.auto()
    """Whether a key that came is one that went."""
    VALUES = enum.auto()
    """Whether a literal value that came is one that went."""
    METHODS = enum.auto()
    """Whether a method that came is one that went."""
    REQUIRED = enum.auto()
    """What to send for a key that only one of the releases requires, if it was left out."""
    DROPPABLE = enum.auto()
    """What to do with an optional key that one of the releases lacks."""
    RETYPED = enum.auto()
    """What to do with a value that fits the type of its key in only one of the releases."""
    ARM = enum.auto()
    """What to send in place of a class that a union has in only one of the releases."""


@dataclass(frozen=True, slots=True)
class SchemaItem:
    """A key, a literal in an alias or a key, a class or a method, in a release that has it."""

    release: Release
    subject: Subject
    value: Literal | None = None
    way: tuple[Subject, ...] = ()
    """For a key that may have moved, the keys that hold the objects around it."""

    @property
    def identity(self) -> tuple[Subject, Literal | None]:
        """What it is, in whichever release."""
        return self.subject, self.value

    @property
    def member(self) -> Field:
        """The field, for a key."""
        found = self.release.schema.members(self.subject.name).get(str(self.subject.field))
        assert found is not None
        return found


@dataclass(frozen=True, slots=True)
class Case:
    """A question about one item, or about one that went and one that came."""

    kind: Kind
    old: Release
    new: Release
    items: tuple[SchemaItem, ...]
    has_stand_in: bool = False
    """Whether the key is lost because another class takes the place of its own."""
    seen_by: tuple[str, ...] = ()
    """The user's functions that would get a renamed key under its new name."""

    def other_release(self, item: SchemaItem) -> Release:
        """Return the one of the two releases that an item is not from."""
        return self.old if item.release is self.new else self.new


def keys_with(item: SchemaItem) -> list[Subject]:
    """Return the keys that can have a literal value."""
    return values_of(item.release)[item.subject, item.value] if item.value else []


def only_value(schema: Schema, member: Field) -> Literal | None:
    """Return the value of a key that can have no other."""
    match schema.arms(member.type):
        case [Literal() as value]:
            return value
    return None


def starts_empty(schema: Schema, member: Field) -> bool:
    """Tell whether a key is a message's params, which may be filled in from `{}` upward."""
    shapes = [schema.shape(arm) for arm in schema.arms(member.type)]
    return member.name == "params" and len(shapes) == 1 and shapes[0] is not None


def message_classes(release: Release) -> set[str]:
    """Return the classes of a release's messages and envelopes, and their bases."""
    names = [name for method in release.all_methods() for name in method.messages]
    names += release.roles.values()
    return {each for name in names for each in (name, *release.schema.ancestors(name))}


def stand_in(name: str, having: Schema, lacking: Schema, others: Sequence[str]) -> str | None:
    """Find the class among others that reads the JSON of a class which a release lacks there.

    It has the same tags, and every key that the class requires.
    """
    shape = having.members(name)
    own_tags = tags(having, shape)
    keys = {field.name for field in shape.fields}
    required = {field.name for field in shape.fields if field.required}
    ranks = {}
    for model in others:
        other = lacking.members(model)
        other_tags = tags(lacking, other)
        shared = keys & {field.name for field in other.fields}
        tags_agree = all(own_tags[k] & other_tags[k] for k in own_tags.keys() & other_tags)
        if tags_agree and shared and required <= shared | {"_meta"}:
            unmet = [f for f in other.fields if f.required and f.name not in required]
            ranks[model] = (len(unmet), -len(shared))
    return min(ranks, key=lambda model: ranks[model], default=None)


def routes(schema: Schema, name: str, before: Route = ()) -> Iterator[tuple[Route, Subject]]:
    """Yield each key of a class, and of the single objects in it, with the way that leads there."""
    for member in schema.members(name).fields:
        route = (*before, member.name)
        yield route, Subject(name, member.name)
        match schema.arms(member.type):
            case [Ref(inner)] if len(route) < _DEEPEST_MOVE:
                yield from routes(schema, inner, route)


def _key_at(release: Release, name: str, route: Route) -> SchemaItem:
    keys = dict(routes(release.schema, name))
    *way, key = (keys[route[: length + 1]] for length in range(len(route)))
    return SchemaItem(release, key, way=tuple(way))


class Neighbours:
    """Two releases that follow one another, both in the newest spelling."""

    def __init__(self, old: Release, new: Release, history: History) -> None:
        self.old, self.new, self._history = old, new, history
        declared = filter(self._may_differ, new.schema.declarations)
        self._shared = [n for n in declared if old.schema.object(n) and new.schema.object(n)]
        self._messages = message_classes(old) | message_classes(new)

    def _may_differ(self, name: str) -> bool:
        """An extension has one schema for all releases, until the core takes it in."""
        return module_of(name) in ("", *self.new.joined)

    def cases(self) -> Iterator[Case]:
        """Yield every question, whether or not it has an answer."""
        for name in self._shared:
            yield from self._pairs(name)
            yield from self._of_class(name)
        yield from self._values()
        yield from self._methods()

    def cases_after_a_gap(self, between: Collection[Release]) -> Iterator[Case]:
        """Yield the questions about the classes that all releases between the two lack."""
        for name in self._shared:
            if not any(name in each.schema.declarations for each in between):
                yield from self._of_class(name)

    def _of_class(self, name: str) -> Iterator[Case]:
        for key in dict.fromkeys([*self._keys(self.old, name), *self._keys(self.new, name)]):
            yield from self._of_key(Subject(name, key))

    def _case(self, kind: Kind, *items: SchemaItem) -> Case:
        return Case(kind, self.old, self.new, items)

    def _keys(self, release: Release, name: str) -> list[str]:
        keys = (member.name for member in release.schema.members(name).fields)
        return [key for key in keys if not self._is_envelope(Subject(name, key))]

    def _is_envelope(self, key: Subject) -> bool:
        """A change of `method` is asked about as a change of the method."""
        return key.name in self._messages and key.field in (*ENVELOPE_KEYS, "method")

    def shifts(self, name: str) -> Iterator[tuple[Route, Subject, Route, Subject]]:
        """Pair each key that went from a class, or from an object in it, with each that came."""
        before, after = dict(routes(self.old.schema, name)), dict(routes(self.new.schema, name))
        ignored = ENVELOPE_KEYS if name in self._messages else ()
        went = [route for route in before if route not in after and route[0] not in ignored]
        came = [route for route in after if route not in before and route[0] not in ignored]
        for source, goal in itertools.product(went, came):
            if source[0] != goal[0]:
                yield source, before[source], goal, after[goal]

    def _pairs(self, name: str) -> Iterator[Case]:
        shifts = list(self.shifts(name))
        in_place = {(s[0], g[0]) for s, _, g, _ in shifts if len(s) == len(g) == 1}
        moves = [
            (source, goal)
            for source, went, goal, came in shifts
            # What an object holds goes with it, if that object has only been renamed.
            if self._has_moved(went, came)
            and not (source[1:] and goal[1:] and (source[0], goal[0]) in in_place)
        ]
        # A key that has moved into a new object has not become that object.
        ends = {(source[0], goal[0]) for source, goal in moves}
        before, after = self.old.schema.members(name), self.new.schema.members(name)
        gone = [each for each in before.fields if after.get(each.name) is None]
        renames = [
            ((went.name,), (came.name,))
            for went, came in itertools.product(gone, after.fields)
            if (went.name, came.name) in in_place - ends
            and likeness.may_be_one_key(self.old.schema, went, self.new.schema, came, gone)
        ]
        for source, goal in [*renames, *moves]:
            items = _key_at(self.old, name, source), _key_at(self.new, name, goal)
            yield self._case(Kind.KEYS, *items)

    def _has_moved(self, went: Subject, came: Subject) -> bool:
        """In `_meta`, a key has a prefix. A type of both releases may use a name by chance."""
        if str(went.field).rpartition("/")[2] != str(came.field).rpartition("/")[2]:
            return False
        is_gone = self.new.schema.members(went.name).get(str(went.field)) is None
        return is_gone and self.old.schema.members(came.name).get(str(came.field)) is None

    def _of_key(self, key: Subject) -> Iterator[Case]:
        before = self.old.schema.members(key.name).get(str(key.field))
        after = self.new.schema.members(key.name).get(str(key.field))
        for release, member, other in ((self.old, before, after), (self.new, after, before)):
            if member is None:
                continue
            if member.required and not (other and other.required):
                if not only_value(release.schema, member):
                    if not starts_empty(release.schema, member):
                        yield self._case(Kind.REQUIRED, SchemaItem(release, key))
            elif other is None:
                yield from self._droppable(release, key.name, [member])
        if before and after:
            earlier, later = (
                Version(self.old.schema, before.type),
                Version(self.new.schema, after.type),
            )
            if not covers(earlier, later) or not covers(later, earlier):
                yield self._case(Kind.RETYPED, SchemaItem(self.new, key))
            yield from self._arms(before.type, after.type)

    def _droppable(self, having: Release, name: str, members: Sequence[Field]) -> Iterator[Case]:
        """Ask about some keys of a class. The offer of extensions is always kept."""
        for member in members:
            is_tag = member.required and only_value(having.schema, member)
            declaration = having.schema.declarations[name]
            if not is_tag and not is_extensions_field(having.schema, declaration, member):
                yield self._case(Kind.DROPPABLE, SchemaItem(having, Subject(name, member.name)))

    def _arms(self, before: Type, after: Type) -> Iterator[Case]:
        """Ask about each class that only one of the releases has at a place."""
        sides = (self.old, before), (self.new, after)
        for (having, own), (lacking, other) in (sides, sides[::-1]):
            others = classes_at(lacking.schema, other)
            for name in (each for each in classes_at(having.schema, own) if each not in others):
                members = having.schema.members(name).fields
                if not others or takes_any_object(lacking.schema, other):
                    is_open = any(isinstance(t, Map) for t, _ in leaves(lacking.schema, other))
                    if is_open and name not in lacking.schema.declarations:
                        yield from self._droppable(having, name, members)
                elif substitute := stand_in(name, having.schema, lacking.schema, others):
                    shapes = [each.schema.members(substitute) for each in (having, lacking)]
                    lost = [f for f in members if not any(each.get(f.name) for each in shapes)]
                    cases = self._droppable(having, name, lost)
                    yield from (replace(each, has_stand_in=True) for each in cases)
                else:
                    yield self._case(Kind.ARM, SchemaItem(having, Subject(name)))

    def _values(self) -> Iterator[Case]:
        earlier, later = values_of(self.old), values_of(self.new)
        came = [each for each in later if each not in earlier]
        for holder, old in (each for each in earlier if each not in later):
            for new in (value for other, value in came if other == holder):
                if self._may_differ(holder.name) and not self._is_envelope(holder):
                    items = SchemaItem(self.old, holder, old), SchemaItem(self.new, holder, new)
                    yield self._case(Kind.VALUES, *items)

    def _methods(self) -> Iterator[Case]:
        for module in self.new.joined:
            for name, method in self.new.extension_methods[module].items():
                if before := self.old.extension_methods.get(module, {}).get(name):
                    yield from self._arms(before.result, method.result)
        earlier, later = self.old.methods, self.new.methods
        for went, came in itertools.product(earlier, later):
            if went == came and earlier[went].results and later[came].results:
                yield from self._arms(earlier[went].result, later[came].result)
            elif went not in later and came not in earlier:
                old, new = self.old.schema, self.new.schema
                if likeness.may_be_one_method(old, earlier[went], new, later[came]):
                    items = SchemaItem(self.old, Subject(went)), SchemaItem(self.new, Subject(came))
                    yield self._case(Kind.METHODS, *items)
