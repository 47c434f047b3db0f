"""Decides what a module's method table and its typed parsing functions say."""

from collections.abc import Mapping
from dataclasses import dataclass

from codegen.api.module import PythonApi
from codegen.emit.annotations import Annotations
from codegen.model.types import Ref, Type, union
from codegen.protocol.methods import Method


@dataclass(frozen=True, slots=True)
class Row:
    """A method, with its types as Python expressions."""

    method: Method
    message: str
    whole: str | None
    results: Mapping[str, str]
    deprecation: str | None


def spell_results(spell: Annotations, results: Mapping[str, Type]) -> dict[str, str]:
    """Spell a request's result types."""
    return {tag: spell.hint(type_) for tag, type_ in results.items()}


def rows(
    spell: Annotations, api: PythonApi, methods: Mapping[str, Method], wholes: Mapping[str, str]
) -> list[Row]:
    """Return a row for each method."""
    found = []
    for method in methods.values():
        whole = union(Ref(wholes.get(name, name)) for name in method.messages)
        record = api.deprecation_of(method.messages[0])
        found.append(
            Row(
                method,
                spell.hint(method.message),
                None if whole == method.message else spell.hint(whole),
                spell_results(spell, method.results),
                spell.record(record) if record else None,
            )
        )
    return found
