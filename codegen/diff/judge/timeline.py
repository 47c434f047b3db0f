"""Places the two sides of a diff among the releases, to tell when each window opened."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import TypeAlias

from codegen.align import subjects
from codegen.align.alignment import Alignment, align
from codegen.model.schema import Schema
from codegen.protocol import conventions, lifecycle
from codegen.protocol.lifecycle import Deprecation, Records, Subject

Releases: TypeAlias = Mapping[str, Callable[[], Schema | None]]
"""By date, a function that loads each known release. It gives `None` for an unreadable one."""


def _continued(
    before: Schema, records: Records, after: Schema, known: Alignment | None = None
) -> Records:
    @cache
    def alignment() -> Alignment:
        return known or align(before, after)

    def follow(subject: Subject, *_: Schema) -> Subject | None:
        return subjects.forward(alignment(), subject)

    return lifecycle.continued(before, records, after, follow)


class Timeline:
    """The deprecations of both sides. A release is loaded only if an answer depends on it."""

    def __init__(self, alignment: Alignment, releases: Releases, release_date: str | None) -> None:
        self._alignment, self._releases = alignment, releases
        self._old, self._new = alignment.old, alignment.new
        self.date = release_date or self._new.date
        """The day on which the new side ships, if that is known."""

    @property
    def is_under_policy(self) -> bool:
        """Whether the new side comes after the old one, and after the policy began."""
        if self.date is None:
            return True
        return self.date > max(conventions.POLICY_STARTS_AFTER, self._old.date or "")

    @cached_property
    def old_records(self) -> Records:
        """The old side's deprecations, each counted from the first release with its tag."""
        old, history = self._old, [self._old]
        if old.date or old.name == conventions.DRAFT:
            for date in sorted(self._releases, reverse=True):
                if not lifecycle.records(history[-1]):
                    break
                if (old.date is None or date < old.date) and (release := self._releases[date]()):
                    history.append(release)
        return lifecycle.history(history, subjects.Follower(history))[old.name]

    @cached_property
    def _last_before_new(self) -> tuple[Schema, Records]:
        """The last known schema before the new side, and the records that go on from it."""
        last, records = self._old, lifecycle.records(self._old)
        for date in sorted(self._releases):
            is_between = last.date and last.date < date and (not self.date or date < self.date)
            if is_between and date != self._new.name and (release := self._releases[date]()):
                records = lifecycle.records(release, _continued(last, records, release))
                last = release
        known = self._alignment if last.name == self._old.name else None
        return last, _continued(last, records, self._new, known)

    @cached_property
    def new_records(self) -> Records:
        """The new side's deprecations, as they will stand on the day that it ships."""
        if not lifecycle.records(self._new):
            return {}
        _, earlier = self._last_before_new
        return lifecycle.records(replace(self._new, name=self.date or self._new.name), earlier)

    def last_release_without(self, record: Deprecation) -> str | None:
        """Return the release that an undated new side follows, if that lacks one of its tags."""
        last, earlier = self._last_before_new
        if self.date or record.feature in earlier:
            return None
        date = last.date or max(self._releases, default=None)
        return date if date and date >= conventions.POLICY_STARTS_AFTER else None
