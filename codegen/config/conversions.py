"""The entries in `[[tool.mcp-typegen.conversions]]`, and MCP's own in the same form."""

import itertools
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from codegen.config.style import import_path
from codegen.protocol.conversions import Answer, Verdict
from codegen.templating import PACKAGE
from codegen.toml_reader import Table

_FORMS = {
    "same": ("up", "down"),
    "unrelated": (),
    "key": ("fill", "up", "down"),
    "type": ("same-values", "instead", "was", "now", "up", "down"),
    "drop": (),
    "keep": (),
    "refuse": (),
}
"""The key that says what an entry is about, with the keys that may stand beside it."""


def answers(table: Table) -> tuple[Answer, ...]:
    """Read the entries of a table's `conversions`. Problems are left with the table."""
    return tuple(answer for entry in table.tables("conversions") for answer in _entry(entry))


@cache
def of_mcp() -> tuple[Answer, ...]:
    """Return the answers for the pinned releases."""
    table = Table.read(PACKAGE / "protocol" / "answers.toml")
    found = answers(table)
    table.finish()
    return tuple(replace(answer, span=None) for answer in found)


def _entry(entry: Table) -> Iterator[Answer]:
    forms = [key for key in entry.data if key in _FORMS]
    if len(forms) != 1:
        place = forms[1] if forms else next(iter(entry.data), "conversions")
        entry.complain(place, f"an entry has exactly one of {', '.join(_FORMS)}")
        return
    (form,) = forms
    entry.allow(form, *_FORMS[form])
    names = (entry.need(form),) if isinstance(entry.data[form], str) else entry.strings(form)
    up, down = import_path(entry, "up"), import_path(entry, "down")
    if ("up" in entry.data) != ("down" in entry.data):
        entry.complain(form, "a value goes both ways, so give both 'up' and 'down'")
    if form in ("key", "type") and len(entry.data) == 1:
        entry.complain(form, f"this entry needs {' or '.join(map(repr, _FORMS[form][:2]))}")
    if form in ("same", "unrelated") and len(set(names)) < 2 or not names:
        entry.complain(form, f"{form!r} needs more names")
    elif form == "same":
        if up and len(names) > 2:
            entry.complain(form, "with 'up' and 'down', write one entry for each rename")
        for pair in itertools.pairwise(names):
            yield Answer(Verdict.SAME, pair, entry.span(form), up=up, down=down)
    elif form == "unrelated":
        yield Answer(Verdict.UNRELATED, names, entry.span(form))
    else:
        for name in names:
            about = Answer(Verdict.REFUSE, (name,), entry.span(form, name), up=up, down=down)
            yield from _statements(entry, about)


def _statements(entry: Table, about: Answer) -> Iterator[Answer]:
    """Yield what an entry says about one of its names."""
    if "type" in entry.data and not {"was", "now", "up"}.isdisjoint(entry.data):
        was, now = entry.strings("was"), entry.strings("now")
        if was and now and "up" in entry.data:
            yield replace(about, verdict=Verdict.RESHAPE, was=was, now=now)
        else:
            entry.complain("type", "a reshaped type needs all of 'was', 'now', 'up' and 'down'")
        return
    for verdict in (Verdict.DROP, Verdict.KEEP, Verdict.REFIT, Verdict.REFUSE):
        if verdict.value in entry.data:
            yield replace(about, verdict=verdict)
    if "fill" in entry.data:
        try:
            json.dumps(entry.data["fill"], allow_nan=False)
        except (TypeError, ValueError):
            entry.complain("fill", "'fill' must be a value that JSON can hold")
        yield replace(about, verdict=Verdict.FILL, fill=entry.data["fill"], up=None, down=None)
    if instead := import_path(entry, "instead"):
        yield replace(about, verdict=Verdict.INSTEAD, instead=instead)
    if (values := entry.get("same-values", list)) is not None:
        if len(values) < 2 or not all(type(each) in (str, int, float) for each in values):
            entry.complain("same-values", "'same-values' lists strings or numbers, oldest first")
            return
        for pair in itertools.pairwise(values):
            yield replace(about, verdict=Verdict.SAME_VALUES, values=pair)
