"""Takes the JSON of an object from one of its forms to another, with a maintainer's functions.

A release may replace some keys of an object with others. The keys before and the keys after are
two forms of the object. Renaming a key with `up` and `down`, or moving it, is the case of one key.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from .history import Function, apply
from .outcome import ConversionError
from .scalar_writer import Json, is_same

KeyPath: TypeAlias = Sequence[str]
"""The keys that lead from an object to a value. Only the path of a moved key has several."""
Form: TypeAlias = Mapping[str, KeyPath]
"""The keys of one form, each under the name by which the functions know it."""


@dataclass(frozen=True)
class Reshape:
    """The release `since` has replaced the keys `was` with the keys `now`."""

    since: str
    was: Form
    now: Form
    up: Function | None = None
    down: Function | None = None
    on_values: bool = False
    """Whether the functions map the value of the only key, and not a dict of keys."""


Chain: TypeAlias = Sequence[Reshape]
"""The reshapes that follow one another on the same keys, oldest first."""


def keys_of_chain(chain: Chain) -> set[str]:
    """Return the object's own keys that take part in any form."""
    forms = (form for each in chain for form in (each.was, each.now))
    return {path[0] for form in forms for path in form.values()}


def is_move(chain: Chain) -> bool:
    """Tell whether a key has moved into another object. It is then stored in both places."""
    forms = (form for each in chain for form in (each.was, each.now))
    return any(len(path) > 1 for form in forms for path in form.values())


class Step(NamedTuple):
    """One way across a reshape."""

    source: Form
    goal: Form
    function: Function | None
    inverse: Function | None
    on_values: bool

    def back(self) -> "Step":
        """Return the opposite way."""
        return Step(self.goal, self.source, self.inverse, self.function, self.on_values)

    def run(self, keys: Json) -> Json:
        """Return the keys of the goal's form for those of the source's."""
        if self.on_values:
            return dict.fromkeys(self.goal, apply(self.function, *keys.values()))
        made = apply(self.function, keys)
        if not isinstance(made, dict) or not made.keys() <= self.goal.keys():
            wanted = f"a dict with no keys but {', '.join(self.goal)}"
            raise ConversionError("$", f"{self.function} must return {wanted}", [])
        return made

    def gives_back(self, made: Json, given: Json) -> bool:
        """Tell whether the other function undoes what this one has made."""
        try:
            return is_same(self.back().run(made), given)
        except ConversionError:
            return False


def steps_to_form(chain: Chain, position: int) -> Iterator[Step]:
    """Yield the steps that lead from any form to the one after `position` reshapes."""
    steps = [Step(r.was, r.now, r.up, r.down, r.on_values) for r in chain]
    yield from steps[:position]
    yield from (each.back() for each in reversed(steps[position:]))


def keys_in(data: Json, form: Form) -> Json:
    """Return those keys of a form that an object has."""
    found = {}
    for name, (*way, last) in form.items():
        holder: Any = data
        for key in way:
            holder = holder.get(key) if isinstance(holder, dict) else None
        if isinstance(holder, dict) and last in holder:
            found[name] = holder[last]
    return found


def with_value(data: Json, path: KeyPath, value: Any) -> Json:
    """Return a copy of an object with a value at the end of a path."""
    key, *rest = path
    if rest and isinstance(data.get(key, {}), dict):
        return {**data, key: with_value(data.get(key, {}), rest, value)}
    return data if rest else {**data, key: value}


def without(data: Json, path: KeyPath) -> Json:
    """Return a copy of an object without a key, and without what held only that key."""
    key, *rest = path
    inner = without(data[key], rest) if rest else None
    return (
        {**data, key: inner} if inner else {k: v for k, v in data.items() if k != key}
    )


def cross(data: Json, step: Step) -> tuple[Json, Json, Json]:
    """Return an object in the goal's form, the keys that have gone, and those in their place."""
    given, there = keys_in(data, step.source), keys_in(data, step.goal)
    if not given:
        return data, {}, {}
    made = there or step.run(given)
    if there and not (step.gives_back(there, given) or is_same(step.run(given), there)):
        names = f"{' and '.join(given)} and {' and '.join(there)}"
        reason = f"{names} are two forms of one thing, and differ; give only one form"
        raise ConversionError("$", reason, [])
    for name in given:
        data = without(data, step.source[name])
    for name, value in made.items():
        data = with_value(data, step.goal[name], value)
    return data, given, made
