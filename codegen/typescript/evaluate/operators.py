"""`keyof`, indexed access and mapped types."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from codegen.errors import suggest
from codegen.model.schema import Doc, Field, Object
from codegen.model.types import (
    NEVER,
    UNKNOWN,
    Array,
    Index,
    Literal,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    Unknown,
)
from codegen.model.values import indexed
from codegen.typescript.evaluate import labels, tuples
from codegen.typescript.evaluate.compiler_types import ANY, has_unknown, union
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import UNDEFINED, Result, Store, object_or_map
from codegen.typescript.evaluate.templates import NUMBER_KEY, key_pattern
from codegen.typescript.source import At
from codegen.typescript.syntax import literals

_CANNOT_INDEX = "this type cannot be indexed with that key"
_LONGEST_POSITION = 5
"""The most digits that the position of a tuple's item is read with."""


def own_keys(shape: Object) -> list[Type]:
    """Return the keys that a mapped type over `keyof` visits: fields and indexes alike."""
    keys: list[Type] = [Literal(field.name) for field in shape.fields]
    for index in shape.indexes:
        keys.append(String() if index.pattern is None else String(patterns=(index.pattern,)))
    return keys


@dataclass(frozen=True, slots=True)
class Operators:
    """The operators, as applied at one position in the source."""

    store: Store
    origin: Origin
    at: At

    def common_members(self, type_: Type) -> Object:
        """Return the members that every arm of a type has."""
        shapes = [self.store.shape(arm) for arm in self.store.flatten(type_)]
        objects = [shape for shape in shapes if shape is not None]
        if not objects or len(objects) < len(shapes):
            raise self.at.error("this needs an object type, or a union of object types")
        return reduce(self._common_to_both, objects)

    def _common_to_both(self, first: Object, second: Object) -> Object:
        fields = []
        for name in dict.fromkeys(field.name for field in first.fields + second.fields):
            a, b = self._member(first, name), self._member(second, name)
            if a and b:
                type_, required = union([a.type, b.type]), a.required and b.required
                fields.append(replace(a, type=type_, required=required))
        indexes = [
            Index(union([a.value, b.value]), a.pattern)
            for a in first.indexes
            for b in second.indexes
            if a.pattern == b.pattern
        ]
        return Object(tuple(fields), tuple(indexes))

    def _member(self, shape: Object, name: str) -> Field | None:
        found = shape.get(name)
        if found is None and (values := indexed(shape.indexes, name)):
            return Field(name, values[-1], True, self.origin.path)
        return found

    def keyof(self, type_: Type) -> Type:
        """Return the keys of a type."""
        arms, every_key = self.store.flatten(type_), union([String(), Number()])
        if not_data := self.store.first_not_data(arms):
            return not_data
        if has_unknown(arms):
            return every_key if ANY in arms else NEVER
        shape = self.common_members(type_)
        keys: list[Type] = []
        for field in shape.fields:
            is_number = (field.owner, field.name) in self.store.numeric_keys
            keys.append(Literal(literals.number(field.name, self.at) if is_number else field.name))
        for index in shape.indexes:
            if index.pattern is None:
                return every_key
            is_number = index.pattern == NUMBER_KEY
            keys.append(Number() if is_number else String(patterns=(index.pattern,)))
        return union(keys)

    def lookup(self, subject: Type, key: Type) -> Type:
        """Return `subject[key]`."""
        subjects, keys = self.store.flatten(subject), self.store.flatten(key)
        if not_data := self.store.first_not_data(subjects + keys):
            return not_data
        return union(self._item(arm, each) for arm in subjects for each in keys)

    def _item(self, subject: Type, key: Type) -> Type:
        name = literals.as_text(key.value) if isinstance(key, Literal) else ""
        match subject:
            case Unknown():
                return subject
            case Array(item) if isinstance(key, Number) or name.isdecimal():
                return item
            case Tuple() if isinstance(key, Number):
                return tuples.any_item(subject)
            case Tuple() if name.isdecimal() and len(name) <= _LONGEST_POSITION:
                if found := tuples.item_at(subject, int(name)):
                    return found
            case Tuple(items, rest=None) if name == "length":
                return union(Literal(length) for length in range(subject.shortest, len(items) + 1))
            case Array() | Tuple() | String() if name == "length":
                return Number()
            case _ if shape := self.store.shape(subject):
                return self.member_type(shape, key)
        raise self.at.error(_CANNOT_INDEX)

    def member_type(self, shape: Object, key: Type) -> Type:
        """Return the type of what an object holds under a key."""
        if isinstance(key, Literal):
            name = literals.as_text(key.value)
            if field := self._member(shape, name):
                return field.type if field.required else union([field.type, UNDEFINED])
            raise self.at.error(f"no key {name!r}{suggest(name, (f.name for f in shape.fields))}")
        pattern = key_pattern(key, self.at)
        if found := [index.value for index in shape.indexes if index.pattern in (None, pattern)]:
            return found[-1]
        raise self.at.error(_CANNOT_INDEX)

    def mapped(
        self,
        keys: Sequence[Type],
        value: Callable[[Type], Type],
        like: Object | None = None,
        optional: bool | None = None,
    ) -> Result:
        """Build an object key by key. Fields of `like` keep their comment and their `?`."""
        known = {field.name: field for field in like.fields} if like else {}
        if like is None and (String() in keys or has_unknown(keys)):
            keys = [String()]
        if not_data := self.store.first_not_data(keys):
            return not_data
        fields, indexes = {}, {}
        for key in keys:
            if not isinstance(key, Literal):
                pattern = key_pattern(key, self.at)
                indexes[pattern] = Index(value(key), pattern)
                continue
            name = literals.as_text(key.value)
            doc = Doc(self.at.source.relative, self.at.line)
            field = known.get(name) or Field(name, UNKNOWN, True, self.origin.path, doc)
            type_ = value(key)
            if optional is False and not field.required:
                type_ = self.defer(partial(self.store.without, type_, UNDEFINED))
            required = field.required if optional is None else not optional
            fields[name] = replace(field, type=type_, required=required)
            if not isinstance(key.value, str):
                self.store.numeric_keys.add((field.owner, name))
        # An index for every key makes those for some keys needless.
        return object_or_map(
            fields.values(), [indexes[None]] if None in indexes else indexes.values()
        )

    def each_arm(self, type_: Type, change: Callable[["Operators", Type], Result]) -> Type:
        """Apply an operator to each arm, naming each result after its arm."""
        arms = self.store.flatten(type_)
        needs_labels = sum(isinstance(arm, Ref) for arm in arms) > 1
        found = []
        for arm in arms:
            self.store.count_instance(self.at)
            label = labels.of_arm(self.store, arm, self.origin) if needs_labels else ""
            inner = replace(self, origin=self.origin.part(label))
            found.append(inner.defer(partial(change, inner, arm)))
        return union(found)

    def defer(self, compute: Callable[[], Result]) -> Ref:
        """Add a type at this position, to be worked out when it is needed."""
        return self.store.defer(self.origin, self.at, compute)
