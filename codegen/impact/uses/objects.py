"""Follows keywords and dict literals down through the protocol's objects."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import Constant, Library
from codegen.impact.protocol import Protocol
from codegen.impact.source.scopes import Assigned, Scope, last_name, start_of, string_in
from codegen.impact.uses.use import Access, Construction, FieldUse, NameUse, Use, use_at
from codegen.model.schema import Schema
from codegen.model.types import Array, Json, Literal, Type
from codegen.model.values import tags

_MOST_DEPTH = 12


class Entry(NamedTuple):
    """A keyword of a call, or an item of a dict."""

    key: str
    value: ast.expr
    place: ast.AST


@dataclass(frozen=True, slots=True)
class Written:
    """An object as the source writes it."""

    node: ast.AST
    scope: Scope
    entries: Sequence[Entry]
    is_complete: bool
    """Whether it has no other keys than these, as it may with `**rest`."""

    def get(self, key: str) -> ast.expr | None:
        """Return the value under a key."""
        return next((each.value for each in self.entries if each.key == key), None)

    @property
    def keys(self) -> set[str]:
        """The keys."""
        return {each.key for each in self.entries}


def followed(node: ast.expr, scope: Scope) -> tuple[ast.expr, Scope]:
    """Return the expression that a name was given, if there is only one. Or else the node."""
    if isinstance(node, ast.Name):
        bindings = scope.visible(node.id, start_of(node))
        assigned = [each for each in bindings if isinstance(each.origin, Assigned)]
        if len(assigned) == 1 and isinstance(origin := assigned[0].origin, Assigned):
            if not origin.steps:
                return origin.value, assigned[0].scope
    return node, scope


def keywords_of(call: ast.Call, scope: Scope) -> Written:
    """Return the keywords of a call, with those of a dict literal that `**` spreads."""
    entries, is_complete = [], not call.args
    for keyword in call.keywords:
        if keyword.arg:
            entries.append(Entry(keyword.arg, keyword.value, keyword))
        else:
            spread, home = followed(keyword.value, scope)
            if isinstance(spread, ast.Dict):
                entries += _items_of(spread, home).entries
            is_complete = False
    return Written(call.func, scope, entries, is_complete)


def _items_of(node: ast.Dict, scope: Scope) -> Written:
    entries = []
    for key, value in zip(node.keys, node.values, strict=True):
        if key and (text := string_in(followed(key, scope)[0])) is not None:
            entries.append(Entry(text, value, key))
    return Written(node, scope, entries, is_complete=len(entries) == len(node.keys))


def dict_in(node: ast.expr | None, scope: Scope) -> Written | None:
    """Return the dict that an expression writes out, directly or through a variable."""
    if node is None:
        return None
    node, scope = followed(node, scope)
    if isinstance(node, ast.Dict):
        return _items_of(node, scope)
    if isinstance(node, ast.Call) and last_name(node.func) == "dict":
        return keywords_of(node, scope) if isinstance(node.func, ast.Name) else None
    return None


def is_none(node: ast.expr) -> bool:
    """Tell whether an expression is the literal `None`."""
    return isinstance(node, ast.Constant) and node.value is None


def constants(evaluator: Evaluator, node: ast.expr, scope: Scope) -> tuple[Json, ...]:
    """Return the values that an expression can have, where the source spells them out."""
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return (value,)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return (-number,)
        case ast.List(elts=parts):
            items = [constants(evaluator, part, scope) for part in parts]
            return ([each[0] for each in items],) if all(items) else ()
    return tuple(each.value for each in evaluator.value(node, scope) if isinstance(each, Constant))


@dataclass(frozen=True, slots=True)
class ObjectReader:
    """Lists what a written object uses, given what it can be."""

    evaluator: Evaluator
    protocol: Protocol
    keys_added_later: Collection[str]
    """The keys that the module stores into any dict. A literal that lacks one may still get it."""

    def read(
        self, written: Written, holders: Sequence[str], library: Library, depth: int = 0
    ) -> Iterator[Use]:
        """Yield the uses of an object, and of the dicts and lists that are written inside it."""
        holder = self._best_fit(written, holders)
        if holder is None or depth > _MOST_DEPTH:
            return
        if len(holders) > 1 and self._tags(holder).keys() & written.keys:
            yield use_at(written.node, NameUse(holder, Library.NONE))
        keys = set(self.keys_added_later) if isinstance(written.node, ast.Dict) else set()
        for entry in written.entries:
            found = self.protocol.attribute(holder, entry.key)
            if found is None:
                keys.add(entry.key)
            elif library is not Library.NONE or found[0].field.name == entry.key:
                attribute, schema = found
                field = attribute.field
                keys.add(field.name)
                if not is_none(entry.value):
                    values = constants(self.evaluator, entry.value, written.scope)
                    subject = FieldUse(holder, field.name, library, Access.WRITES, values)
                    yield use_at(entry.place, subject)
                    place = entry.value, written.scope
                    yield from self._inside(*place, field.type, schema, library, depth + 1)
        if written.is_complete:
            yield use_at(written.node, Construction(holder, frozenset(keys), library))

    def read_some(
        self, written: Written, holders: Sequence[str], library: Library
    ) -> Iterator[Use]:
        """Yield the uses of keys that are only a part of their object."""
        return self.read(replace(written, is_complete=False), holders, library)

    def _inside(
        self,
        node: ast.expr,
        scope: Scope,
        type_: Type,
        schema: Schema,
        library: Library,
        depth: int,
    ) -> Iterator[Use]:
        node, scope = followed(node, scope)
        if inner := dict_in(node, scope):
            yield from self.read(inner, self.protocol.objects(type_, schema), library, depth)
        elif isinstance(node, ast.List | ast.ListComp) and depth <= _MOST_DEPTH:
            items = node.elts if isinstance(node, ast.List) else [node.elt]
            for arm in schema.arms(type_):
                for item in items if isinstance(arm, Array) else ():
                    assert isinstance(arm, Array)
                    yield from self._inside(item, scope, arm.item, schema, library, depth + 1)

    def _tags(self, holder: str) -> dict[str, frozenset[Literal]]:
        schema = self.protocol.home(holder)
        return tags(schema, schema.members(holder))

    def _best_fit(self, written: Written, holders: Sequence[str]) -> str | None:
        """Choose the object that declares the most of the keys, and whose tags allow them."""
        if len(holders) <= 1:
            return holders[0] if holders else None

        def has_tags_of(holder: str) -> bool:
            allowed = self._tags(holder)
            given = {key: string_in(written.get(key)) for key in allowed}
            return all(text is None or Literal(text) in allowed[key] for key, text in given.items())

        def declared_keys(holder: str) -> int:
            return len([key for key in written.keys if self.protocol.attribute(holder, key)])

        return max(filter(has_tags_of, holders), key=declared_keys, default=None)
