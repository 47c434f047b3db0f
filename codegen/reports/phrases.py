"""Text that each format sets in its own way: plain words, with names from the schema among them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Code:
    """A name or a value from a schema."""

    text: str
    url: str | None = None
    """Where the specification describes it. Only the formats that have links show this."""


Phrase: TypeAlias = tuple[str | Code, ...]


def count(number: int, noun: str) -> str:
    """Write a number with its noun."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def joined(phrases: Iterable[Phrase], separator: str) -> Phrase:
    """Put a separator between phrases."""
    parts: list[str | Code] = []
    for phrase in phrases:
        parts += (separator, *phrase) if parts else phrase
    return tuple(parts)


def listed(phrases: Iterable[Phrase], most: int | None = None) -> Phrase:
    """List phrases, each once. Those past the first `most` are only counted."""
    distinct = list(dict.fromkeys(phrases))
    # "and 1 more" would take the room of the one that it stands for.
    if most is None or len(distinct) <= most + 1:
        return joined(distinct, ", ")
    return (*joined(distinct[:most], ", "), f" and {len(distinct) - most} more")


def names(values: Iterable[str], most: int | None = None) -> Phrase:
    """List names from a schema."""
    return listed(((Code(name),) for name in values), most)


def capitalised(phrase: Phrase) -> Phrase:
    """Begin a phrase with a capital, unless it begins with a name."""
    first, *rest = phrase
    return phrase if isinstance(first, Code) else (first[:1].upper() + first[1:], *rest)


def plain(phrase: Phrase) -> str:
    """Write a phrase with no markup."""
    return "".join(part.text if isinstance(part, Code) else part for part in phrase)


def from_backticks(text: str) -> Phrase:
    """Read a text of our own in which names stand in backticks."""
    pieces = enumerate(text.split("`"))
    return tuple(Code(piece) if index % 2 else piece for index, piece in pieces if piece)


def with_backticks(phrase: Phrase) -> str:
    """Write a phrase with its names in backticks."""
    return "".join(f"`{part.text}`" if isinstance(part, Code) else part for part in phrase)
