"""What the `pattern` and the `format` of a peer's JSON Schema demand of a string."""

import re
from functools import lru_cache

from codegen.model import patterns

URI_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")

_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"\d\d:\d\d:\d\d(\.\d+)?(z|[+-]\d\d(:?\d\d)?)"
# These are loose on purpose. They catch the usual slips, such as a time with no zone.
_FORMATS = {
    "date": _DATE,
    "time": _TIME,
    "date-time": f"{_DATE}[t ]{_TIME}",
    "email": r"[^@]+@.+",
    "uri": rf"{URI_SCHEME.pattern}\S*",
    "uuid": r"(urn:uuid:)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
}
_COMPILED_FORMATS = {name: re.compile(text, re.IGNORECASE) for name, text in _FORMATS.items()}


def has_format(name: str, text: str) -> bool:
    """Tell whether a string looks like its format. Any string has a format that is unknown here."""
    regex = _COMPILED_FORMATS.get(name)
    return regex is None or regex.fullmatch(text) is not None


def matches(pattern: str, text: str) -> bool:
    """Match as JavaScript does. A pattern that Python cannot run is taken to match."""
    regex = _runnable(pattern)
    return regex is None or regex.search(text) is not None


@lru_cache(maxsize=1024)
def _runnable(pattern: str) -> re.Pattern[str] | None:
    try:
        return patterns.compiled(pattern)
    except ValueError:
        return None
