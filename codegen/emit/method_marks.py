"""Groups the deprecated methods for the overloads by which type checkers flag them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from codegen.api.module import PythonApi
from codegen.protocol.lifecycle import Deprecation, Subject


class Mark(NamedTuple):
    """Methods that are deprecated for one reason, and what a type checker says of them."""

    methods: list[str]
    message: str


def marks(apis: Iterable[PythonApi], *, only_requests: bool = False) -> list[Mark]:
    """Return the marks for the methods of a module and of its extensions."""
    groups: dict[Deprecation, dict[str, None]] = {}
    for api in apis:
        for method in api.methods.values():
            record = api.deprecation_of(method.messages[0])
            if record and (method.results or not only_requests):
                reason = replace(record, feature="This method", subject=Subject(""))
                if reason.migration:
                    reason = replace(reason, advice=None)
                groups.setdefault(reason, {})[method.name] = None
    return [Mark(list(methods), reason.message) for reason, methods in groups.items()]
