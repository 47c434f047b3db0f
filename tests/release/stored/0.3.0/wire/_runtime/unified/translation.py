"""Takes one object's renamed and moved keys from the newest spelling to a release's, and back."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..base import Model, entries
from ..errors import Steps, json_path
from . import history
from .history import Change, Function
from .outcome import ConversionError, Journal
from .release import Form, Release
from .tables import Json


def given_name(data: Any, key: str, form: Form) -> str | None:
    """Find the name under which a key was given: its newest, or else an earlier one."""
    earlier = [each.was for each in form.changes.get(key, ()) if each.was]
    names = [key, *(name for name in earlier[::-1] if name not in form.attributes)]
    return next((name for name in names if name in data), None)


def _for_release(value: Any, key: str, form: Form, release: Release) -> Any:
    changes, fits = form.changes[key], partial(_fits, release, form.name, key)
    # A handler that is older than a rename still says the value in its earlier spelling.
    value = history.up([each for each in changes if each.values], value)
    passed = [each for each in changes if each.since <= release.name]
    for change in [*changes[len(passed) :][::-1], *passed]:
        if change.misfits_of is not None:
            if not fits(release.name, value):
                value = history.refit(change, value, release.name, fits)
        elif change.since > release.name:
            value = change.backward(value)
    return value


def _functions(changes: Sequence[Change], release: str) -> str:
    used = [c.down if c.since > release else c.up for c in changes]
    return " and ".join(str(each) for each in used if each)


def write_values(
    data: Json, form: Form, release: Release, at: Steps, journal: Journal
) -> set[str]:
    """Give each changed key its value for a release. Returns the keys that functions made."""
    made = set()
    for key, changes in form.changes.items():
        name = given_name(data, key, form)
        if name is None:
            continue
        given = data.pop(name) if name != key else data[key]
        try:
            newest = history.up(history.since_name(name, changes), given)
            data[key] = _for_release(
                newest if name != key else given, key, form, release
            )
        except ConversionError as error:
            journal.refuse((*at, name), error.reason, error.__cause__)
            data[key] = given
            continue
        own = history.name_in(release.name, key, changes)
        functions = _functions(changes, release.name)
        is_new_value = data[key] != given or type(data[key]) is not type(given)
        if is_new_value and functions:
            made.add(key)
        journal.doubt((*at, own), f"{functions} made it" if key in made else None)
        if is_new_value or own != name:
            reason = f"{release.name} says it as {own!r}"
            journal.note((*at, name), "rewritten", reason)
    return made


def write_names(data: Json, form: Form, release: Release) -> None:
    """Give each changed key the name that a release has for it."""
    values = {key: data.pop(key) for key in form.changes if key in data}
    for key, value in values.items():
        data[history.name_in(release.name, key, form.changes[key])] = value


def _holder(data: Json, route: Sequence[str], *, create: bool = False) -> Json | None:
    """Return the object that holds a route's last key."""
    for key in route[:-1]:
        if create:
            data.setdefault(key, {})
        if isinstance(data.get(key), Model):
            data[key] = entries(data[key])
        if not isinstance(data.get(key), dict):
            return None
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


def _check_agreement(
    data: Json,
    source: Sequence[str],
    goal: Sequence[str],
    function: Function | None,
    inverse: Function | None,
) -> None:
    """Refuse a moved key whose two places differ, because either may be the stale one."""
    old, new = ((_holder(data, route) or {}).get(route[-1]) for route in (source, goal))
    if history.apply(function, old) != new and history.apply(inverse, new) != old:
        reason = (
            f"it is the same as {'.'.join(goal)}, which has another value; set both"
        )
        raise ConversionError("$", reason, [])


def write_moves(data: Json, form: Form, at: Steps, journal: Journal) -> None:
    """Bring each moved key to the place where the target has it."""
    made = [m for m in form.moves if m.since <= journal.target]
    journeys = [(m.before, m.after, m.up, m.down) for m in made]
    journeys += [
        (m.after, m.before, m.down, m.up) for m in form.moves[len(made) :][::-1]
    ]
    for source, goal, function, inverse in journeys:
        try:
            old = _copy(data, source, goal, function)
            if old is not None:
                _check_agreement(data, source, goal, function, inverse)
        except ConversionError as error:
            journal.refuse((*at, *source), error.reason, error.__cause__)
            continue
        if old is None:
            continue
        del old[source[-1]]
        for length in range(len(source) - 1, 0, -1):
            outer = _holder(data, source[:length])
            if outer is not None and outer[source[length - 1]] == {}:
                del outer[source[length - 1]]
        reason = f"{journal.target} has it at {json_path((*at, *goal))}"
        journal.note((*at, *source), "rewritten", reason)
        journal.doubt((*at, *goal), f"{function} made it" if function else None)


def read(data: Json, form: Form, release: Release) -> None:
    """Turn a release's object into the newest spelling. A moved key is then in both places."""
    given = {}
    for key, changes in form.changes.items():
        name = history.name_in(release.name, key, changes)
        if name in data:
            given[key] = data.pop(name)
    for key, value in given.items():
        data[key] = _from_release(value, key, form, release)
    made = [m for m in form.moves if m.since <= release.name]
    for move in form.moves[len(made) :]:
        _copy(data, move.before, move.after, move.up)
    for move in made[::-1]:
        _copy(data, move.after, move.before, move.down)


def _from_release(value: Any, key: str, form: Form, release: Release) -> Any:
    later = [each for each in form.changes[key] if each.since > release.name]
    for position, change in enumerate(later):
        if change.misfits_of is None:
            value = change.forward(value)
        elif any(each.up and each.was for each in later[position:]):
            # The function of a later rename expects the type that the key had by then.
            fits = partial(_fits, release, form.name, key)
            value = history.refit(change, value, change.since, fits)
    return value


def _fits(release: Release, name: str, key: str, revision: str, value: Any) -> bool:
    return release.releases[revision].takes(name, key, value)
