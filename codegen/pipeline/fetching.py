"""Fills the user's cache."""

from collections.abc import Sequence

from codegen import text
from codegen.pipeline import swap
from codegen.sources import fetch, pins


def fill_cache(names: Sequence[str], ref: str | None, base_url: str, timeout: float) -> list[str]:
    """Download every file before saving any. Returns a line about each."""
    changes, lines = {}, []
    for pin in fetch.wanted(names, ref):
        content, path = fetch.download(pin, base_url, timeout), pins.cached(pin.name)
        digest = text.sha256(content)
        changes[path.parent] = {
            path.name: content,
            pins.receipt(pin.name).name: f"{digest} {pin.commit}\n",
        }
        lines.append(f"{pin.name}  {digest}  {path}")
    swap.apply(changes)
    return lines
