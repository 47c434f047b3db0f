"""Wraps the Markdown of a doc comment to the width of a docstring."""

import re
import textwrap
from collections.abc import Iterator

_ITEM = re.compile(r" *(?:[-*+]|\d+[.)]) +")
_FENCE = re.compile(r" *(```|~~~)")
_TABLE_OR_HEADING = re.compile(r" *(\||#+ )")
_CODE_INDENT = "    "


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each paragraph or list item as one line, and each other line as it is.

    With each comes whether it is prose, and so may be wrapped.
    """
    paragraph, in_fence = "", False
    for line in text.split("\n"):
        is_fence, is_item = bool(_FENCE.match(line)), bool(_ITEM.match(line))
        is_code = in_fence or (line.startswith(_CODE_INDENT) and not (paragraph or is_item))
        is_prose = bool(line.strip()) and not (is_fence or is_code or _TABLE_OR_HEADING.match(line))
        if paragraph and is_prose and not is_item:
            paragraph += f" {line.strip()}"
            continue
        if paragraph:
            yield paragraph, True
        paragraph = line.rstrip() if is_prose else ""
        if not is_prose:
            yield line, False
        if is_fence:
            in_fence = not in_fence
    if paragraph:
        yield paragraph, True


def wrapped(text: str, width: int) -> str:
    """Fill each paragraph and list item anew. Code, tables and headings keep their lines."""
    lines = []
    for block, is_prose in _blocks(text):
        item = _ITEM.match(block)
        indent = item.end() if item else len(block) - len(block.lstrip(" "))
        if not is_prose or len(block) <= width or indent > width // 2:
            lines.append(block)
        else:
            lines += textwrap.wrap(
                block,
                width,
                subsequent_indent=" " * indent,
                break_long_words=False,
                break_on_hyphens=False,
            )
    return "\n".join(lines)
