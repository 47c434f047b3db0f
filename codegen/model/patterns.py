"""Regular expressions, which the model keeps in JavaScript's syntax."""

import re
import warnings
from functools import lru_cache

_SPACES = r"\s\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_TOKEN = re.compile(
    r"\\u\{[0-9a-fA-F]+\}|\\k<\w+>|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<(?![=!])|[$.]|\{,", re.DOTALL
)
_OUTSIDE_CLASS = {
    "$": r"\Z",
    ".": r"[^\n\r\u2028\u2029]",
    "(?<": "(?P<",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
    "{,": r"\{,",
    r"\s": f"[{_SPACES}]",
    r"\S": f"[^{_SPACES}]",
}
_INSIDE_CLASS = re.compile(r"\\u\{[0-9a-fA-F]+\}|\\.|[\[&~|]", re.DOTALL)


def _escape(token: str) -> str:
    if token.startswith("\\u{"):
        return rf"\U{int(token[3:-1], 16):08x}"
    if token.startswith("\\k<"):
        return f"(?P={token[3:-1]})"
    # These are anchors or a bell in Python, and plain letters in JavaScript.
    return token[1] if token in (r"\A", r"\Z", r"\a") else token


def _in_class(match: re.Match[str]) -> str:
    token = match[0]
    if len(token) == 1:
        return "\\" + token
    return _SPACES if token == r"\s" else _escape(token)


def _translate(match: re.Match[str]) -> str:
    token = match[0]
    if token in _OUTSIDE_CLASS:
        return _OUTSIDE_CLASS[token]
    if token.startswith("["):
        return "[" + _INSIDE_CLASS.sub(_in_class, token[1:])
    return _escape(token)


def to_python(pattern: str) -> str:
    """Rewrite a pattern so that `re`, with `re.ASCII`, reads it as JavaScript does."""
    return _TOKEN.sub(_translate, pattern)


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern. Raises `ValueError` with the cause if Python cannot run it."""
    try:
        with warnings.catch_warnings(action="error"):
            return re.compile(to_python(pattern), re.ASCII)
    except (re.error, OverflowError, Warning) as error:
        raise ValueError(str(error)) from None


def escape(text: str) -> str:
    """Return a pattern that matches the text itself."""
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)
