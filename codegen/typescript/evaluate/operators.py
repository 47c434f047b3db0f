"""`keyof`, indexed access, mapped types, and the utility types that are made of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from codegen.errors import suggest
from codegen.model.schema import Doc, Field, Object
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Index,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    union,
)
from codegen.model.values import indexed
from codegen.typescript.evaluate.assignability import assignable, members
from codegen.typescript.evaluate.origins import Place
from codegen.typescript.evaluate.sequences import key_pattern
from codegen.typescript.evaluate.store import ANY, UNDEFINED, Result, Store, compose
from codegen.typescript.source import At
from codegen.typescript.syntax import literals

_CASINGS: dict[str, Callable[[str], str]] = {
    "Uppercase": str.upper,
    "Lowercase": str.lower,
    "Capitalize": lambda text: text[:1].upper() + text[1:],
    "Uncapitalize": lambda text: text[:1].lower() + text[1:],
}
ARITIES = {
    **dict.fromkeys(("Partial", "Required", "Readonly", "NonNullable", "NoInfer", *_CASINGS), 1),
    **dict.fromkeys(("Pick", "Omit", "Record", "Exclude", "Extract"), 2),
}


class Operators:
    """The operators, as applied at one place in the source."""

    def __init__(self, store: Store, place: Place, at: At) -> None:
        self._store, self.place, self._at = store, place, at

    def apparent(self, type_: Type) -> Object:
        """Return the members that every arm of a type has."""
        shapes = [self._store.shape(arm) for arm in self._store.arms(type_)]
        if not shapes or None in shapes:
            raise self._at.error("this needs an object type, or a union of object types")
        first, *others = [shape for shape in shapes if shape is not None]
        for other in others:
            fields = []
            for name in dict.fromkeys(f.name for f in first.fields + other.fields):
                a, b = self._member(first, name), self._member(other, name)
                if a and b:
                    type_, required = union([a.type, b.type]), a.required and b.required
                    fields.append(replace(a, type=type_, required=required))
            indexes = [
                Index(union([a.value, b.value]), a.pattern)
                for a in first.indexes
                for b in other.indexes
                if a.pattern == b.pattern
            ]
            first = Object(tuple(fields), tuple(indexes))
        return first

    def _member(self, shape: Object, name: str) -> Field | None:
        found = shape.get(name)
        if found is None and (values := indexed(shape.indexes, name)):
            return Field(name, values[-1], True, self.place.path)
        return found

    def keyof(self, type_: Type) -> Type:
        """Return the keys of a type."""
        if obstacle := self._store.obstacle(self._store.arms(type_)):
            return obstacle
        if self._store.arms(type_) == [UNKNOWN]:
            return union([String(), Number()])
        shape = self.apparent(type_)
        keys: list[Type] = []
        for field in shape.fields:
            numeric = (field.owner, field.name) in self._store.numeric_keys
            keys.append(Literal(literals.number(field.name, self._at) if numeric else field.name))
        for index in shape.indexes:
            if index.pattern is None:
                return union([String(), Number()])
            numeric = index.pattern == key_pattern(Number(), self._at)
            keys.append(Number() if numeric else String(patterns=(index.pattern,)))
        return union(keys)

    def lookup(self, subject: Type, key: Type) -> Type:
        """Return `subject[key]`."""
        subjects, keys = self._store.arms(subject), self._store.arms(key)
        return self._store.obstacle(subjects + keys) or union(
            self._item(arm, each) for arm in subjects for each in keys
        )

    def _item(self, subject: Type, key: Type) -> Type:
        name = literals.as_text(key.value) if isinstance(key, Literal) else None
        shape = self._store.shape(subject)
        if subject == UNKNOWN:
            return UNKNOWN
        if isinstance(subject, Array) and (isinstance(key, Number) or (name or "").isdecimal()):
            return subject.item
        if isinstance(subject, Tuple) and isinstance(key, Number):
            return union([*subject.items, *[UNDEFINED] * bool(subject.optional)])
        if isinstance(subject, Tuple) and name and name.isdecimal() and len(name) < 6:
            at = int(name)
            options = (subject.positions(n) for n in range(at + 1, at + len(subject.items) + 2))
            if found := [items[at] for items in options if items]:
                may_lack = subject.shortest <= at < subject.shortest + subject.optional
                return union([*found, *[UNDEFINED] * may_lack])
        if name == "length" and isinstance(subject, Tuple) and subject.rest is None:
            return union(map(Literal, range(subject.shortest, len(subject.items) + 1)))
        if name == "length" and isinstance(subject, Array | Tuple | String):
            return Number()
        if shape is not None and name is not None:
            if field := self._member(shape, name):
                return field.type if field.required else union([field.type, UNDEFINED])
            raise self._at.error(f"no key {name!r}{suggest(name, (f.name for f in shape.fields))}")
        if shape is not None:
            pattern = key_pattern(key, self._at)
            if found := [i.value for i in shape.indexes if i.pattern in (None, pattern)]:
                return found[-1]
        raise self._at.error("this type cannot be indexed with that key")

    def mapped(
        self,
        keys: Sequence[Type],
        value: Callable[[Type], Type],
        like: Object | None = None,
        optional: bool | None = None,
    ) -> Result:
        """Build an object key by key. Fields of `like` keep their comment and their `?`."""
        known = {field.name: field for field in like.fields} if like else {}
        if like is None and any(key in (String(), UNKNOWN) for key in keys):
            keys = [String()]
        if obstacle := self._store.obstacle(keys):
            return obstacle
        fields, indexes = {}, {}
        for key in keys:
            if not isinstance(key, Literal):
                pattern = key_pattern(key, self._at)
                indexes[pattern] = Index(value(key), pattern)
                continue
            name = literals.as_text(key.value)
            doc = Doc(self._at.source.relative, self._at.line)
            field = known.get(name) or Field(name, UNKNOWN, True, self.place.path, doc)
            type_ = value(key)
            if optional is False and not field.required:
                type_ = self._defer(partial(self._store.without, type_, UNDEFINED))
            required = field.required if optional is None else not optional
            fields[name] = replace(field, type=type_, required=required)
            if not isinstance(key.value, str):
                self._store.numeric_keys.add((field.owner, name))
        return compose(fields.values(), [indexes[None]] if None in indexes else indexes.values())

    def own_keys(self, shape: Object) -> list[Type]:
        """Return the keys that a mapped type over `keyof` visits: fields and indexes alike."""
        patterns = [index.pattern for index in shape.indexes]
        return [
            *(Literal(field.name) for field in shape.fields),
            *(String(patterns=() if pattern is None else (pattern,)) for pattern in patterns),
        ]

    def each(self, type_: Type, change: Callable[["Operators", Type], Result]) -> Type:
        """Apply an operator to each arm, naming each result after its arm."""
        arms = self._store.arms(type_)
        several = sum(isinstance(arm, Ref) for arm in arms) > 1
        found = []
        for arm in arms:
            self._store.count_instance(self._at)
            label = self._store.label(arm).removeprefix(self.place.name) if several else ""
            inner = Operators(self._store, self.place.part(label), self._at)
            found.append(inner._defer(partial(change, inner, arm)))
        return union(found)

    def _defer(self, compute: Callable[[], Result]) -> Ref:
        return self._store.defer(self.place, self._at, compute)

    def _with_optional(self, arm: Type, *, optional: bool) -> Result:
        if isinstance(arm, Array) and optional:
            return replace(arm, item=union([arm.item, UNDEFINED]))
        if isinstance(arm, Tuple):
            if arm.rest not in (None, len(arm.items) - 1):
                raise self._at.error("cannot change what is optional in a tuple with an inner rest")
            return replace(arm, optional=(len(arm.items) - (arm.rest is not None)) * optional)
        shape = self._store.shape(arm)
        if shape is None:
            return arm
        return self._pick(shape, self.own_keys(shape), optional)

    def _pick(self, shape: Object, keys: Sequence[Type], optional: bool | None = None) -> Result:
        types: dict[Type, Type] = {Literal(field.name): field.type for field in shape.fields}
        whole = compose(shape.fields, shape.indexes, named=True)

        def value(key: Type) -> Type:
            return types.get(key) or self._item(
                self._store.arms(self._defer(lambda: whole))[0], key
            )

        return self.mapped(keys, value, shape, optional)

    def _omit(self, subject: Type, dropped: Type) -> Result:
        shape = self.apparent(subject)
        keys = self._store.arms(self.keyof(subject))
        if shape.fields and String() in keys:
            message = "Omit of a type with a string index keeps only the index, as in TypeScript"
            self._store.notice(self._at, message)
        return self._pick(shape, [k for k in keys if not assignable(self._store, k, dropped)])

    def utility(self, name: str, subject: Type, other: Type) -> Result:
        """Apply one of the compiler's utility types."""
        store = self._store
        match name:
            case "Record":
                return self.mapped(store.arms(subject), lambda _: other)
            case "Partial" | "Required":
                return self.each(
                    subject, partial(Operators._with_optional, optional=name == "Partial")
                )
            case "Readonly" | "NoInfer":
                return subject
            case "NonNullable" if any(a == UNKNOWN and a is not ANY for a in store.arms(subject)):
                return union([String(), Number(), Boolean(), Array(UNKNOWN), Map()])
            case "NonNullable":
                return store.without(subject, NULL, UNDEFINED)
            case "Exclude" | "Extract":
                arms, keep = members(store, subject), name == "Extract"
                return union(arm for arm in arms if assignable(store, arm, other) == keep)
        if obstacle := store.obstacle(store.arms(subject) + store.arms(other)):
            return obstacle
        if name in _CASINGS:
            texts = [a.value if isinstance(a, Literal) else None for a in store.arms(subject)]
            if not all(isinstance(text, str) for text in texts):
                raise self._at.error(f"{name} of anything but string literals is not supported")
            return union(Literal(_CASINGS[name](str(text))) for text in texts)
        if name == "Pick":
            return self._pick(self.apparent(subject), store.arms(other))
        return self._omit(subject, other)
