"""Names for types that have none: each is called after the place where it was written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from codegen.text import sha256
from codegen.typescript.syntax import literals
from codegen.typescript.syntax import nodes as ts

_LONGEST_LABEL = 60
_LONGEST_NAME = 160


def pascal(text: str) -> str:
    """Turn a key or a value into a part of a class name."""
    words = re.findall(r"[^\W_]+", text)
    return "".join(word[0].upper() + word[1:] for word in words)


def shorten(name: str, longest: int = _LONGEST_LABEL) -> str:
    """Keep a name within a length, and distinct from other long ones."""
    return name if len(name) <= longest else f"{name[: longest - 7]}_{sha256(name)[:6]}"


@dataclass(eq=False, slots=True)
class Place:
    """Where a type stands: the words of its name, and its wire path."""

    words: tuple[str, ...]
    path: str
    owner: str | None = None
    """The key of the declaration, if the place is its whole right-hand side."""
    in_core: bool = False
    """Whether that declaration belongs to the core revision of an extension."""

    @property
    def name(self) -> str:
        """The name that a type here gets, unless it is taken."""
        return shorten("".join(self.words), _LONGEST_NAME)

    def member(self, key: str) -> "Place":
        """Return the place of a field's type."""
        word = pascal(key.rpartition("/")[2]) or "Field"
        return Place((*self.words, word), f"{self.path}.{key}")

    def part(self, label: str) -> "Place":
        """Return the place of an item, a value or an arm. The wire path stays."""
        return Place((*self.words, shorten(label)), self.path) if label else self

    def names(self, kind: str, shape: str) -> Iterator[str]:
        """Yield names, best first. None depends on how many other types there are."""
        yield self.name
        yield shorten("_".join(self.words), _LONGEST_NAME)
        yield self.name + kind
        seed = self.path + shape
        while True:
            seed = sha256(seed)
            yield f"{self.name}_{seed[:6]}"


def declared(path: Sequence[str]) -> Place:
    """Return the place of a declaration, inside its namespaces."""
    words = [word if re.fullmatch(r"[\w$]+", word) else pascal(word) for word in path]
    return Place(tuple(word or "Empty" for word in words), ".".join(path))


def _is_inline(node: ts.TypeNode) -> bool:
    match node:
        case ts.Operation(operands=operands):
            return node.operator == "&" or any(map(_is_inline, operands))
        case ts.Name(arguments=arguments):
            return bool(arguments)
        case ts.ObjectNode(properties=properties, indexes=indexes):
            return bool(properties) or any(_is_inline(value) for _, value in indexes)
        case _:
            return isinstance(node, ts.Mapped | ts.TupleNode)


def _features(node: ts.TypeNode) -> list[str]:
    """List the words that could tell an arm from its siblings: tags first, then keys."""
    match node:
        case ts.ObjectNode(properties=properties):
            tags = [p.type.value for p in properties if isinstance(p.type, ts.Value)]
            words = [tag for tag in tags if isinstance(tag, str)]
            for p in sorted(
                properties, key=lambda p: (p.optional, not isinstance(p.type, ts.Value))
            ):
                if isinstance(p.name, str):
                    value = literals.as_text(p.type.value) if isinstance(p.type, ts.Value) else ""
                    words.append(f"{p.name} {value.replace('-', 'minus ')}")
            kinds = (
                f"{p.name} {p.type.name}" for p in properties if isinstance(p.type, ts.Keyword)
            )
            return list(filter(None, map(pascal, [*words, *kinds])))
        case ts.Operation(operands=operands):
            return [word for part in reversed(operands) for word in _features(part)]
        case ts.Name(parts=parts, arguments=arguments):
            return [parts[-1], *(word for part in arguments for word in _features(part))]
        case _:
            return []


def labels(nodes: Iterable[ts.TypeNode], *, always: bool) -> list[str]:
    """Label the arms of a union or the items of a tuple. A lone inline one may go without."""
    features = [_features(node) if _is_inline(node) else None for node in nodes]
    inline = [words for words in features if words is not None]
    if len(inline) < 2 and not always:
        return [""] * len(features)
    uses = Counter(word for words in inline for word in set(words))
    found = []
    for words in features:
        rarest = min(words or [""], key=uses.__getitem__)
        shared = "".join(dict.fromkeys(w for w in words or [] if uses[w] < len(inline)))
        found.append(rarest if uses[rarest] == 1 else shared or rarest or "Arm")
    return found
