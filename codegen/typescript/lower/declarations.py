"""Turns the store's entries into declarations, and leaves out what is not data."""

from collections.abc import Sequence
from dataclasses import replace

from codegen.model.schema import Body, Declaration, Doc, Field, Object
from codegen.model.types import (
    NEVER,
    UNKNOWN,
    Array,
    Boolean,
    Index,
    Literal,
    Ref,
    Type,
    Union,
    parts,
    union,
    with_parts,
)
from codegen.typescript import limits
from codegen.typescript.evaluate.compiler_types import has_unknown, on_the_wire
from codegen.typescript.evaluate.store import (
    BROKEN_RESULT,
    UNDEFINED,
    UNDEFINED_RESULT,
    Entry,
    NotData,
    Store,
)
from codegen.typescript.lower.data import Obstacles
from codegen.typescript.syntax import literals

_LARGEST_INLINE = 2_000


def _measure(type_: Type) -> tuple[int, int]:
    """Return the size and the depth of a type."""
    inner = [_measure(part) for part in parts(type_)]
    return 1 + sum(size for size, _ in inner), 1 + max((depth for _, depth in inner), default=0)


class Lowering:
    """Collects the declarations that some exported entries need. They are still named by key."""

    def __init__(self, store: Store, obstacles: Obstacles, exported: Sequence[str]) -> None:
        self._store = store
        self._obstacles = obstacles
        self._exported = set(exported)
        self._wanted = set(exported)
        self._queue = list(dict.fromkeys(exported))
        self._in_place: dict[str, Type | None] = {}
        """What each anonymous entry is replaced with. None for one that gets a name."""

    def declarations(self) -> dict[str, Declaration]:
        """Lower the exported entries, and all that they refer to."""
        found = {}
        # The queue grows as references are found.
        for key in self._queue:
            entry = self._store.entries[key]
            found[key] = Declaration(
                key,
                self._body(key),
                entry.origin.path,
                exported=key in self._exported,
                inline=entry.inline or not entry.declared,
                doc=self._with_values(entry.doc, Ref(key)),
                core_name=entry.core_name,
            )
        return found

    def _want(self, key: str) -> Ref:
        """Ask for an entry to be declared."""
        if key not in self._wanted:
            self._wanted.add(key)
            self._queue.append(key)
        return Ref(key)

    def _declaring(self, key: str) -> str:
        """Return the alias whose whole definition an object is, or else the object itself."""
        alias = self._store.entries[key].origin.defines
        return alias if alias and self._store.flatten(Ref(alias)) == [Ref(key)] else key

    def _body(self, key: str) -> Body:
        store, entry = self._store, self._store.entries[key]
        match store.flatten(Ref(key)):
            case [Ref(inner) as arm] if self._declaring(inner) == key:
                if shape := store.shape(arm):
                    return self._object(shape, entry)
        result = store.evaluate(key)
        return NEVER if isinstance(result, Object | NotData) else self._type(result, entry)

    def _object(self, shape: Object, entry: Entry) -> Object:
        fields = tuple(self._field(field, entry) for field in shape.fields)
        indexes = []
        for index in shape.indexes:
            self._check(index.value, entry, f"the index of {entry.origin.path}", optional=True)
            indexes.append(Index(self._type(index.value, entry), index.pattern))
        return Object(fields, tuple(indexes), tuple(self._bases(shape)))

    def _bases(self, shape: Object) -> dict[str, None]:
        """Keep the bases that have names, looking through those that have none."""
        found: dict[str, None] = {}
        for key in shape.bases:
            for arm in self._store.flatten(Ref(key)):
                if isinstance(arm, Ref) and (inner := self._store.shape(arm)):
                    if self._store.entries[self._declaring(arm.name)].declared:
                        found[self._want(self._declaring(arm.name)).name] = None
                    else:
                        found |= self._bases(inner)
        return found

    def _check(self, type_: Type, entry: Entry, what: str, *, optional: bool) -> None:
        """Report a type that is not data: with a notice if it can be done without."""
        obstacle = self._obstacles.of(type_)
        if obstacle is None or obstacle in (BROKEN_RESULT, UNDEFINED_RESULT):
            return
        if optional and obstacle.can_be_dropped:
            self._store.notice(
                entry.at, f"{what} takes no value: JSON cannot hold {obstacle.description}"
            )
        else:
            message = f"{what} needs {obstacle.description}, which is not JSON data"
            advice = "override its type in the configuration, or leave it out with --exclude"
            self._store.report(entry.at.problem(f"{message}; {advice}"))

    def _field(self, field: Field, owner: Entry) -> Field:
        entry = self._store.entries[field.type.name] if isinstance(field.type, Ref) else owner
        required = field.required and UNDEFINED not in self._store.flatten(field.type)
        self._check(field.type, entry, field.path, optional=not required)
        doc = self._with_values(field.doc, field.type)
        return replace(field, type=self._type(field.type, entry), required=required, doc=doc)

    def _with_values(self, doc: Doc, type_: Type) -> Doc:
        """Keep what a `@deprecated` tag quotes only where it is some of the type's literals."""
        if doc.deprecated is None or not doc.deprecated.values:
            return doc
        quoted = {literals.as_text(value) for value in doc.deprecated.values}
        arms = [arm for arm in self._arms_or_items(type_) if arm != UNDEFINED]
        listed = [arm.value for arm in arms if isinstance(arm, Literal)]
        values = tuple(value for value in listed if literals.as_text(value) in quoted)
        # A tag that quotes every value deprecates the whole.
        if len(values) == len(arms):
            values = ()
        return replace(doc, deprecated=replace(doc.deprecated, values=values))

    def _arms_or_items(self, type_: Type) -> list[Type]:
        found: list[Type] = []
        for arm in self._store.flatten(type_):
            found += self._store.flatten(arm.item) if isinstance(arm, Array) else [arm]
        return found

    def _is_contradiction(self, arm: Type) -> bool:
        """Tell whether an arm is an intersection of objects whose tags contradict each other."""
        if not isinstance(arm, Ref) or not self._store.entries[arm.name].merged_from:
            return False
        fields = self._store.members(arm).fields
        return any(field.required and not self._store.flatten(field.type) for field in fields)

    def _type(self, type_: Type, entry: Entry) -> Type:
        if self._obstacles.of(type_) is not None:
            return NEVER
        if isinstance(type_, Ref):
            return self._reference(type_.name)
        if isinstance(type_, Union):
            return self._union(type_, entry)
        if inner := [self._type(part, entry) for part in parts(type_)]:
            return with_parts(type_, inner)
        return on_the_wire(type_)

    def _union(self, type_: Union, entry: Entry) -> Type:
        if has_unknown(self._store.flatten(type_)):
            return UNKNOWN
        for arm in type_.arms:
            self._check(arm, entry, f"an arm of {entry.origin.path}", optional=True)
        possible = [arm for arm in type_.arms if not self._is_contradiction(arm)]
        joined = union(self._type(arm, entry) for arm in possible)
        booleans = (Literal(True), Literal(False))
        if isinstance(joined, Union) and all(each in joined.arms for each in booleans):
            return union(Boolean() if arm in booleans else arm for arm in joined.arms)
        return joined

    def _reference(self, key: str) -> Type:
        entry, result = self._store.entries[key], self._store.evaluate(key)
        if isinstance(result, Object):
            return self._want(self._declaring(key))
        if entry.declared or isinstance(result, NotData):
            return self._want(key)
        if key not in self._in_place:
            # One that contains itself, or is huge, gets a name; the rest are written in place.
            self._in_place[key] = None
            lowered = self._type(result, entry)
            size, depth = _measure(lowered)
            contains_itself = key in self._wanted
            is_too_large = size > _LARGEST_INLINE and entry.origin.defines is None
            if not contains_itself and not is_too_large and depth <= limits.NESTING:
                self._in_place[key] = lowered
        return self._in_place[key] or self._want(key)
