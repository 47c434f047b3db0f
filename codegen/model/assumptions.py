"""Relations between recursive types, which hold unless something contradicts them."""

from collections.abc import Callable, Hashable


class Assumptions:
    """Remembers verdicts on pairs, and takes a pair that is still being decided as true."""

    def __init__(self) -> None:
        # A dict, because the order in which pairs were assumed matters.
        self._true: dict[tuple[Hashable, Hashable], None] = {}
        self._false: set[tuple[Hashable, Hashable]] = set()

    def decide(self, a: Hashable, b: Hashable, check: Callable[[], bool]) -> bool:
        """Run the check on a pair, unless its verdict is known or assumed."""
        if (a, b) in self._true:
            return True
        if (a, b) in self._false:
            return False
        before = len(self._true)
        self._true[a, b] = None
        if check():
            return True
        # What was concluded since may rest on the assumption that just failed.
        while len(self._true) > before:
            self._true.popitem()
        self._false.add((a, b))
        return False
