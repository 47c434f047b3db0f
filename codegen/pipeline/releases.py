"""Finds the other releases of a protocol, which tell when a deprecation's tag first shipped."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from codegen.diff.judge.timeline import Releases
from codegen.errors import InputError
from codegen.model.schema import Schema, is_date
from codegen.pipeline.loading import Loader
from codegen.protocol import conventions
from codegen.sources import pins
from codegen.sources.locate import Located


def _folder_date(name: str) -> str | None:
    """Read the date in the name of a source's folder or of a generated package's."""
    date = name.removeprefix("v").replace("_", "-")
    return date if is_date(date) else None


def _beside(located: Located) -> dict[str, str]:
    """Return the SOURCEs of the dated folders that stand beside a revision's own folder."""
    folder = located.file.join("..")
    if located.origin or not (_folder_date(folder.name) or folder.name == conventions.DRAFT):
        return {}
    parent = folder.join("..")
    dates = {name: _folder_date(name) for name in parent.children()}
    return {date: str(parent.join(name)) for name, date in dates.items() if date}


def known(loader: Loader, sides: Sequence[tuple[Located, Schema]]) -> Releases:
    """Return, by date, a function that loads each release known to go with these schemas.

    They are the pinned releases if a side is one, the folders beside a side, and the configured
    sources if a side is among them. Most diffs need none of them, so none is loaded yet.
    """

    def load(date: str, find: Callable[[], Located]) -> Schema | None:
        try:
            return loader.load(find(), quiet=True)
        except InputError as error:
            loader.say(f"warning: the release {date} is left unread: {error.problems[0].message}")
            return None

    finders: dict[str, Callable[[], Located]] = {}
    if any(located.origin for located, _ in sides):
        finders |= {name: partial(loader.one, name) for name in pins.revision_names()}
    for located, _ in sides:
        finders |= {date: partial(loader.one, source) for date, source in _beside(located).items()}
    configured = _configured_sources(loader)
    if any(schema.name in configured for _, schema in sides):
        finders |= {name: partial(configured.__getitem__, name) for name in configured}
    return {
        date: cache(partial(load, date, find)) for date, find in finders.items() if is_date(date)
    }


def _configured_sources(loader: Loader) -> dict[str, Located]:
    """Locate the configured sources. A diff of other files does not fail for want of them."""
    try:
        return loader.configured()
    except InputError as error:
        loader.say(f"warning: the configured sources are left unread: {error.problems[0].message}")
        return {}
