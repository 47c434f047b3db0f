"""Writes schema text into Markdown so that it stays text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from codegen.errors import printable

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def text(value: str) -> str:
    """Escape prose."""
    value = re.sub(
        r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=:)/", r"\\\g<0>", printable(value)
    )
    return re.sub("[&<>]", lambda match: _ENTITIES[match[0]], value)


def code(value: str) -> str:
    """Write a name or a value as code, or as escaped prose if a code span could not hold it."""
    value = printable(value)
    return text(value) if re.search(r"[`|<]|^\s*$", value) else f"`{value}`"


def codes(values: Iterable[str]) -> str:
    """Write a list of names."""
    return ", ".join(map(code, values))


def link(label: str, url: str) -> str:
    """Link a label that is already escaped."""
    return f"[{label}]({quote(url, safe=':/#')})"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """Lay out cells that are already escaped."""
    return [f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows)]
