"""Lays out a long `Annotated[...]` as black does.

Black needs more time for these few statements than for all the others, because it formats whatever
it changes twice. Their layout is simple: each bracket that does not fit on a line is opened.
"""

import ast
import re

_WIDTH = 88
_INDENT = "    "
# Black has more rules for comments, quotes, escapes, exponents, wide signs and trailing commas.
_HAS_OTHER_RULES = re.compile(r"[#'\\]|\de\+|[^ -~]|,\]")


class _UnusualError(Exception):
    """An expression needs more than open brackets, and so is left to black."""


def laid_out(statement: str) -> str | None:
    """Split a one-line alias, or a field without a default, whose hint fits no line."""
    text = statement.lstrip()
    if _HAS_OTHER_RULES.search(text):
        return None
    if "Annotated[" not in text or not text.endswith(("]", ")")):
        return None
    hint = _hint_of(ast.parse(text).body[0])
    if hint is None or len(text) - hint.col_offset <= _WIDTH:
        return None
    indent = statement.removesuffix(text)
    try:
        return "\n".join(_lines(text, hint, indent, text[: hint.col_offset], ""))
    except _UnusualError:
        return None


def _hint_of(statement: ast.stmt) -> ast.expr | None:
    """Return the bracket that a statement ends with, if nothing before it can be split."""
    match statement:
        case ast.AnnAssign(annotation=ast.Subscript() as hint, value=None):
            return hint
        case ast.AnnAssign(annotation=ast.Name(), value=ast.Subscript() as hint):
            return hint
        case ast.Assign(value=ast.Call() as call):
            return call
    return None


def _lines(text: str, node: ast.expr | ast.keyword, indent: str, lead: str, end: str) -> list[str]:
    """Lay out a node of `text`, with `lead` before it and `end` after it."""
    line = f"{indent}{lead}{text[node.col_offset : node.end_col_offset]}{end}"
    if len(line) <= _WIDTH:
        return [line]
    items: list[ast.expr | ast.keyword]
    match node:
        case ast.keyword(value=inner) | ast.Lambda(body=inner):
            return _lines(text, inner, indent, lead + text[node.col_offset : inner.col_offset], end)
        case ast.BinOp(left, ast.BitOr(), right) if not lead:
            return _arms(text, left, indent) + _lines(text, right, indent, "| ", end)
        case ast.Subscript(slice=ast.Tuple(elts=[_, _, *_] as elements)):
            items = [*elements]
        case ast.Subscript(slice=ast.Subscript() as only):
            items = [only]
        case ast.List(elts=[_, _, *_] as elements) | ast.Tuple(elts=[_, _, *_] as elements):
            items = [*elements]
        case ast.Call(args=[_, *_] as arguments, keywords=keywords):
            items = [*arguments, *keywords]
        case _:
            raise _UnusualError
    start, stop = items[0].col_offset, items[-1].end_col_offset
    opening = f"{indent}{lead}{text[node.col_offset : start]}"
    if len(opening) > _WIDTH:
        raise _UnusualError
    inside = indent + _INDENT
    body = [inside + text[start:stop]]
    # The items of a list or a tuple never share a line of their own. A lone argument gets no comma.
    if len(body[0]) > _WIDTH or isinstance(node, ast.List | ast.Tuple):
        comma = "," if len(items) > 1 else ""
        body = [line for item in items for line in _lines(text, item, inside, "", comma)]
    return [opening, *body, f"{indent}{text[stop : node.end_col_offset]}{end}"]


def _arms(text: str, node: ast.expr, indent: str) -> list[str]:
    """Put each arm of a union on a line of its own."""
    arms = []
    while isinstance(node, ast.BinOp):
        arms.append(_lines(text, node.right, indent, "| ", ""))
        node = node.left
    arms.append(_lines(text, node, indent, "", ""))
    return [line for arm in reversed(arms) for line in arm]
