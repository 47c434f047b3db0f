"""Tells code that has moved to an extension from code that still has to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from codegen.impact.protocol import Protocol
from codegen.impact.uses.use import MethodUse, Use


class Extensions:
    """The extensions that provide methods, some of which the core protocol once had."""

    def __init__(self, protocol: Protocol, identifiers: Mapping[str, str]) -> None:
        """`identifiers` has the identifier of the extension that provides a method."""
        self._identifiers = identifiers
        self._signs: dict[str, re.Pattern[str]] = {}
        for identifier in identifiers.values():
            methods = [method for method, owner in identifiers.items() if owner == identifier]
            own = [method for method in methods if method not in protocol.methods]
            self._signs[identifier] = _sign_of(identifier, own)

    def without_adopted(self, uses: Iterable[Use], text: str) -> Iterator[Use]:
        """Drop the names of methods that a module takes from an extension."""
        is_adopted = cache(lambda identifier: bool(self._signs[identifier].search(text)))
        for use in uses:
            match use.subject:
                # An SDK's helper, which has a sender, is the core protocol's in any module.
                case MethodUse(method, sender=None) if method in self._identifiers:
                    if is_adopted(self._identifiers[method]):
                        continue
            yield use


def _sign_of(identifier: str, own_methods: Iterable[str]) -> re.Pattern[str]:
    """Match the identifier, a method that only the extension has, or its generated package."""
    strings = "|".join(map(re.escape, (identifier, *own_methods)))
    package = re.escape(identifier.rpartition("/")[2])
    return re.compile(rf"""["'](?:{strings})["']|extensions(?:\.| import ){package}\b""")
