"""Fills the user's cache."""

from collections.abc import Callable, Sequence

from codegen import text
from codegen.pipeline import swap
from codegen.sources import fetch, pins


def fill_cache(
    names: Sequence[str],
    ref: str | None,
    base_url: str,
    timeout: float,
    say: Callable[[str], None],
) -> list[str]:
    """Download every file before saving any. Returns a line about each."""
    cache = pins.cache_folder()
    files, lines = {}, []
    for pin in fetch.wanted(names, ref):
        content = fetch.download(pin, base_url, timeout)
        digest = text.sha256(content)
        path, receipt = pins.cached(pin.name), pins.receipt(pin.name)
        files[path.relative_to(cache).as_posix()] = content
        files[receipt.relative_to(cache).as_posix()] = f"{digest} {pin.commit}\n"
        lines.append(f"{pin.name}  {digest}  {path}")
    with swap.exclusive(cache, say):
        swap.apply({cache: files})
    return lines
