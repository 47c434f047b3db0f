"""Turns the store's entries into declarations, and leaves out what is not data."""

from dataclasses import replace

from codegen.model.schema import Body, Declaration, Doc, Field, Object
from codegen.model.types import (
    NEVER,
    UNKNOWN,
    Array,
    Boolean,
    Index,
    Literal,
    Map,
    Ref,
    Tuple,
    Type,
    Union,
    parts,
    union,
    with_parts,
)
from codegen.typescript import limits
from codegen.typescript.evaluate.intersections import Intersections
from codegen.typescript.evaluate.store import FAILED, NO_VALUE, UNDEFINED, Entry, NotData, Store
from codegen.typescript.syntax import literals

_LARGEST_INLINE = 2_000


def _measure(type_: Type) -> tuple[int, int]:
    """Return the size and the depth of a type."""
    inner = [_measure(part) for part in parts(type_)]
    return 1 + sum(size for size, _ in inner), 1 + max((depth for _, depth in inner), default=0)


class Lowering:
    """Collects the declarations that a set of roots needs. They are still named by key."""

    def __init__(self, store: Store, intersections: Intersections) -> None:
        self._store = store
        self._merged = intersections.parts
        self._wanted: dict[str, None] = {}
        self._pending: list[str] = []
        self._inlined: dict[str, Type | None] = {}
        self._obstacles: dict[str, NotData | None] = {}

    def obstacle(self, type_: Type) -> NotData | None:
        """Return what keeps a type from being data, if anything does."""
        if isinstance(type_, Ref):
            if type_.name not in self._obstacles:
                self._obstacles[type_.name] = None
                self._store.arms(type_)
                result = self._store.force(type_.name)
                if not isinstance(result, Object | NotData):
                    self._obstacles[type_.name] = self.obstacle(result)
                elif isinstance(result, NotData):
                    self._obstacles[type_.name] = result
            return self._obstacles[type_.name]
        found = [self.obstacle(part) for part in parts(type_)]
        blocking = [each for each in found if each is not None and each is not NO_VALUE]
        if isinstance(type_, Union):
            if any(not each.drops for each in blocking):
                return next(each for each in blocking if not each.drops)
            return None if None in found or not found else (blocking or [NO_VALUE])[0]
        return blocking[0] if blocking else None

    def want(self, key: str) -> Ref:
        """Ask for an entry to be declared."""
        if key not in self._wanted:
            self._wanted[key] = None
            self._pending.append(key)
        return Ref(key)

    def declarations(self) -> dict[str, Declaration]:
        """Lower everything that was asked for, and all that it refers to."""
        found = {}
        for key in self._pending:
            entry = self._store.entries[key]
            inline = entry.inline or not entry.declared
            doc = self._with_values(entry.doc, Ref(key))
            exported = entry.exported and entry.core_name is None
            found[key] = Declaration(
                key, self._body(key), entry.place.path, exported, inline, doc, entry.core_name
            )
        return found

    def _home(self, key: str) -> str:
        """Return the alias whose whole definition an object is, or else the object itself."""
        owner = self._store.entries[key].place.owner
        return owner if owner and self._store.arms(Ref(owner)) == [Ref(key)] else key

    def _body(self, key: str) -> Body:
        store, entry = self._store, self._store.entries[key]
        match store.arms(Ref(key)):
            case [Ref(inner) as arm] if self._home(inner) == key and (shape := store.shape(arm)):
                fields = tuple(self._field(field, entry) for field in shape.fields)
                for index in shape.indexes:
                    self._check(
                        index.value, entry, f"the index of {entry.place.path}", optional=True
                    )
                indexes = tuple(Index(self._type(i.value, entry), i.pattern) for i in shape.indexes)
                return Object(fields, indexes, tuple(self._bases(shape)))
        result = store.force(key)
        return NEVER if isinstance(result, Object | NotData) else self._type(result, entry)

    def _bases(self, shape: Object) -> dict[str, None]:
        """Keep the bases that have names, looking through those that have none."""
        found: dict[str, None] = {}
        for key in shape.bases:
            for arm in self._store.arms(Ref(key)):
                if isinstance(arm, Ref) and (inner := self._store.shape(arm)):
                    if self._store.entries[self._home(arm.name)].declared:
                        found[self.want(self._home(arm.name)).name] = None
                    else:
                        found |= self._bases(inner)
        return found

    def _check(self, type_: Type, entry: Entry, what: str, *, optional: bool) -> None:
        obstacle = self.obstacle(type_)
        if obstacle is None or obstacle in (FAILED, NO_VALUE):
            return
        if optional and obstacle.drops:
            self._store.notice(entry.at, f"{what} takes no value: JSON cannot hold {obstacle.what}")
        else:
            message = f"{what} needs {obstacle.what}, which is not JSON data"
            advice = "override its type in the configuration, or leave it out with --exclude"
            self._store.report(entry.at.problem(f"{message}; {advice}"))

    def _field(self, field: Field, owner: Entry) -> Field:
        entry = self._store.entries[field.type.name] if isinstance(field.type, Ref) else owner
        required = field.required and UNDEFINED not in self._store.arms(field.type)
        self._check(field.type, entry, field.path, optional=not required)
        doc = self._with_values(field.doc, field.type)
        return replace(field, type=self._type(field.type, entry), required=required, doc=doc)

    def _with_values(self, doc: Doc, type_: Type) -> Doc:
        """Keep what a `@deprecated` tag quotes only where it is some of the type's literals."""
        if doc.deprecated is None or not doc.deprecated.values:
            return doc
        quoted = set(map(literals.as_text, doc.deprecated.values))
        arms = [a for arm in self._store.arms(type_) for a in self._items(arm) if a != UNDEFINED]
        values = [
            a.value for a in arms if isinstance(a, Literal) and literals.as_text(a.value) in quoted
        ]
        some = tuple(values) if len(values) < len(arms) else ()
        return replace(doc, deprecated=replace(doc.deprecated, values=some))

    def _items(self, arm: Type) -> list[Type]:
        return self._store.arms(arm.item) if isinstance(arm, Array) else [arm]

    def _is_empty(self, type_: Type) -> bool:
        """Tell whether an intersection's tags contradict each other."""
        shape = self._store.shape(type_) if type_ in self._merged else None
        return any(f.required and not self._store.arms(f.type) for f in (shape or Object()).fields)

    def _type(self, type_: Type, entry: Entry) -> Type:
        if self.obstacle(type_) is not None:
            return NEVER
        if isinstance(type_, Ref):
            return self._reference(type_.name)
        if not isinstance(type_, Union):
            inner = [self._type(part, entry) for part in parts(type_)]
            return with_parts(type_, inner) if isinstance(type_, Array | Tuple | Map) else type_
        if UNKNOWN in self._store.arms(type_):
            return UNKNOWN
        for arm in type_.arms:
            self._check(arm, entry, f"an arm of {entry.place.path}", optional=True)
        joined = union(self._type(arm, entry) for arm in type_.arms if not self._is_empty(arm))
        both = (Literal(True), Literal(False))
        if isinstance(joined, Union) and all(each in joined.arms for each in both):
            return union(Boolean() if arm in both else arm for arm in joined.arms)
        return joined

    def _reference(self, key: str) -> Type:
        entry, result = self._store.entries[key], self._store.force(key)
        if entry.declared or isinstance(result, Object | NotData):
            return self.want(self._home(key) if isinstance(result, Object) else key)
        if key not in self._inlined:
            self._inlined[key] = None
            lowered = self._type(result, entry)
            size, depth = _measure(lowered)
            # One that contains itself, or is huge, gets a name; the rest are written in place.
            whole = entry.place.owner is not None
            if (
                key not in self._wanted
                and (whole or size <= _LARGEST_INLINE)
                and depth <= limits.NESTING
            ):
                self._inlined[key] = lowered
        return self._inlined[key] or self.want(key)
