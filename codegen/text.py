"""Turns bytes into text, the same way for every file that the tool reads."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from codegen.errors import InputError, Problem, Span


def decode(data: bytes, file: str, first_line: int = 1) -> str:
    """Decode UTF-8, dropping a byte order mark and normalising line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        lines = error.object[: error.start].decode().split("\n")
        shown = error.object.split(b"\n")[len(lines) - 1].decode(errors="replace")
        span = Span(file, first_line + len(lines) - 1, len(lines[-1]) + 1, shown.rstrip())
        raise InputError(Problem("not UTF-8 text; save the file as UTF-8", span)) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read(path: Path, limit: int = 256 << 20) -> str:
    """Read a text file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    check_size(len(data), limit, str(path))
    return decode(data, str(path))


def check_size(size: int, limit: int, what: str) -> None:
    """Refuse input that is larger than the limit."""
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit >> 20} MiB")


def path_from(start: str | Path, path: str | Path) -> str:
    """Spell the way from a folder to a path, with `/`. Between two drives, it is the whole path."""
    try:
        way = os.path.relpath(path, start)
    except ValueError:
        way = os.path.abspath(path)
    return way.replace(os.sep, "/")


def sha256(text: str) -> str:
    """Hash decoded text, so that a checkout's line ends make no difference."""
    # This loads OpenSSL, which takes megabytes, and `validate` seldom hashes anything.
    import hashlib

    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()


def parse_toml(text: str, file: str) -> dict[str, Any]:
    """Parse TOML, and point at the line of a syntax error."""
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
        lines = text.split("\n")
        line, column = map(int, re.findall(r"\d+", where) or (len(lines), 1))
        span = Span(file, line, column, lines[line - 1])
        raise InputError(Problem(f"invalid TOML: {cause}", span)) from None


def find(text: str, file: str, *needles: str) -> Span:
    """Locate the last needle, looking for each after the one before it."""
    at = after = 0
    for needle in needles:
        found = re.compile(rf"(?<![\w-]){re.escape(needle)}(?![\w-])").search(text, after)
        at, after = found.span() if found else (at, after)
    start = text.rfind("\n", 0, at) + 1
    line = text[start:].partition("\n")[0]
    return Span(file, text.count("\n", 0, at) + 1, at - start + 1, line)
