"""Writes the parts of a class that only type checkers see."""

from collections.abc import Iterator
from typing import NamedTuple

from codegen.api.module import Attribute, Class
from codegen.api.names import unused
from codegen.emit import hints, signatures
from codegen.emit.fields import hint_and_default
from codegen.emit.hints import Hint
from codegen.emit.imports import ImportBlock
from codegen.emit.namespace import Namespace
from codegen.emit.signatures import Keyword
from codegen.emit.unified import tables
from codegen.model.types import Type
from codegen.templating import literal, render


class StandIn(NamedTuple):
    """What type checkers see in place of a deprecated field.

    The attribute is a descriptor whose methods are marked. It has no annotation, so that a user's
    subclass may declare the field again. That hides it from the constructor which checkers make
    for a subclass, so a second field gives it back through an alias.
    """

    descriptor: str
    definition: str
    """The source of the descriptor's class."""
    keyword: str
    """The source of the second field."""


class _ChangePrinter(tables.Printer):
    """Writes `history.Change`, because a schema may well have a type of that name."""

    def __init__(self, imports: ImportBlock, names: Namespace) -> None:
        super().__init__(imports)
        self._names = names

    def _imported(self, module: str, name: str) -> str:
        return self._imports.write(self._names.member("history", name))


class ForCheckers:
    """Writes them for one class. `names` is the namespace of its body."""

    def __init__(
        self, imports: ImportBlock, names: Namespace, owner: Class, *, is_unified: bool
    ) -> None:
        self._imports, self._names, self._owner = imports, names, owner
        self._is_unified = is_unified

    def _helpers(self, *wanted: str) -> dict[str, str]:
        return {name: self._imports.write(self._names.helper(name)) for name in wanted}

    def _hint(self, hint: Hint, type_: Type) -> str:
        return self._imports.write(self._names.quoted_if_early(hint, type_))

    def _held(self, attribute: Attribute) -> str:
        """Return the hint of what an attribute reads as."""
        hint, _, _ = hint_and_default(self._names.only_for_checkers(), attribute)
        return self._hint(hint, attribute.field.type)

    def _keyword(self, attribute: Attribute, type_: Type | None = None) -> Keyword:
        return signatures.keyword(self._names, attribute, type_, is_unified=self._is_unified)

    def _parameter(self, keyword: Keyword) -> str:
        default = f" = {keyword.default.type_hint}" if keyword.default else ""
        return f"{keyword.name}: {self._hint(keyword.hint, keyword.type)}{default}"

    def constructor(self) -> str | None:
        """Return the block with the class's `__init__`, if it needs one."""
        found = signatures.of_constructor(self._names, self._owner, is_unified=self._is_unified)
        if not found:
            return None
        for_overloads = ("Any", "deprecated", "overload") if len(found) > 1 else ()
        return render(
            "package/_constructor",
            signatures=[(map(self._parameter, each.keywords), each.deprecation) for each in found],
            self_name="_self" if any(each.name == "self" for each in found[0].keywords) else "self",
            **self._helpers("TYPE_CHECKING", *for_overloads),
        ).rstrip()

    def stand_in(self, attribute: Attribute) -> StandIn | None:
        """Return what stands for a field, if it is deprecated."""
        api, record = self._names.api, attribute.deprecation
        parts = signatures.split(api.schema, attribute)
        if record is None or parts is None:
            return None
        whole, fine, flagged = (self._keyword(attribute, each) for each in (None, *parts))
        path = f"_{api.python_names[self._owner.declaration]}_{attribute.name}"
        descriptor = unused(path, path, api.python_names.values())
        definition = render(
            "package/_descriptor",
            name=descriptor,
            message=record.message,
            only_values=bool(record.values),
            held=self._held(attribute),
            whole=self._hint(whole.hint, whole.type),
            fine=self._hint(fine.hint, fine.type),
            flagged=self._hint(flagged.hint, flagged.type),
            **self._helpers("TYPE_CHECKING", "Any", "deprecated", "overload"),
        )
        taken = [each.name for each in self._owner.attributes.values()]
        name = unused(f"{attribute.name}_keyword", path, taken, api.python_names.values())
        arguments = f"default={whole.default.type_hint}, " if whole.default else ""
        field = f"{self._helpers('Field')['Field']}({arguments}alias={literal(attribute.name)})"
        return StandIn(
            descriptor, definition, f"{name}: {self._hint(whole.hint, whole.type)} = {field}"
        )

    def earlier_names(self) -> Iterator[tuple[str, str, str]]:
        """Yield each earlier name that no base has, with what checkers see and what runs."""
        names, owner, write = self._names, self._owner, self._imports.write
        for name, earlier in owner.earlier_names.items():
            if any(names.api.class_of(b).earlier_names.get(name) == earlier for b in owner.bases):
                continue
            attribute = owner.attributes[earlier.key]
            hint = self._held(attribute)
            declared = f"{hint} = {write(hints.call(names.wire('optional')))}"
            changes = _ChangePrinter(self._imports, names).display(list(earlier.changes))
            arguments = hints.value(attribute.name), hints.name(tables.one_line(changes))
            yield name, declared, write(hints.call(names.helper("EarlierName"), *arguments))
