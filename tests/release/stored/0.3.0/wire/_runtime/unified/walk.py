"""Rewrites the JSON of a unified model for one release, as that release's table says."""

import copy
from typing import Any

from pydantic import ValidationError

from ..base import Model
from ..decoding import validator
from ..errors import Steps
from ..settings import META_KEY
from . import translation
from .base import UnifiedModel
from .catalogue import name_of
from .checks import is_plain, narrowed
from .dumping import json_of
from .outcome import ConversionError, Journal
from .release import Form, Release
from .tables import SAME, Holds, Json, Key


class Walk:
    """One conversion.

    It goes through a model and its JSON side by side. The model tells the class of each
    object, and the JSON is changed in place. Where no model is at hand, `held` is None.
    """

    def __init__(
        self, release: Release, journal: Journal, *, tags: bool = True
    ) -> None:
        self._release, self._journal, self._tags = release, journal, tags
        self._catalogue = release.catalogue

    def object(
        self, held: Model | None, data: Json, name: str, at: Steps, place: Key = SAME
    ) -> None:
        """Convert an object of a class. `place` is the entry of the key that holds it."""
        met = [name]
        while not place.as_map and not self._has(name, place):
            if stand_in := place.stand_ins.get(name):
                self._journal.doubt(at)
                self._keys(held, data, self._release.form(name), at, stand_in)
                return
            held = self._substitute(held, data, met, at)
            if held is None:
                return
            name = met[-1]
        form = self._release.form(name)
        self._keys(held, data, form, at, name, demands=not place.as_map)

    def _has(self, name: str, place: Key) -> bool:
        return self._release.has(name) and name not in place.stand_ins

    def _substitute(
        self, held: Model | None, data: Json, met: list[str], at: Steps
    ) -> Model | None:
        """Replace an object that the target lacks, and add the new class to those `met`."""
        name, target = met[-1], self._release.name
        about, lack = self._catalogue.about(name), f"{target} has no {name}"
        lack += " here" if self._release.has(name) else ""
        held = held or self._guess(data, [name])
        try:
            made = about.instead(held) if about.instead and held else None
            replacement = json_of(made)
        except ConversionError as error:
            self._journal.refuse(at, error.reason, error.__cause__)
            return None
        if made is None:
            why = about.question or "there is no rewrite for it"
            self._journal.refuse(at, f"{lack}, and {why}")
            return None
        if not isinstance(made, UnifiedModel) or name_of(type(made)) in met:
            reason = f"{lack}, and {about.instead} returned a {type(made).__name__}"
            self._journal.refuse(at, f"{reason}, not another unified model")
            return None
        met.append(name_of(type(made)))
        data.clear()
        data.update(replacement)
        reason = f"{lack}, so it gets a {met[-1]}"
        self._journal.note(at, "rewritten", reason, lossy=not about.is_lossless)
        self._journal.doubt(at, f"{about.instead} made it")
        return made

    def _guess(self, data: Json, names: Any) -> Model | None:
        """Make a model of plain JSON, by the class that leaves the fewest keys unknown."""
        made: list[Model] = []
        for model in filter(None, map(self._catalogue.model, names)):
            try:
                made.append(validator(model)(data))
            except ValidationError:
                continue
        return min(made, key=lambda each: len(each.model_extra or ()), default=None)

    def _keys(
        self,
        held: Model | None,
        data: Json,
        own: Form,
        at: Steps,
        written_as: str,
        demands: bool = True,
    ) -> None:
        journal, release = self._journal, self._release
        form = release.form(written_as)
        if len(at) < 2:
            journal.classes[at] = written_as
        if held is not None and held.model_extra:
            self._drop_strays(held, data, own, at)
        if written_as in release.table.other_indexes:
            journal.doubt(at)
        for key in (
            own.attributes.keys() - form.attributes.keys() if own is not form else ()
        ):
            if key in data:
                self._leave_out(data, key, Key(absent="lossy"), at)
        if form.moves:
            translation.write_moves(data, form, at, journal)
        offered = self._fill_in(data, form, at, held is not None) if demands else []
        finished: set[str] = set()
        if form.changes:
            finished = translation.write_values(data, form, release, at, journal)
        for key, rule in form.keys.items():
            if key in data and rule.rewrite is not None:
                rule.rewrite(data, key, at, journal)
            if key in data:
                self._key(data, key, rule, at)
        for key, holds in form.holds.items():
            if holds.classes and key in data and key not in finished:
                part = vars(held).get(own.attributes.get(key, "")) if held else None
                had_keys, rule = bool(data[key]), form.keys.get(key, SAME)
                self._value(part, data[key], holds, rule, (*at, key))
                if key == META_KEY and data[key] == {} and not rule.required:
                    self._drop_emptied(data, at, had_keys, key in offered)
        if form.changes:
            translation.write_names(data, form, release)

    def _value(self, held: Any, data: Any, holds: Holds, rule: Key, at: Steps) -> None:
        """Convert the objects in the value of a key, or in a part of that value."""
        if type(data) is list:
            items = held if type(held) is list else []
            for index, item in enumerate(data):
                part = items[index] if index < len(items) else None
                self._value(part, item, holds, rule, (*at, index))
        elif type(data) is not dict:
            return
        elif isinstance(held, UnifiedModel):
            self.object(held, data, name_of(type(held)), at, rule)
        elif holds.layout == "map" or (holds.layout == "mixed" and type(held) is dict):
            inner = Holds("one", holds.classes) if holds.layout == "map" else holds
            for key, item in data.items():
                part = held.get(key) if type(held) is dict else None
                self._value(part, item, inner, rule, (*at, key))
        elif len(holds.classes) == 1 and holds.layout != "mixed":
            self.object(None, data, holds.classes[0], at, rule)
        elif guessed := self._guess(data, holds.classes):
            self.object(guessed, data, name_of(type(guessed)), at, rule)

    def _drop_strays(self, held: Model, data: Json, form: Form, at: Steps) -> None:
        """Drop what a peer sent under a key that its release lacks, if it fits no release."""
        for key in form.attributes.keys() & (held.model_extra or {}).keys():
            if vars(held).get(form.attributes[key]) is None and key in data:
                del data[key]
                reason = "the key meant nothing where it came from, and fits no release"
                self._journal.note((*at, key), "dropped", reason)

    def _key(self, data: Json, key: str, rule: Key, at: Steps) -> None:
        value, journal = data[key], self._journal
        if rule.absent:
            self._leave_out(data, key, rule, at)
        elif rule.no_null and value is None:
            # The target's model would silently read it as absent.
            del data[key]
            journal.note((*at, key), "dropped", f"{journal.target} takes no null here")
        elif rule.doubtful and _mentions(value, rule.doubtful):
            journal.refuse((*at, key), str(rule.question))
        elif rule.is_narrower and not is_plain(narrowed(rule), value):
            journal.doubt((*at, key), rule.question)

    def _leave_out(self, data: Json, key: str, rule: Key, at: Steps) -> None:
        value, reason = data.pop(key), f"{self._journal.target} has no {key!r} here"
        says_nothing = value is None or _is_same(value, rule.implied)
        if rule.absent == "refused" and not says_nothing:
            why = rule.question or "leaving it out would change the meaning"
            self._journal.refuse((*at, key), f"{reason}, and {why}")
        else:
            lossy = rule.absent == "lossy" and not says_nothing
            self._journal.note((*at, key), "dropped", reason, lossy)

    def _drop_emptied(
        self, data: Json, at: Steps, had_keys: bool, was_offered: bool
    ) -> None:
        if had_keys:
            self._journal.note((*at, META_KEY), "dropped", "nothing is left in it")
        if had_keys or was_offered:
            del data[META_KEY]

    def _fill_in(
        self, data: Json, form: Form, at: Steps, is_checked: bool
    ) -> list[str]:
        """Add the keys that the target requires or `fill` offers. Returns those only begun."""
        journal, begun = self._journal, []
        for key, rule in form.keys.items():
            is_wanted = rule.required or (rule.offered and bool(journal.fill))
            if not is_wanted or translation.given_name(data, key, form):
                continue
            if not self._tags and key == self._release.table.result_tag:
                continue
            given = translation.given_name(journal.fill, key, form)
            if rule.equals is not None:
                data[key], reason = (
                    rule.equals,
                    "it is required, and has only one value",
                )
            elif given is not None:
                data[given], reason = json_of(journal.fill[given]), "fill= gave it"
                journal.doubt((*at, key))
            elif rule.fill is not None:
                data[rule.fill_as or key] = copy.deepcopy(rule.fill)
                reason = "it is required, and has a default"
            else:
                if key == META_KEY and not rule.required:
                    data[key] = {}
                    begun.append(key)
                elif rule.required:
                    self._miss(key, rule, (*at, key), is_checked)
                continue
            journal.note((*at, key), "filled", reason)
        return begun

    def _miss(self, key: str, rule: Key, at: Steps, is_checked: bool) -> None:
        advice = "set it, or give it in fill="
        advice += f"; {rule.question}" if rule.question else ""
        if is_checked:
            self._journal.refuse(
                at, f"{self._journal.target} requires {key!r}; {advice}"
            )
        else:
            # An override may have made the class a plain object, which requires nothing.
            self._journal.doubt(at, advice)


def _is_same(value: object, other: object) -> bool:
    return value == other and isinstance(value, bool) == isinstance(other, bool)


def _mentions(value: Any, values: Any) -> bool:
    if isinstance(value, (list, dict)):
        items = value.values() if isinstance(value, dict) else value
        return any(_mentions(item, values) for item in items)
    return any(_is_same(value, each) for each in values)
