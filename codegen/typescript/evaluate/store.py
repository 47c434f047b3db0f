"""Types that are worked out when first needed, so that declarations may refer to each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from codegen.errors import InputError, Problem
from codegen.model.schema import Doc, Field, Object
from codegen.model.types import Index, Map, Ref, Type, Union
from codegen.typescript import limits
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.source import At


@dataclass(frozen=True, slots=True)
class NotData:
    """Something that no JSON value is."""

    description: str
    can_be_dropped: bool = True
    """Whether a union or an optional field can do without it."""
    builtin: str | None = None
    """Its name, if it is one of the language's own, such as `Date` or `symbol`."""


Result: TypeAlias = Type | Object | NotData

# Every store starts with these two entries. Each is a reference, and the result that it leads to.
BROKEN = Ref("broken")
BROKEN_RESULT = NotData("an error that was already reported")
UNDEFINED = Ref("undefined")
UNDEFINED_RESULT = NotData("undefined", builtin="undefined")


class LimitError(InputError):
    """A limit was passed. Unlike other errors, this ends the run at once."""


@dataclass(eq=False, slots=True)
class Entry:
    """A type, and how to work it out."""

    origin: Origin
    at: At
    compute: Callable[[], Result]
    doc: Doc
    declared: bool = False
    """Whether it keeps a name of its own in the output."""
    inline: bool = False
    """Whether it is declared only because a resolved schema had to give it a name."""
    core_name: str | None = None
    merged_from: tuple[Type, ...] = ()
    """The objects that it was made of, if it is an intersection."""
    lookalike_of: str | None = None
    """The key of an earlier instance whose arguments differ only as `any` and `unknown` do."""
    exact_origin: Origin | None = None
    """What to name an instance after if it turns out to differ from a lookalike."""
    result: Result | None = None
    running: bool = False


class Store:
    """All types of a run. Until they are lowered, a `Ref` holds the key of an entry."""

    def __init__(
        self, start: At, work_out: Callable[[Entry], Result], problems: list[Problem]
    ) -> None:
        self.entries: dict[str, Entry] = {}
        self.problems = problems
        self.notices: list[str] = []
        self.numeric_keys: set[tuple[str, str]] = set()
        """The owner and name of each field whose key was written as a number."""
        self._work_out = work_out
        self._flattened: dict[str, list[Type]] = {}
        self._being_flattened: set[str] = set()
        self._instances = self._fields = 0
        for ref, result in ((BROKEN, BROKEN_RESULT), (UNDEFINED, UNDEFINED_RESULT)):
            origin = Origin((ref.name.capitalize(),), ref.name)
            self.entries[ref.name] = Entry(origin, start, lambda: BROKEN, Doc(), result=result)

    def defer(self, origin: Origin, at: At, compute: Callable[[], Result]) -> Ref:
        """Add an anonymous type."""
        key = self._next_key()
        self.entries[key] = Entry(origin, at, compute, Doc(at.source.relative, at.line))
        return Ref(key)

    def declare(self, origin: Origin, at: At, compute: Callable[[Origin], Result], doc: Doc) -> Ref:
        """Add a type that keeps its name. `compute` gets the origin of its right-hand side."""
        key = self._next_key()
        whole = replace(origin, defines=key)
        self.entries[key] = Entry(whole, at, lambda: compute(whole), doc, declared=True)
        return Ref(key)

    def _next_key(self) -> str:
        # No TypeScript name looks like this, so a resolved schema's names can be keys too.
        return f"#{len(self.entries)}"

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

    def evaluate(self, key: str) -> Result:
        """Work an entry out, unless that is done. An error in it is recorded once."""
        entry = self.entries[key]
        if entry.result is not None:
            return entry.result
        if entry.running:
            raise _circular(entry)
        entry.running = True
        try:
            entry.result = self._work_out(entry)
        except InputError as error:
            self.recover(error)
            entry.result = BROKEN_RESULT
        if isinstance(entry.result, Object):
            self._fields += len(entry.result.fields)
            if self._fields > limits.FIELDS:
                message = f"more than {limits.FIELDS} fields, counting inherited ones"
                raise LimitError(entry.at.problem(f"{message}, which is the limit"))
        return entry.result

    def flatten(self, type_: Type) -> list[Type]:
        """Evaluate a type down to its arms. A `Ref` that is left is to an object or to no data."""
        if isinstance(type_, Union):
            return list(dict.fromkeys(arm for part in type_.arms for arm in self.flatten(part)))
        if not isinstance(type_, Ref):
            return [type_]
        key, result = type_.name, self.evaluate(type_.name)
        if isinstance(result, Object):
            return [type_]
        if isinstance(result, NotData):
            return [BROKEN if result == BROKEN_RESULT else type_]
        if key in self._being_flattened:
            return [self.recover(_circular(self.entries[key]))]
        if key not in self._flattened:
            self._being_flattened.add(key)
            try:
                self._flattened[key] = self.flatten(result)
            finally:
                self._being_flattened.remove(key)
        return self._flattened[key]

    def shape(self, arm: Type) -> Object | None:
        """View a flattened arm as an object, if it is one."""
        if isinstance(arm, Map):
            return Object((), arm.indexes)
        result = self.evaluate(arm.name) if isinstance(arm, Ref) else None
        return result if isinstance(result, Object) else None

    def members(self, arm: Type) -> Object:
        """View a flattened arm as an object, which is empty if the arm is none."""
        return self.shape(arm) or Object()

    def first_not_data(self, arms: Iterable[Type]) -> Ref | None:
        """Return the first flattened arm that is no data, other than `undefined`."""
        for arm in arms:
            if isinstance(arm, Ref) and arm != UNDEFINED and self.shape(arm) is None:
                return arm
        return None

    def is_builtin(self, arms: Sequence[Type], *names: str) -> bool:
        """Tell whether flattened arms are just one of these built-ins that are no data."""
        if len(arms) != 1 or not isinstance(arms[0], Ref):
            return False
        result = self.evaluate(arms[0].name)
        return isinstance(result, NotData) and result.builtin in names

    def without(self, type_: Type, *dropped: Type) -> Type:
        """Remove arms. A type that has none of them keeps its name."""
        arms = self.flatten(type_)
        kept = tuple(arm for arm in arms if arm not in dropped)
        if len(kept) == len(arms):
            return type_
        return kept[0] if len(kept) == 1 else Union(kept)


def _circular(entry: Entry) -> InputError:
    return entry.at.error(
        f"{entry.origin.path!r} is circular: it needs itself as a base or as its own "
        "definition; a type may only contain itself inside an object or an array"
    )


def object_or_map(
    fields: Iterable[Field],
    indexes: Iterable[Index],
    bases: Iterable[str] = (),
    *,
    named: bool = False,
) -> Object | Map:
    """Make an object. One without fields is a plain map, unless it is an empty interface."""
    shape = Object(tuple(fields), tuple(indexes), tuple(dict.fromkeys(bases)))
    is_empty_interface = named and not shape.indexes
    return shape if shape.fields or is_empty_interface else Map(shape.indexes)
