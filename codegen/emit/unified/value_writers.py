"""Prints the call that checks and writes a value of a type, such as `self.string(...)`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from codegen.emit.unified.statements import Lines, block
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Number,
    Ref,
    Scalar,
    String,
    Tuple,
    Type,
    parts,
    union,
)
from codegen.templating import literal
from codegen.unify import cases
from codegen.unify.fitting import Version, map_values, takes_any_json, takes_any_object

_PYTHON_TYPES = {String: ["str"], Number: ["int", "float"], Boolean: ["bool"]}
_ROOM_FOR_AN_ARGUMENT = 78
_USUAL_TYPES = {"string": "str", "boolean": "bool", "number": "int", "integer": "int"}


@dataclass(frozen=True, slots=True)
class Call:
    """A method of the writer, with the arguments that follow the value and its place."""

    method: str
    arguments: tuple[str, ...] = ()
    only_text: str | None = None
    """The source of the string that is the only value which the method takes, if it has one."""

    def on(self, value: str, place: str) -> str:
        """Return the source of the call."""
        return f"self.{self.method}({', '.join([value, place, *self.arguments])})"

    @property
    def usual_type(self) -> str | None:
        """The type whose values the method would return as they are, so that they need no call."""
        return None if self.arguments else _USUAL_TYPES.get(self.method)


def literal_call(values: Sequence[Scalar]) -> Call:
    """Return the call that takes one of a few values."""
    is_one_text = len(values) == 1 and isinstance(values[0], str)
    return Call("literal", (literal(tuple(values)),), literal(values[0]) if is_one_text else None)


@dataclass(frozen=True, slots=True)
class Slot:
    """A place at which a value stands."""

    name: str
    """The name for a method of its own, such as `write_CallToolResult_content_item`."""
    taken: Version
    """What the release takes here."""
    given: Version
    """What the unified class allows here."""
    is_loose: bool = False
    """Whether the release takes any object here, so that it requires none of a class's keys."""

    def inner(self, word: str, taken: Sequence[Type], kind: type | tuple[type, ...]) -> "Slot":
        """Return the place of the items of a list, or of the values of a map."""
        arms = self.given.schema.arms(self.given.type)
        given = [part for arm in arms if isinstance(arm, kind) for part in parts(arm)]
        return replace(
            self,
            name=f"{self.name}_{word}",
            taken=self.taken._replace(type=union(taken)),
            given=self.given._replace(type=union(given or [UNKNOWN])),
        )


def _argument(opening: str, items: Sequence[str], closing: str) -> Lines:
    """Return an argument of a call in a class's body, with a line for each of several items."""
    if len(items) == 1 and len(opening + items[0]) < _ROOM_FOR_AN_ARGUMENT:
        return [f"    {opening}{items[0]}{closing},"]
    return [f"    {opening}", *(f"        {item}," for item in items), f"    {closing},"]


def _classes(version: Version) -> list[str]:
    return [arm.name for arm in version.schema.arms(version.type) if isinstance(arm, Ref)]


