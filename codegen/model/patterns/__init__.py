r"""Regular expressions, which the model keeps in JavaScript's syntax.

A pattern means what it does under JavaScript's `u` flag, as in JSON Schema. Syntax that this flag
forbids but plain JavaScript allows, such as `[\w-.]`, means what it does there.
"""

import re
import warnings
from functools import lru_cache

# Most schemas have no pattern, so each function imports the parser only when it is called.


@lru_cache(maxsize=1024)
def to_python(pattern: str) -> str:
    """Rewrite a pattern so that `re`, with `re.ASCII`, reads it as JavaScript does."""
    from codegen.model.patterns import syntax, translation

    return translation.translate(syntax.parse(pattern))


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern. Raises `ValueError` with the cause if Python cannot run it."""
    try:
        with warnings.catch_warnings(action="error"):
            return re.compile(to_python(pattern), re.ASCII)
    except (re.error, OverflowError, Warning) as error:
        raise ValueError(f"Python cannot run it: {error}") from None


def check(pattern: str) -> None:
    """Raise `ValueError` with the cause, unless Python will give JavaScript's answers."""
    from codegen.model.patterns import differences, syntax

    differences.refuse_differences(syntax.parse(pattern))
    compiled(pattern)


def escape(text: str) -> str:
    """Return a pattern that matches the text itself."""
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)


def between_anchors(pattern: str) -> str | None:
    """Return the inside of `^...$`, if that can stand in a longer pattern and mean the same."""
    from codegen.model.patterns import syntax

    whole = syntax.parse(pattern)
    if any(isinstance(node, syntax.Backreference) for node, _ in syntax.walk(whole)):
        return None
    match whole.branches:
        case [syntax.Branch([syntax.Anchor("^"), *_, syntax.Anchor("$")])]:
            return pattern[1:-1]
        case _:
            return None
