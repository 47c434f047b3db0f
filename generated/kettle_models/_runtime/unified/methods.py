"""The records in the method table of all releases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..methods import Method


@dataclass(frozen=True)
class UnifiedMethod(Method):
    """A request or notification of any release."""

    revisions: tuple[str, ...] = ()
    """The releases that have it, oldest first."""
    embedded_in: tuple[str, ...] = ()
    """Those of them in which it travels only inside a result."""
    senders_since: Mapping[str, frozenset[str]] = field(
        default_factory=dict, hash=False
    )
    """Who sends it from each release on, if that has changed."""
    names_until: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Its earlier names, each under the last release that has that name."""
    question: str | None = None
    """The open question of whether another method is the same one."""

    def senders_in(self, revision: str) -> frozenset[str]:
        """Return who sends the method in a release. Nobody does, if the release lacks it."""
        if revision not in self.revisions:
            return frozenset()
        changes = [each for each in self.senders_since if each <= revision]
        return self.senders_since[max(changes)] if changes else self.senders

    def is_sent_in(self, revision: str) -> bool:
        """Tell whether a release has the method as a message of its own."""
        return revision in self.revisions and revision not in self.embedded_in

    def name_in(self, revision: str) -> str:
        """Return what a release calls the method."""
        later = [each for each in self.names_until if each >= revision]
        return self.names_until[min(later)] if later else self.name


def releases_in_span(
    releases: Sequence[str],
    since: str | None = None,
    until: str | None = None,
    without: Sequence[str] = (),
) -> tuple[str, ...]:
    """Return the releases of a span, so that a later release changes no line that names one."""
    return tuple(
        each
        for each in releases
        if (since or each) <= each <= (until or each) and each not in without
    )
