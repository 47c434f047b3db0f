"""Takes an object's renamed and moved keys from the newest spelling to a release's, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic import ValidationError

from ..base import Model, entries, wire_names
from ..decoding import validator
from ..deprecation import silently
from ..errors import json_path
from . import history
from .history import Change, Function, Move
from .object_writer import Keys
from .outcome import ConversionError, Place, Refusal, steps_to
from .release import Release
from .scalar_writer import Json, is_same
from .writer import BaseWriter


@dataclass(frozen=True)
class History:
    """What the answers say about each unified class, by the class's name."""

    changes: Mapping[str, Mapping[str, Sequence[Change]]] = field(default_factory=dict)
    """How releases have renamed a key or changed its values, oldest first."""
    moves: Mapping[str, Sequence[Move]] = field(default_factory=dict)

    def newest_names(self) -> dict[str, str]:
        """Return the newest name of each renamed key, by its earlier name."""
        keys = (each for of_class in self.changes.values() for each in of_class.items())
        return {c.was: key for key, changes in keys for c in changes if c.was}

    def read(self, data: Json, name: str, release: Release) -> None:
        """Turn a release's object into the newest spelling, with a moved key in both places."""
        given = {}
        for key, changes in self.changes.get(name, {}).items():
            own_key = history.name_in(release.name, key, changes)
            if own_key in data:
                given[key] = data.pop(own_key)
        for key, value in given.items():
            data[key] = _from_release(value, name, key, release)
        moves = self.moves.get(name, ())
        made = [each for each in moves if each.since <= release.name]
        for move in moves[len(made) :]:
            _copy(data, move.before, move.after, move.up)
        for move in made[::-1]:
            _copy(data, move.after, move.before, move.down)

    def as_sent(self, dumped: Json, name: str, release: Release) -> None:
        """Give the renamed keys of a dumped model the names and values that a release has."""
        for key, changes in self.changes.get(name, {}).items():
            if key in dumped:
                later = [each for each in changes if each.since > release.name]
                own_key = history.name_in(release.name, key, changes)
                dumped[own_key] = history.down(later, dumped.pop(key))


def _changes(release: Release, name: str) -> Mapping[str, Sequence[Change]]:
    known: History = release.catalogue.history
    return known.changes.get(name, {})


def _fits(release: Release, name: str, key: str, revision: str, value: Any) -> bool:
    """Tell whether a revision's own class takes a JSON value under a unified key."""
    own = release.releases[revision].own_class(name)
    key = history.name_in(revision, key, _changes(release, name)[key])
    if own is None or key not in wire_names(own).values():
        return False
    try:
        silently(validator(own), {key: value})
    except ValidationError as error:
        return all(each["loc"][:1] != (key,) for each in error.errors())
    return True


def _from_release(value: Any, name: str, key: str, release: Release) -> Any:
    later = [each for each in _changes(release, name)[key] if each.since > release.name]
    for position, change in enumerate(later):
        if change.misfits_of is None:
            value = change.forward(value)
        elif any(each.up and each.was for each in later[position:]):
            # The function of a later rename expects the type that the key had by then.
            fits = partial(_fits, release, name, key)
            value = history.refit(change, value, change.since, fits)
    return value


def own_value(writer: BaseWriter, given: Any, at: Place, name: str) -> Any:
    """Return the value of a key as the writer's release says it."""
    release, key = writer.release, at[1]
    changes, fits = _changes(release, name)[key], partial(_fits, release, name, key)
    given = writer.any_json(given, at)
    # A handler that is older than a rename still says the value in its earlier spelling.
    value = history.up([each for each in changes if each.values], given)
    passed = [each for each in changes if each.since <= release.name]
    try:
        for change in [*changes[len(passed) :][::-1], *passed]:
            if change.misfits_of is not None:
                if not fits(release.name, value):
                    value = history.refit(change, value, release.name, fits)
            elif change.since > release.name:
                value = change.backward(value)
    except ConversionError as error:
        raise Refusal(at, error.reason) from error.__cause__
    if not is_same(value, given):
        writer.note(at, "rewritten", f"{release.name} spells the value otherwise")
    return value


def arrange_keys(writer: BaseWriter, value: Any, at: Place, name: str) -> Json:
    """Give an object's keys their newest names, and move each to the release's place for it."""
    release, model = writer.release, writer.release.catalogue.model(name)
    given = writer.keys_of(value, at, model or Model)
    keys = Keys(given) if isinstance(given, Keys) else dict(given)
    declared = wire_names(model).values() if model else ()
    for key, changes in _changes(release, name).items():
        for was in (
            each.was for each in changes if each.was and each.was not in declared
        ):
            if was in keys:
                held = history.up(history.since_name(was, changes), keys.pop(was))
                keys.setdefault(key, held)
        own_key = history.name_in(release.name, key, changes)
        if own_key != key and key in keys:
            writer.note((at, key), "rewritten", f"{release.name} calls it {own_key!r}")
    _move_keys(writer, keys, at, release.catalogue.history.moves.get(name, ()))
    return keys


def _holder(data: Json, route: Sequence[str], *, create: bool = False) -> Json | None:
    """Return the object that holds a route's last key. Each object on the way is copied."""
    for key in route[:-1]:
        held = data.get(key, {} if create else None)
        held = entries(held) if isinstance(held, Model) else held
        if not isinstance(held, dict):
            return None
        data[key] = dict(held)
        data = data[key]
    return data


def _copy(
    data: Json, source: Sequence[str], goal: Sequence[str], function: Function | None
) -> Json | None:
    """Copy a value to its other place, unless one is there. Returns the object it is from."""
    old = _holder(data, source)
    if old is None or source[-1] not in old:
        return None
    new = _holder(data, goal, create=True)
    if new is not None and goal[-1] not in new:
        new[goal[-1]] = history.apply(function, old[source[-1]])
    return old


def _move_keys(
    writer: BaseWriter, data: Json, at: Place, moves: Sequence[Move]
) -> None:
    target = writer.release.name
    made = [m for m in moves if m.since <= target]
    journeys = [(m.before, m.after, m.up, m.down) for m in made]
    journeys += [(m.after, m.before, m.down, m.up) for m in moves[len(made) :][::-1]]
    for source, goal, function, inverse in journeys:
        place = at
        for step in source:
            place = (place, step)
        try:
            if _copy(data, source, goal, function) is None:
                continue
            new = (_holder(data, goal) or {}).get(goal[-1])
            old = (_holder(data, source) or {}).pop(source[-1])
            agrees = (
                history.apply(function, old) == new
                or history.apply(inverse, new) == old
            )
        except ConversionError as error:
            raise Refusal(place, error.reason) from error.__cause__
        if not agrees:
            reason = f"it is the same as {'.'.join(goal)}, which has another value"
            raise Refusal(place, f"{reason}; set both")
        for length in range(len(source) - 1, 0, -1):
            outer = _holder(data, source[:length])
            if outer is not None and outer[source[length - 1]] == {}:
                del outer[source[length - 1]]
        reason = f"{target} has it at {json_path((*steps_to(at), *goal))}"
        writer.note(place, "rewritten", reason)
