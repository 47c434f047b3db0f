"""Types that are worked out when first needed, so that declarations may refer to each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from codegen.errors import InputError, Problem
from codegen.model.schema import Doc, Field, Object
from codegen.model.types import Array, Index, Literal, Map, Ref, Tuple, Type, Union, Unknown
from codegen.typescript import limits
from codegen.typescript.evaluate.origins import Place, pascal, shorten
from codegen.typescript.source import At
from codegen.typescript.syntax import literals


@dataclass(frozen=True, slots=True)
class NotData:
    """Something that no JSON value is."""

    what: str
    drops: bool = True
    """Whether an arm or an optional field can do without it."""


Result: TypeAlias = Type | Object | NotData
FAILED = NotData("an error that was already reported")
NO_VALUE = NotData("undefined")
BROKEN = Ref("broken")
UNDEFINED = Ref("undefined")
# Equal to `unknown` and `object`, as on the wire. Only `is`, and the compiler, tell them apart.
ANY = Unknown()
EMPTY = Map()


class LimitError(InputError):
    """A limit was passed. Unlike other errors, this ends the run at once."""


@dataclass(eq=False, slots=True)
class Entry:
    """A type, and how to work it out."""

    place: Place
    at: At
    compute: Callable[[], Result]
    doc: Doc
    declared: bool = False
    exported: bool = False
    inline: bool = False
    core_name: str | None = None
    result: Result | None = None
    running: bool = False


class Store:
    """All types of a run. Until they are lowered, a `Ref` holds the key of an entry."""

    def __init__(self, start: At, adjust: Callable[[Entry], Result]) -> None:
        self.entries: dict[str, Entry] = {}
        self.problems: list[Problem] = []
        self.notices: list[str] = []
        self.numeric_keys: set[tuple[str, str]] = set()
        self._adjust = adjust
        self._arms: dict[str, list[Type] | None] = {}
        self._instances = self._members = 0
        for ref, result in ((BROKEN, FAILED), (UNDEFINED, NO_VALUE)):
            place = Place((pascal(ref.name),), ref.name)
            self.entries[ref.name] = Entry(place, start, lambda: FAILED, Doc(), result=result)

    def defer(self, place: Place, at: At, compute: Callable[[], Result]) -> Ref:
        """Add an anonymous type."""
        key = f"#{len(self.entries)}"
        self.entries[key] = Entry(place, at, compute, Doc(at.source.relative, at.line))
        return Ref(key)

    def declare(self, place: Place, at: At, compute: Callable[[], Result], doc: Doc) -> Ref:
        """Add a type that keeps its name in the output."""
        ref = self.defer(place, at, compute)
        entry = self.entries[ref.name]
        entry.doc, entry.declared, place.owner = doc, True, ref.name
        return ref

    def not_data(self, place: Place, at: At, what: str) -> Ref:
        """Add something that JSON cannot hold."""
        return self.defer(place, at, lambda: NotData(what))

    def report(self, *problems: Problem) -> Ref:
        """Record errors, and return a type that spreads no further ones."""
        self.problems += problems
        return BROKEN

    def recover(self, error: InputError) -> Ref:
        """Record an error and go on, unless it is one that ends the run."""
        if isinstance(error, LimitError):
            raise error
        return self.report(*error.problems)

    def notice(self, at: At, message: str) -> None:
        """Record something that the user should know, but that stops nothing."""
        self.notices.append(f"{at.source.shown}:{at.line}: {message}")

    def count_instance(self, at: At) -> None:
        """Count a type that no declaration spells out."""
        self._instances += 1
        if self._instances > limits.INSTANCES:
            message = f"generics and intersections expand to more than {limits.INSTANCES} types"
            raise LimitError(*self.problems, at.problem(f"{message}, which is the limit"))

    def force(self, key: str) -> Result:
        """Work an entry out."""
        entry = self.entries[key]
        if entry.result is not None:
            return entry.result
        if entry.running:
            raise _circular(entry)
        entry.running = True
        try:
            entry.result = self._adjust(entry)
        except InputError as error:
            self.recover(error)
            entry.result = FAILED
        if isinstance(entry.result, Object):
            self._members += len(entry.result.fields)
            if self._members > limits.MEMBERS:
                message = f"more than {limits.MEMBERS} fields, counting inherited ones"
                raise LimitError(entry.at.problem(f"{message}, which is the limit"))
        return entry.result

    def arms(self, type_: Type) -> list[Type]:
        """Flatten unions and aliases. A `Ref` that is left is to an object or to no data."""
        if isinstance(type_, Union):
            return list(dict.fromkeys(arm for part in type_.arms for arm in self.arms(part)))
        if not isinstance(type_, Ref):
            return [type_]
        result = self.force(type_.name)
        if isinstance(result, Object | NotData):
            return [BROKEN if result is FAILED else type_]
        if type_.name not in self._arms:
            self._arms[type_.name] = None
            try:
                self._arms[type_.name] = self.arms(result)
            except InputError:
                del self._arms[type_.name]
                raise
        known = self._arms[type_.name]
        return (
            [self.report(*_circular(self.entries[type_.name]).problems)] if known is None else known
        )

    def shape(self, arm: Type) -> Object | None:
        """View a flattened arm as an object, if it is one."""
        if isinstance(arm, Map):
            return Object((), arm.indexes)
        result = self.force(arm.name) if isinstance(arm, Ref) else None
        return result if isinstance(result, Object) else None

    def obstacle(self, arms: Iterable[Type]) -> Ref | None:
        """Return the first flattened arm that is no data, other than `undefined`."""
        for arm in arms:
            if isinstance(arm, Ref) and arm != UNDEFINED and self.shape(arm) is None:
                return arm
        return None

    def is_built_in(self, arms: Sequence[Type], *names: str) -> bool:
        """Tell whether flattened arms are just one of these things that are no data."""
        result = self.force(arms[0].name) if len(arms) == 1 and isinstance(arms[0], Ref) else None
        return isinstance(result, NotData) and result.what in names

    def without(self, type_: Type, *dropped: Type) -> Type:
        """Remove arms. A type that has none of them keeps its name."""
        arms = self.arms(type_)
        kept = tuple(arm for arm in arms if arm not in dropped)
        return type_ if len(kept) == len(arms) else kept[0] if len(kept) == 1 else Union(kept)

    def label(self, type_: Type) -> str:
        """Describe a type as a part of a name."""
        match type_:
            case Ref(key):
                return self.entries[key].place.name
            case Literal(value):
                return pascal(literals.as_text(value).replace("-", "minus ", value != str(value)))
            case Array(item):
                return f"{self.label(item)}List"
            case Tuple(items):
                return shorten("".join(map(self.label, items)) + "Tuple")
            case Union(arms):
                return shorten("Or".join(map(self.label, arms)) or "Never")
            case _:
                return type(type_).__name__


def _circular(entry: Entry) -> InputError:
    return entry.at.error(
        f"{entry.place.path!r} is circular: it needs itself as a base or as its own "
        "definition; a type may only contain itself inside an object or an array"
    )


def compose(
    fields: Iterable[Field],
    indexes: Iterable[Index],
    bases: Iterable[str] = (),
    *,
    named: bool = False,
) -> Object | Map:
    """Make an object. One without fields is a plain map, unless it is an empty interface."""
    shape = Object(tuple(fields), tuple(indexes), tuple(dict.fromkeys(bases)))
    return shape if shape.fields or (named and not shape.indexes) else Map(shape.indexes)
