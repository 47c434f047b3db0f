"""Runs black on the statements that need it.

Templates write short statements in black's style already. Leaving those alone saves most of
the time of a run, and keeps black's memory flat.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import black
from black.mode import TargetVersion

from codegen.templating import render

_MODE = black.Mode(target_versions={TargetVersion.PY310})
# A long line, or what black has a rule for: quotes, escapes, exponents, wide and blank ends.
_NEEDS_BLACK = re.compile(r"""^.{89}|['\\]|\de\+|[^\n -~]| $|""\"[ "]|\S ""\"$""", re.MULTILINE)
# An argument that is one string in the right quotes stays as it is, however long.
_LONE_STRING = re.compile(r"""^ +(\w+=)?("[^"\\\n]*"|'(?=.*")[^'\\\n]*'),$""", re.MULTILINE)
# So does a docstring of plain words on one line.
_PLAIN_DOCSTRING = re.compile(r'^ *"""\w[ !#-\[\]-~]*[\w.]"""$', re.MULTILINE | re.ASCII)
# Black puts the arguments of such a call, or of a `def`, on a line of their own.
_CALL = re.compile(r"( +)((?:def |return self\.|[^()]+= self\.|self\.)\w+\()(.*)(\)(?: -> \w+:)?)")


@lru_cache(maxsize=4096)
def _formatted(before: str, statement: str, after: str) -> str:
    """Format a statement between the lines that it needs to be a module."""
    whole = black.format_str(f"{before}{statement}\n{after}", mode=_MODE)
    return whole.removeprefix(before).removesuffix(f"\n{after}")


def _needs_black(text: str) -> bool:
    rest = _PLAIN_DOCSTRING.sub("", _LONE_STRING.sub("", text))
    return _NEEDS_BLACK.search(rest) is not None


def _start(node: ast.stmt) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1


def _is_simple_at_top(node: ast.stmt) -> bool:
    """Tell whether a statement is in a top-level block, and opens no block of its own."""
    return node.col_offset == 4 and not isinstance(node, ast.ClassDef | ast.FunctionDef)


def _statements(body: list[ast.stmt], around: str) -> Iterator[tuple[int, int | None, str, str]]:
    """Yield the lines of each statement and class header, and the text to put around them."""
    for position, node in enumerate(body):
        if isinstance(node, ast.ClassDef):
            yield _start(node), _start(node.body[0]), "", "    pass\n"
            yield from _statements(node.body, "class _:\n")
        elif isinstance(node, ast.If) and all(map(_is_simple_at_top, node.body + node.orelse)):
            yield from _statements(node.body, "if _:\n")
            yield from _statements(node.orelse, "if _:\n")
        # Black leaves a string alone unless it is the first statement.
        elif position == 0 or not isinstance(node, ast.Expr):
            yield _start(node), node.end_lineno, around, ""


# Most declarations are the same in several revisions.
@lru_cache(maxsize=4096)
def format_source(text: str) -> str:
    """Format top-level statements whose blank lines are already in place."""
    text = text.strip()
    if not _needs_black(text):
        return text + "\n"
    lines = text.split("\n")
    for start, end, before, after in reversed(list(_statements(ast.parse(text).body, ""))):
        statement = "\n".join(lines[start:end])
        if _needs_black(statement):
            lines[start:end] = [_formatted(before, statement, after)]
    return "\n".join(lines) + "\n"


def format_line(line: str) -> str:
    """Format one line of a function or a class: a simple statement, or the head of a block."""
    if not _needs_black(line):
        return line
    if call := _CALL.fullmatch(line):
        indent, head, arguments, tail = call.groups()
        lines = [f"{indent}{head}", f"{indent}    {arguments}", f"{indent}{tail}"]
        if not _needs_black("\n".join(lines)):
            return "\n".join(lines)
    depth = (len(line) - len(line.lstrip())) // 4
    before = "".join(f"{'    ' * level}if _:\n" for level in range(depth))
    after = f"{'    ' * depth}    pass\n" if line.endswith(":") else ""
    return _formatted(before, line, after).lstrip("\n")


def render_module(template: str, /, **values: object) -> str:
    """Render and format one of the modules in `templates/package`."""
    return format_source(render(f"package/{template}.py", **values))


def format_module(head: str, pieces: Sequence[str], *, starts_with_class: bool) -> str:
    """Format a module that is given as its imports and its declarations."""
    gap = "\n\n" if starts_with_class else "\n"
    return format_source(head) + gap + "\n\n".join(map(format_source, pieces))
