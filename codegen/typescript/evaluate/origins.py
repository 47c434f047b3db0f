"""Where a type was written. A type without a name of its own is called after that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from codegen.text import sha256

_LONGEST_LABEL = 60
LONGEST_NAME = 160


def pascal(text: str) -> str:
    """Turn a key or a value into a part of a class name."""
    words = re.findall(r"[^\W_]+", text)
    return "".join(word[0].upper() + word[1:] for word in words)


def shorten(name: str, longest: int = _LONGEST_LABEL) -> str:
    """Keep a name within a length, and distinct from other long ones."""
    return name if len(name) <= longest else f"{name[: longest - 7]}_{sha256(name)[:6]}"


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a type stands: the words of its name, and its wire path."""

    words: tuple[str, ...]
    path: str
    defines: str | None = None
    """The key of a declaration, if the type is the whole of its right-hand side."""

    @classmethod
    def of_declaration(cls, path: Sequence[str]) -> "Origin":
        """Return the origin of a declaration, inside its namespaces."""
        words = [word if re.fullmatch(r"[\w$]+", word) else pascal(word) for word in path]
        return cls(tuple(word or "Empty" for word in words), ".".join(path))

    @property
    def name(self) -> str:
        """The name that a type here gets, unless it is taken."""
        return shorten("".join(self.words), LONGEST_NAME)

    def member(self, key: str) -> "Origin":
        """Return the origin of a field's type."""
        word = pascal(key.rpartition("/")[2]) or "Field"
        return Origin((*self.words, word), f"{self.path}.{key}")

    def part(self, label: str) -> "Origin":
        """Return the origin of an item, a value or an arm. The wire path stays."""
        return Origin((*self.words, shorten(label)), self.path) if label else self
