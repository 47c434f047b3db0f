"""Dumps a plain model once, as the params or the result of a message.

What its release adds to the outermost object, such as a result's tag, is spliced in, and what
it lacks there is left out of the dump.
"""

import marshal
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from ..base import Model
from ..deprecation import silently
from ..fields import ABSENT
from ..settings import META_KEY
from .catalogue import name_of
from .checks import Remaining, among
from .dumping import refuse_non_json
from .outcome import Journal
from .release import Release
from .screening import Screen
from .walk import Walk

_FILLS_KEPT = 64
_PLANS_KEPT = 1024


@dataclass(frozen=True, slots=True)
class _Plan:
    """What to do for a model, as far as the types of its fields decide that."""

    added: bytes
    """The keys that the release adds, each followed by a comma."""
    left_out: set[str] | None
    remaining: Remaining


class Splicer:
    """Dumps the instances of one class for one release."""

    def __init__(self, model: type[Model], release: Release, screen: Screen) -> None:
        self._release, self._form = release, release.form(name_of(model))
        self._to_json = model.__pydantic_serializer__.to_json
        attributes = self._form.attributes
        rules = {
            key: rule
            for key, rule in self._form.keys.items()
            if key in attributes and key not in self._form.changes
        }
        all_tags = {each.table.result_tag for each in release.releases.values()}
        tags = [key for key in attributes if key in all_tags]
        quiet = [
            key
            for key, rule in rules.items()
            if rule.absent == "quiet" or (rule.absent and key in tags)
        ]
        self._left_out = {attributes[key] for key in quiet}
        self._wanted = [key for key, r in rules.items() if r.required or r.offered]
        self.check = screen.fields(self._form, skip=quiet, may_lack=self._wanted)
        self.check.watched |= self._left_out
        complete = among([release.catalogue.default_tag]) | {type(None): None}
        self.check.places += [(attributes[key], complete) for key in tags]
        self._members = lru_cache(_FILLS_KEPT)(self._members_for)
        self._plans: dict[tuple[object, ...], _Plan] = {}

    def _members_for(self, fill: bytes | None) -> dict[str, bytes | None]:
        """Write each key that is added to an object which lacks it. None if that fails."""
        release, form = self._release, self._form
        offered: Mapping[str, object] = marshal.loads(fill) if fill else {}
        release.releases.check_fill(offered)
        refuse_non_json(offered)
        data: dict[str, Any] = {}
        journal = Journal(release.name, offered)
        Walk(release, journal).object(None, data, form.name, ())
        members: dict[str, bytes | None] = {}
        for key in self._wanted:
            if key in data:
                fits = not journal.is_doubtful or release.takes(
                    form.name, key, data[key]
                )
                member = to_json({key: data[key]})[1:-1] + b","
                is_sure = fits and journal.is_exact_under(key)
                members[form.attributes[key]] = member if is_sure else None
            elif form.keys[key].required:
                members[form.attributes[key]] = None
        return members

    def _plan(self, model: Any, fill: bytes | None) -> _Plan | None:
        fields, added = model.__dict__, b""
        meta = self._form.attributes.get(META_KEY)
        if fill is not None and meta is not None and fields[meta] is not None:
            return None
        for name, member in silently(self._members, fill).items():
            if fields[name] is None or fields[name] is ABSENT:
                if member is None:
                    return None
                added += member
        remaining = self.check.remaining(model)
        if remaining is None:
            return None
        has_extra = any(fields[name] is not None for name in self._left_out)
        return _Plan(added, self._left_out if has_extra else None, remaining)

    def dump(self, model: Any, fill: bytes | None) -> bytes | None:
        """Return the JSON of a model, or None if it is not plain. `fill` is marshalled."""
        fields = model.__dict__
        types = (fill, *map(type, fields.values()))
        plan = self._plans.get(types)
        if plan is None:
            plan = self._plan(model, fill)
            if plan is None:
                return None
            if len(self._plans) >= _PLANS_KEPT:
                self._plans.clear()
            self._plans[types] = plan
        is_simple, left_out = not model.__pydantic_extra__, plan.left_out
        for name, check in plan.remaining:
            is_simple = is_simple and check.is_simple(fields[name])
        if is_simple:
            # Asking for an error at a wrong type takes as long as dumping a small model.
            text = self._to_json(model, exclude=left_out, warnings=False)
        elif self.check.one(model):
            text = self._to_json(
                model, exclude=left_out, by_alias=True, warnings="error"
            )
        else:
            return None
        if text.rfind(b"NaN") > 0 or text.find(b"Infinity") > 0:
            refuse_non_json(model)
        if not plan.added:
            return text
        if len(text) == len(b"{}"):
            return b"{%b}" % plan.added.rstrip(b",")
        return b"{" + plan.added + text[1:]
