"""Prints each `_from_*.py`: the checks that let a parser validate most messages only once.

A unified class accepts what any release accepts. So a model that it has made is valid in one
release if it meets a few more conditions. A condition may be too strict, since the release's own
parser judges whatever fails it, but it must never be too lax.
"""

import ast
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from codegen.api import names
from codegen.api.module import Attribute
from codegen.emit import formatting
from codegen.emit.unified.writers import imports_for, model_in
from codegen.model.schema import Field, Object
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Number,
    Ref,
    String,
    Tuple,
    Type,
    references,
    union,
)
from codegen.protocol.contract import contract
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified.tolerance import CONTENT_KEY
from codegen.templating import literal, render
from codegen.unify import cases
from codegen.unify.classes import Naming
from codegen.unify.fitting import Version, classes_at, covers, map_values, takes_null
from codegen.unify.releases import Release, module_of, qualified
from codegen.unify.run import Unified

_NEVER = "False"
_DEEPEST = 2
"""How many lists and maps a condition looks into. A recursive type has no end."""
_SCALARS: dict[Type, str] = {
    NULL: "{} is None",
    Boolean(): "type({}) is bool",
    Number(): "type({}) in (int, float)",
    String(): "type({}) is str",
}


def _either(conditions: Sequence[str]) -> str:
    possible = [each for each in conditions if each != _NEVER]
    return _joined("or", possible) if possible else _NEVER


def _both(conditions: Sequence[str]) -> str:
    return _NEVER if _NEVER in conditions else _joined("and", conditions)


def _joined(operator: str, conditions: Sequence[str]) -> str:
    """Join conditions, with brackets around those that are joined by the other operator."""
    if len(conditions) == 1:
        return conditions[0]
    other = ast.Or if operator == "and" else ast.And
    parsed = (getattr(ast.parse(each, mode="eval").body, "op", None) for each in conditions)
    pairs = zip(conditions, parsed, strict=True)
    return f" {operator} ".join(
        f"({each})" if isinstance(op, other) else each for each, op in pairs
    )


def _function_name(naming: Naming, name: str, is_dict: bool = False) -> str:
    return "fits_" + naming.of(name).replace(".", "_") + ("_dict" if is_dict else "")


class _Value(NamedTuple):
    """A value that a condition is about."""

    source: str
    module: str
    """The extension in whose file the condition stands. It is empty for the core."""
    is_dict: bool
    """Whether the objects in it are dicts, and not models."""
    is_content: bool
    """Whether it holds content blocks, of which the parsers also take a later release's."""
    depth: int = 0

    def item(self) -> "_Value":
        """Return the variable of a loop over the value."""
        return self._replace(source="item" + "_of_item" * self.depth, depth=self.depth + 1)


