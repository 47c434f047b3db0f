"""Makes up strings that a pattern is likely to match. Callers check that it does."""

import importlib
from typing import Any

from codegen.model import patterns

_ALPHABET = "a0Z9z_-. /:@+A1é"
_LONGEST_RUN = 200
_CATEGORIES = {
    "CATEGORY_DIGIT": r"\d",
    "CATEGORY_NOT_DIGIT": r"\D",
    "CATEGORY_SPACE": r"\s",
    "CATEGORY_NOT_SPACE": r"\S",
    "CATEGORY_WORD": r"\w",
    "CATEGORY_NOT_WORD": r"\W",
}


def _in_class(items: list[tuple[Any, Any]], char: str) -> bool:
    """Tell whether a parsed character class, such as `[^a-z\\d]`, holds a character."""
    found = False
    for code, value in items:
        if str(code) == "RANGE":
            found |= value[0] <= ord(char) <= value[1]
        elif str(code) == "CATEGORY":
            found |= bool(patterns.compiled(_CATEGORIES.get(str(value), ".")).match(char))
        else:
            found |= value == ord(char)
    is_negated = str(items[0][0]) == "NEGATE"
    return not found if is_negated else found


def _spell(tree: Any, pick: int, extra: int) -> str:
    """Write one match of a parsed pattern.

    `pick` says which choice to take wherever there is one, and `extra` how many more times than
    it must to repeat what may be repeated.
    """
    text = ""
    for code, value in tree:
        match str(code):
            case "LITERAL":
                text += chr(value)
            case "NOT_LITERAL" | "ANY":
                text += "b" if value == ord("a") else "a"
            case "IN":
                own = [v for c, v in value if str(c) == "LITERAL"]
                own += [end for c, v in value if str(c) == "RANGE" for end in v]
                options = [c for c in [*map(chr, own), *_ALPHABET] if _in_class(value, c)]
                text += options[pick % len(options)] if options else ""
            case "BRANCH":
                text += _spell(value[1][pick % len(value[1])], pick, extra)
            case "SUBPATTERN":
                text += _spell(value[3], pick, extra)
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, repeated = value
                text += _spell(repeated, pick, extra) * min(least + extra, most, _LONGEST_RUN)
    return text[: _LONGEST_RUN * 10]


def matching(pattern: str, lengths: tuple[int, ...] = ()) -> list[str]:
    """Return varied strings for a pattern, trying to reach the given lengths too."""
    # The standard library's parser for regular expressions has no public name.
    tree = importlib.import_module("re._parser").parse(patterns.to_python(pattern))
    shortest = len(_spell(tree, 0, 0))
    extras = dict.fromkeys([0, 1, 3, *(max(0, length - shortest) for length in lengths)])
    return list(dict.fromkeys(_spell(tree, pick, extra) for extra in extras for pick in range(6)))
