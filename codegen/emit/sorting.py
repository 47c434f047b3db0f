"""The order of imported and exported names."""

import re


def import_order(name: str, *, fold: bool = False) -> tuple[int, list[str]]:
    """Sort as isort does: constants, then classes, then the rest, with numbers by value."""
    rank = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    parts = re.split(r"(\d+)", name.lower() if fold else name)
    # Digits that start with a zero sort like a fraction: before any whole number.
    return rank, [p if not p.isdigit() else f" {p}" if p[0] == "0" else p.zfill(20) for p in parts]
