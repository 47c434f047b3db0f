"""Every rule of the diff. These records feed the run, `explain` and the manual."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from codegen.diff.changes import Scope, Severity

SENDERS, READERS = "old-senders", "old-readers"
HEADINGS = ("Breaking", "Removed", "Deprecated", "Added", "Changed", "Extensions")


@dataclass(frozen=True, slots=True)
class Rule:
    """One kind of change, with an example that triggers it. Ids are permanent."""

    id: str
    scope: Scope
    severity: Severity
    heading: str
    summary: str
    before: str
    after: str
    breaks: tuple[str, ...] = ()
    mirror: str | None = None
    """The rule that fires when the sides are swapped."""
    names: tuple[str, ...] = ("old", "new")
    """What the example's sides are called, where their dates matter."""
    extension_id: str | None = None
    can_be_accepted: bool = True


@cache
def rules() -> dict[str, Rule]:
    """Return the rules by id."""
    data = tomllib.loads(Path(__file__).with_name("rules.toml").read_text(encoding="utf-8"))
    found = {}
    for name, item in data.items():
        item |= {key: tuple(item[key]) for key in ("breaks", "names") if key in item}
        item |= {key: item[key].strip() for key in ("summary", "before", "after")}
        item |= {"scope": Scope(item["scope"]), "severity": Severity(item["severity"])}
        found[name] = Rule(name, **item)
    return found