class _Screen:
    """Prints the functions for one release and its extensions.

    Conditions are Python source. None stands for the condition that always holds.
    """

    def __init__(self, unified: Unified, release: Release, naming: Naming) -> None:
        self._unified, self._release, self._naming = unified, release, naming
        self._own, self._merged = release.schema, unified.merged.schema
        self._tags = contract(release.api.schema).result_tags
        self._messages = cases.message_classes(release)
        self._names: dict[tuple[str, bool], str | None] = {}
        self._in_use: set[str | None] = set()
        self.functions: dict[tuple[str, bool], str] = {}
        """The source of the function for each class, or for its objects as dicts."""

    def function(self, name: str, *, is_dict: bool = False) -> str | None:
        """Return the name of the function for a class, unless its objects need no check."""
        if (name, is_dict) in self._names:
            self._in_use.add(self._names[name, is_dict])
            return self._names[name, is_dict]
        function = self._names[name, is_dict] = _function_name(self._naming, name, is_dict)
        conditions = list(self._conditions(name, is_dict))
        # A class that holds itself has called its function already.
        if not conditions and function not in self._in_use:
            self._names[name, is_dict] = None
            return None
        returned = _both(conditions) if conditions else "True"
        lines = [f"def {function}(value: Any) -> bool:"]
        lines += ["    fields = value.__dict__"] if "fields[" in returned else []
        lines += [f"    return {returned}"]
        self.functions[name, is_dict] = "\n".join(map(formatting.format_line, lines))
        return function

    def _conditions(self, name: str, is_dict: bool) -> Iterator[str]:
        own, merged = self._own.members(name), self._merged.members(name)
        if name in self._unified.free_form:
            # The unified class holds this object as a plain dict, and has checked nothing in it.
            merged = Object(tuple(Field(field.name, UNKNOWN) for field in own.fields))
        has_history = False
        for field in merged.fields:
            has_history |= Subject(name, field.name) in self._unified.history.changes
            if field.name not in cases.ENVELOPE_KEYS or name not in self._messages:
                yield from filter(None, [self._of_key(name, field, is_dict)])
        indexes = Version(self._own, Map(own.indexes)), Version(self._merged, Map(merged.indexes))
        if has_history or not covers(*indexes):
            yield _NEVER if is_dict else "not value.__pydantic_extra__"
        for tag, keys in self._tags.needs_one_of.items() if self._tags else ():
            if self._tags and tag in self._tags.by_class.get(self._release.own_names[name], ()):
                fields = filter(None, map(merged.get, keys))
                yield _either([self._is_absent(name, each, is_dict, False) for each in fields])

    def _attribute(self, name: str, field: Field) -> Attribute:
        return self._naming.attributes[name][field.name]

    def _held(self, name: str, field: Field, is_dict: bool) -> str:
        if is_dict:
            return f"value[{literal(field.name)}]"
        return f"fields[{literal(self._attribute(name, field).name)}]"

    def _is_absent(self, name: str, field: Field, is_dict: bool, answer: bool = True) -> str:
        if is_dict:
            return f"{literal(field.name)} {'not in' if answer else 'in'} value"
        absent = "ABSENT" if takes_null(self._merged, field.type) else "None"
        return f"{self._held(name, field, is_dict)} {'is' if answer else 'is not'} {absent}"

    def _is_translated(self, name: str, key: str) -> bool:
        changes = self._unified.history.changes.get(Subject(name, key), ())
        is_changed = any(each.values or each.since > self._release.name for each in changes)
        in_views = self._unified.reshaped_keys(name, with_moves=False)
        return is_changed or key in self._unified.reshaped_keys(name) - in_views

    def _of_key(self, name: str, field: Field, is_dict: bool) -> str | None:
        own, condition = self._own.members(name).get(field.name), None
        if self._is_translated(name, field.name):
            condition = _NEVER
        elif own is not None:
            is_free_form = isinstance(own.type, Ref) and own.type.name in self._unified.free_form
            holds_dict = is_dict or is_free_form or self._attribute(name, field).as_dict
            held, is_content = self._held(name, field, is_dict), field.name == CONTENT_KEY
            value = _Value(held, module_of(name), holds_dict, is_content)
            is_plain_dict = is_free_form and field.type == Map()
            condition = self._of_value(own.type, own.type if is_plain_dict else field.type, value)
        if field.required:
            return condition
        if own is not None and own.required:
            is_there = self._is_absent(name, field, is_dict, False)
            return _both([is_there, condition]) if condition else is_there
        return condition and _either([self._is_absent(name, field, is_dict), condition])

    def _of_value(self, own: Type, merged: Type, value: _Value) -> str | None:
        taken, given, held = self._own.arms(own), self._merged.arms(merged), value.source
        is_covered = covers(Version(self._own, own), Version(self._merged, merged))
        if is_covered and not classes_at(self._own, own):
            return None
        if value.depth > _DEEPEST:
            return _NEVER
        by_kind = [self._of_arm(arm, given, value) for arm in taken if not isinstance(arm, Ref)]
        classes = [arm.name for arm in given if isinstance(arm, Ref)]
        if classes and any(isinstance(arm, Ref) for arm in taken):
            kind = _NEVER if value.is_dict else f"isinstance({held}, Model)"
            by_kind.append((kind, self._of_object(classes, taken, value)))
        elif classes:
            is_covered = False
        if is_covered and not any(rest for _, rest in by_kind):
            return None
        kinds = {type(arm) for arm in (*given, *taken)}
        if len(by_kind) == len(kinds) == 1 and kinds <= {Array, Map, Ref}:
            return by_kind[0][1]
        texts = [a.value for a in taken if isinstance(a, Literal) and isinstance(a.value, str)]
        conditions = [f"{held} in {literal(tuple(texts))}"] if texts else []
        return _either([*conditions, *(_both([k, rest]) if rest else k for k, rest in by_kind)])

    def _of_object(self, given: Sequence[str], taken: Sequence[Type], value: _Value) -> str | None:
        """Return the condition for an object of one of the `given` classes."""
        held, lacking = value.source, [name for name in given if Ref(name) not in taken]
        having = [name for name in given if name not in lacking]
        lacking = [name for name in lacking if not (value.is_content and name in self.later_blocks)]
        functions = [f for name in having if (f := self.function(name, is_dict=value.is_dict))]
        if len(given) == 1 and not lacking:
            return f"{functions[0]}({held})" if functions else None
        if value.is_dict:
            return _NEVER if lacking or functions else None
        conditions = [f"fits({held})"] if functions else []
        if lacking:
            models = ", ".join(str(model_in(value.module, n, self._naming)) for n in lacking)
            test = f"not in ({models})" if lacking[1:] else f"is not {models}"
            conditions.insert(0, f"type({held}) {test}")
        return _both(conditions) if conditions else None

    @cached_property
    def later_blocks(self) -> dict[str, object]:
        """The `type` of each content block of the core that only later releases have."""
        fields = (self._merged.members(name).get(CONTENT_KEY) for name in self._naming.attributes)
        blocks = {name for each in fields if each for name in classes_at(self._merged, each.type)}
        found: dict[str, object] = {}
        for name in sorted(each for each in blocks if not module_of(each)):
            key = self._merged.members(name).get("type")
            tag = key and cases.only_value(self._merged, key)
            if tag and self._unified.merged.releases_of[Subject(name)][0] > self._release.name:
                found[name] = tag.value
        return found

    def _of_arm(self, arm: Type, given: Sequence[Type], value: _Value) -> tuple[str, str | None]:
        """Return the condition that a value is of an arm's kind, and what else it has to meet."""
        held, item = value.source, value.item()
        match arm:
            case Array(inner, None, most):
                kind, items = f"type({held}) is list", held
                limits = [] if most is None else [f"len({held}) <= {most}"]
                others = [each.item for each in given if isinstance(each, Array)]
            case Map(indexes) if not any(index.pattern for index in indexes):
                kind, items, limits = f"type({held}) is dict", f"{held}.values()", []
                inner = map_values(arm)
                others = [map_values(each) for each in given if isinstance(each, Map)]
            case Array() | Map() | Tuple():
                return _NEVER, _NEVER
            case _:
                return _SCALARS.get(arm, _NEVER).format(held), None
        condition = self._of_value(inner, union(others or [UNKNOWN]), item)
        if condition is not None:
            limits.append(f"all({condition} for {item.source} in {items})")
        return kind, _both(limits) if limits else None


