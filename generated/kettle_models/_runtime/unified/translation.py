"""Takes an object from the newest spelling and from any form to a release's own, and back."""

import contextlib
from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from ..base import Model, entries, wire_names
from ..layout import layout_of
from . import history, two_forms
from .choosing import takes_under_key
from .history import Change
from .object_writer import Keys
from .outcome import ConversionError, Place, Refusal
from .release import Release
from .reshaping import (
    Chain,
    cross,
    is_move,
    keys_in,
    keys_of_chain,
    steps_to_form,
    with_value,
    without,
)
from .scalar_writer import Json, is_same
from .two_forms import as_fields, as_json
from .writer import BaseWriter


@dataclass(frozen=True)
class History:
    """What the answers say about each unified class, by the class's name."""

    changes: Mapping[str, Mapping[str, Sequence[Change]]] = field(default_factory=dict)
    """How releases have renamed a key or changed its values, oldest first."""
    reshapes: Mapping[str, Sequence[Chain]] = field(default_factory=dict)

    @cached_property
    def newest_names(self) -> dict[str, str]:
        """The newest name of each renamed key, by its earlier name."""
        keys = (each for of_class in self.changes.values() for each in of_class.items())
        return {c.was: key for key, changes in keys for c in changes if c.was}

    def read(self, data: Json, name: str, release: Release) -> None:
        """Give the keys and values of a release's object their newest spelling."""
        given = {}
        for key, changes in self.changes.get(name, {}).items():
            own_key = history.name_in(release.name, key, changes)
            if own_key in data:
                later = [each for each in changes if each.since > release.name]
                given[key] = history.up(later, data.pop(own_key))
        data.update(given)

    def copy_moved_keys(self, model: Model, name: str) -> None:
        """Put each moved key of a parsed model in its other place too, if that can be done."""
        for chain in self.reshapes.get(name, ()):
            if is_move(chain):
                with contextlib.suppress(ConversionError):
                    _copy_moved_key(model, chain)

    def as_sent(self, dumped: Json, name: str, release: Release) -> None:
        """Give the renamed keys of a dumped model the names and values that a release has."""
        for key, changes in self.changes.get(name, {}).items():
            if key in dumped:
                later = [each for each in changes if each.since > release.name]
                own_key = history.name_in(release.name, key, changes)
                dumped[own_key] = history.down(later, dumped.pop(key))


def _copy_moved_key(model: Model, chain: Chain) -> None:
    keys = keys_of_chain(chain)
    data = given = as_json({k: held for k, held in entries(model).items() if k in keys})
    for step in (*steps_to_form(chain, len(chain)), *steps_to_form(chain, 0)):
        if (source := keys_in(data, step.source)) and not keys_in(data, step.goal):
            for name, value in step.run(source).items():
                data = with_value(data, step.goal[name], value)
    changed = {key: held for key, held in data.items() if held != given.get(key)}
    for key, held in as_fields(type(model), changed, None).items():
        vars(model)[layout_of(type(model)).python_names[key]] = held
    forms = (form for each in chain for form in (each.was, each.now))
    copied = [(f[name], held) for f in forms for name, held in keys_in(data, f).items()]
    earlier = two_forms.state_of(model).copied
    two_forms.set_state(model, copied=(*earlier, *deepcopy(copied)))


def _changes(release: Release, name: str) -> Mapping[str, Sequence[Change]]:
    known: History = release.catalogue.history
    return known.changes.get(name, {})


def _fits(release: Release, name: str, key: str, revision: str, value: Any) -> bool:
    """Tell whether a revision's own class takes a JSON value under a unified key."""
    own = release.releases[revision].own_class(name)
    key = history.name_in(revision, key, _changes(release, name)[key])
    if own is None or key not in wire_names(own).values():
        return False
    return takes_under_key(own, key, value)


