"""A memory of bounded size, so that a log may have any length."""

from typing import TypeVar

from codegen.traffic.findings import Remarks, Rule, Step

MOST_ENTRIES = 10_000

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Recent(dict[_Key, _Value]):
    """The latest things of one kind. The older half is forgotten when there are too many."""

    has_forgotten = False

    def remember(self, key: _Key, value: _Value) -> None:
        """Add or replace an entry, as the latest."""
        self.pop(key, None)
        self[key] = value
        if len(self) > MOST_ENTRIES:
            self.has_forgotten = True
            for old in list(self)[: MOST_ENTRIES // 2]:
                del self[old]

    def doubt(self, rule: Rule, things: str, *steps: Step) -> Remarks:
        """Give a check up if the entry that it lacks may have been forgotten."""
        if not self.has_forgotten:
            return ()
        return [rule.unchecked(f"the log has more than {MOST_ENTRIES:,} {things}", *steps)]