def _roots(release: Release) -> Iterator[str]:
    """Yield the classes of all messages and results that travel between client and server."""
    yield from (release.roles["result"], release.roles["error"])
    for method in (each for each in release.all_methods() if not each.is_between_others):
        yield from method.messages
        yield from classes_at(release.schema, union(method.results.values()))
    yield from (name for name in release.schema.declarations if module_of(name) in release.joined)
    for module, api in release.extensions.items():
        for results in api.extension.results.values() if api.extension else ():
            types = (qualified(module, n) for each in results.values() for n in references(each))
            yield from filter(release.schema.object, types)


def _source(release: Release, screen: _Screen, naming: Naming, module: str) -> str:
    functions = {key: text for key, text in screen.functions.items() if module_of(key[0]) == module}
    checks = {
        model_in(module, name, naming): _function_name(naming, name)
        for name, is_dict in sorted(functions)
        if not is_dict
    }
    body = render(
        "unified/screen_body.py",
        functions=[functions[key] for key in sorted(functions)],
        checks=checks,
        is_extension=bool(module),
        responders=contract(release.api.schema).responders,
        later_blocks={tag: model_in("", name, naming) for name, tag in screen.later_blocks.items()},
    )
    imports, core = imports_for(body, module), f"..._from_{names.module_name(release.name)}"
    if module:
        imports.take_as(core, "CHECKS", "CORE_CHECKS")
        named = (_function_name(naming, *key) for key in screen.functions if not module_of(key[0]))
        imports.take(core, *(each for each in named if f"{each}(" in body))
    values = {"release": release.name, "imports": imports.source(), "deprecates": True}
    head = formatting.format_source(render("unified/screen.py", **values))
    # Black wants two blank lines before a function, and only one before a constant.
    return head + ("\n\n" if module else "\n") + formatting.format_source(body)


def files(unified: Unified, naming: Naming) -> dict[str, str]:
    """Return the text of each file of checks, by its path in `unified`."""
    found = {}
    for release in (each for each in unified.releases if each.api.envelopes):
        screen = _Screen(unified, release, naming)
        for name in filter(release.schema.object, _roots(release)):
            screen.function(name)
        for module in ("", *release.modules):
            folder = f"extensions/{module}/" if module else ""
            path = f"{folder}_from_{names.module_name(release.name)}.py"
            found[path] = _source(release, screen, naming, module)
    return found