def own_value(writer: BaseWriter, given: Any, at: Place, name: str) -> Any:
    """Return the value of a key as the writer's release says it."""
    release, key = writer.release, at[1]
    changes, fits = _changes(release, name)[key], partial(_fits, release, name, key)
    given = writer.any_json(given, at)
    # A handler that is older than a rename still says the value in its earlier spelling.
    value = history.up(changes, given)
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


def arrange_keys(
    writer: BaseWriter, value: Any, at: Place, name: str, defaults: Json | None = None
) -> Json:
    """Give an object's keys their newest names, and the form that the writer's release has.

    `defaults` are what the answers fill in, in another form, if the object has no form at all.
    """
    release, model = writer.release, writer.release.catalogue.model(name)
    try:
        two_forms.settle(value)
        given = writer.keys_of(value, at, model or Model)
        keys = copy(given)
        _use_newest_names(writer, keys, at, name)
        for chain in release.catalogue.history.reshapes.get(name, ()):
            if defaults is not None and keys_of_chain(chain).isdisjoint(keys):
                keys.update(_filled(writer, chain, defaults, at))
            _use_own_form(writer, keys, at, model, chain, two_forms.state_of(value))
    except ConversionError as error:
        raise Refusal(at, error.reason) from error.__cause__
    return keys


def _use_newest_names(writer: BaseWriter, keys: Json, at: Place, name: str) -> None:
    release, model = writer.release, writer.release.catalogue.model(name)
    declared = wire_names(model).values() if model else ()
    for key, changes in _changes(release, name).items():
        for was in (each.was for each in changes if each.was not in declared):
            if was and was in keys:
                keys.setdefault(key, keys.pop(was))
        own_key = history.name_in(release.name, key, changes)
        if own_key != key and key in keys:
            writer.note((at, key), "rewritten", f"{release.name} calls it {own_key!r}")


def _filled(writer: BaseWriter, chain: Chain, defaults: Json, at: Place) -> Json:
    """Return the keys of any form that the caller's `fill` has, or else the defaults."""
    keys = sorted(keys_of_chain(chain))
    offered = {
        key: held for key in keys if (held := writer.offered(key, at)) is not None
    }
    return offered or {
        k: writer.filled(k, at, defaults[k]) for k in keys if k in defaults
    }


def _use_own_form(
    writer: BaseWriter,
    keys: Json,
    at: Place,
    model: Any,
    chain: Chain,
    state: two_forms.State,
) -> None:
    target, own_keys = writer.release.name, keys_of_chain(chain)
    if state.has_lost:
        reason = "a form of it was changed that could not say all that it said"
        writer.note(at, "rewritten", reason, lossy=True)
    given = {
        k: v
        for k, v in keys.items()
        if k in own_keys and (v is not None or type(keys) is Keys)
    }
    steps = list(steps_to_form(chain, sum(each.since <= target for each in chain)))
    if not any(path[0] in given for step in steps for path in step.source.values()):
        return
    data = _without_stale_copies(writer.json_object(given, at), state)
    for step in steps:
        data, gone, made = cross(data, step)
        if gone and model and not is_move(chain):
            as_fields(
                model,
                {step.goal[n][0]: held for n, held in made.items()},
                step.function,
            )
        if gone and writer.notes is not None:
            reason = f"{target} has {' and '.join(step.goal)} in its place"
            place = (at, step.source[next(iter(gone))][0])
            writer.note(
                place, "rewritten", reason, lossy=not step.gives_back(made, gone)
            )
    for key in own_keys:
        keys.pop(key, None)
    keys.update(data)


def _without_stale_copies(data: Json, state: two_forms.State) -> Json:
    """Parsing has put a moved key in two places. If one was changed, the other is out of date."""
    same = [
        p for p, held in state.copied if is_same(keys_in(data, {"": p}), {"": held})
    ]
    for path in same if len(same) < len(state.copied) else ():
        data = without(data, path) if keys_in(data, {"": path}) else data
    return data
