"""Runs black, a few declarations at a time, so that its memory stays flat."""

from collections.abc import Iterable, Iterator

import black
from black.mode import TargetVersion

_MODE = black.Mode(target_versions={TargetVersion.PY310})
_BATCH_CHARACTERS = 20_000


def format_module(text: str) -> str:
    """Format a whole module."""
    return black.format_str(text, mode=_MODE)


def _batches(pieces: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for piece in pieces:
        if size > _BATCH_CHARACTERS and len(batch) > 1:
            yield batch
            batch, size = [], 0
        batch.append(piece.strip())
        size += len(piece)
    yield batch


def format_pieces(pieces: Iterable[str]) -> str:
    """Format a module that is given as its head and its top-level statements."""
    return "\n\n".join(format_module("\n\n\n".join(batch)) for batch in _batches(pieces))