class ValueWriters:
    """Prints the calls for the values under one key."""

    def __init__(
        self,
        method_for: Callable[[str, bool], str],
        model_for: Callable[[str], str | None],
        spelling: Callable[[Scalar], Scalar],
    ) -> None:
        """`method_for` names the method of a class, and `model_for` the class itself.

        `spelling` gives the release's own spelling of a literal value.
        """
        self._method_for, self._model_for, self._spelling = method_for, model_for, spelling
        self.methods: dict[str, list[str]] = {}
        """The bodies of the further methods that the calls need, by name."""
        self.choices: dict[str, Lines] = {}
        """The class attributes that describe their unions, by name."""
        self.needs_validation = False
        """Whether the calls take too much, so that the release's own class has to judge."""
        self._begun: dict[tuple[Type, Type], str] = {}
        self._recursive: set[str] = set()

    def call(self, slot: Slot) -> Call:
        """Return the call for the value at a place."""
        types = slot.taken.type, slot.given.type
        if types in self._begun:
            self._recursive.add(self._begun[types])
            return Call(self._begun[types])
        if takes_any_json(*slot.taken) and not _classes(slot.given):
            return Call("any_json")
        self._begun[types] = slot.name
        branches = self._branches(slot)
        del self._begun[types]
        *others, (_, last) = branches
        if not others and slot.name not in self._recursive:
            return last
        lines = []
        for condition, call in others:
            returned = call.on("value", "at") if call.method else "None"
            lines += block(f"if {condition}", [f"return {returned}"])
        self.methods[slot.name] = [*lines, f"return {last.on('value', 'at')}"]
        return Call(slot.name)

    def reference(self, slot: Slot) -> str:
        """Return a method that writes the value at a place, given only that and its place."""
        call = self.call(slot)
        if not call.arguments:
            return f"self.{call.method}"
        self.methods[slot.name] = [f"return {call.on('value', 'at')}"]
        return f"self.{slot.name}"

    def _branches(self, slot: Slot) -> list[tuple[str, Call]]:
        """Return a call for each kind of value. The last one also refuses all other kinds."""
        arms = slot.taken.schema.arms(slot.taken.type)
        if UNKNOWN in arms:
            arms = [NULL, Array(UNKNOWN), Map(), String(), Number(), Boolean()]
        lists = [arm for arm in arms if isinstance(arm, Array | Tuple)]
        maps = [arm for arm in arms if isinstance(arm, Map)]
        scalars = [arm for arm in arms if isinstance(arm, String | Number | Boolean | Literal)]
        found = [("value is None", Call(""))] if NULL in arms else []
        if lists:
            found.append(("isinstance(value, (list, tuple))", self._list(slot, lists)))
        if _classes(slot.taken):
            is_object = "isinstance(value, (dict, Model))"
            if maps:
                models = ", ".join(self._models(_classes(slot.given)))
                is_object = f"choosing.is_any_of(value, [{models}])"
            found.append((is_object, self._object(slot)))
        if maps:
            found.append(("isinstance(value, (dict, Model))", self._map(slot, maps)))
        if scalars:
            found.append(("", self._scalar(scalars)))
        return found if set(arms) - {NULL} else [*found, ("", Call("nothing"))]

    def _list(self, slot: Slot, arms: Sequence[Array | Tuple]) -> Call:
        items = [part for arm in arms for part in parts(arm)]
        inner = slot.inner("item", items, (Array, Tuple))
        call = self.call(inner)
        match arms, call:
            case [Array(_, None, None)], Call("one_of", classes):
                return Call("list_of", classes)
            case [Array(_, None, None)], Call("string"):
                return Call("strings")
            case [Array(_, None, None)], _:
                return Call("each_item", (self.reference(inner),))
            case [Array(_, None, most)], _:
                return Call("each_item", (self.reference(inner), f"max_items={most}"))
        self.needs_validation = True
        return Call("each_item", (self.reference(inner),))

    def _map(self, slot: Slot, arms: Sequence[Map]) -> Call:
        given = _classes(slot.given)
        if len(given) == 1 and not _classes(slot.taken) and takes_any_object(*slot.taken):
            # Params that have no class of their own still get the `_meta` that all calls have.
            return Call(self._method_for(given[0], not slot.name.endswith("_params")))
        indexes = [index for arm in arms for index in arm.indexes]
        self.needs_validation |= len(arms) > 1 or any(index.pattern for index in indexes)
        values = [*map(map_values, arms), *(index.value for index in indexes)]
        write = self.reference(slot.inner("value", values, Map))
        of_its_own = {"self.any_json": "json_object", "self.json_object": "objects_by_key"}
        return Call(of_its_own[write]) if write in of_its_own else Call("each_value", (write,))

    def _object(self, slot: Slot) -> Call:
        accepted = _classes(slot.taken)
        others = [name for name in _classes(slot.given) if name not in accepted]
        methods = [self._method_for(name, slot.is_loose) for name in accepted]
        if len(accepted) == 1 and not others:
            return Call(methods[0])
        if not all(map(self._model_for, [*accepted, *others])):
            self.needs_validation = True
            return Call("json_object")
        stand_ins = {
            name: stand_in
            for name in others
            if (stand_in := cases.stand_in(name, slot.given.schema, slot.taken.schema, accepted))
        }
        lines = _argument("accepted=[", self._models(accepted), "]")
        if lacking := [name for name in others if name not in stand_ins]:
            lines += _argument("lacking=[", self._models(lacking), "]")
        if stand_ins:
            pairs = [f"{self._model_for(a)}: {self._model_for(b)}" for a, b in stand_ins.items()]
            lines += _argument("stand_ins={", pairs, "}")
        name = slot.name.removeprefix("write_")
        self.choices[name] = [f"{name} = Choice(", *lines, ")"]
        return Call("one_of", (f"self.{name}",))

    def _models(self, names: Sequence[str]) -> list[str]:
        return [model for name in names if (model := self._model_for(name))]

    def _scalar(self, arms: Sequence[Type]) -> Call:
        values = [arm.value for arm in arms if isinstance(arm, Literal)]
        if len(values) == len(arms):
            return literal_call([*map(self._spelling, values)])
        if String() in arms:
            arms = [a for a in arms if not (isinstance(a, Literal) and isinstance(a.value, str))]
        match arms:
            case [Boolean()]:
                return Call("boolean")
            case [Number(integer, minimum, maximum, None, None)]:
                limits = {"minimum": minimum, "maximum": maximum}.items()
                bounds = tuple(f"{key}={literal(n)}" for key, n in limits if n is not None)
                return Call("integer" if integer else "number", bounds)
        self.needs_validation |= not set(arms) <= {String(), Number(), Boolean()}
        if all(isinstance(arm, String) for arm in arms):
            return Call("string")
        kinds = (_PYTHON_TYPES.get(type(arm), ["str", "int", "float", "bool"]) for arm in arms)
        names = dict.fromkeys(name for each in kinds for name in each)
        return Call("scalar", (f"[{', '.join(names)}]",))
