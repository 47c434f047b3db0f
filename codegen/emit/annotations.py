"""Writes a type as a Python annotation, and keeps track of the imports that this takes."""

from collections.abc import Collection, Sequence
from typing import assert_never

from codegen.api import names
from codegen.api.module import PythonApi
from codegen.model import patterns
from codegen.model.schema import Object
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Index,
    Literal,
    Map,
    Null,
    Number,
    Ref,
    Scalar,
    String,
    Tuple,
    Type,
    Union,
    Unknown,
    parts,
    union,
)
from codegen.model.values import tags
from codegen.protocol.lifecycle import Deprecation
from codegen.templating import literal

# Python compiles `A | B | ...` recursively, and fails on a few thousand.
_LONGEST_CHAIN = 50


def _call(name: str, *arguments: str, **keywords: object) -> str:
    given = [f"{key}={literal(value)}" for key, value in keywords.items() if value is not None]
    return f"{name}({', '.join([*arguments, *given])})"


class Annotations:
    """Spells types for one module. Its helpers step aside for the schema's own names."""

    def __init__(self, api: PythonApi, *, qualifier: str = "") -> None:
        self.used: dict[str, str] = {}
        """Each helper that was needed, and the name that it is imported as."""
        self.shadowed: Collection[str] = ()
        """The attributes of the class being written."""
        self._api, self._schema, self._qualifier = api, api.schema, qualifier
        self._globals = set() if qualifier else set(api.python_names.values())
        classes = () if qualifier else api.classes.values()
        self._attributes = {a.name for each in classes for a in each.own_attributes}

    def helper(self, name: str) -> str:
        """Return the name by which the module knows one of its imports."""
        if name not in self.used:
            attributes = () if name == "deprecated" else self._attributes
            self.used[name] = names.unused(name, name, self._globals, attributes)
        return self.used[name]

    def wire(self, name: str) -> str:
        """Return a name from the runtime's vocabulary."""
        return f"{self.helper('wire')}.{name}"

    def builtin(self, name: str) -> str:
        """Return a builtin, qualified if a field or a type hides it."""
        hidden = name in self.shadowed or name in self._globals
        return f"{self.helper('builtins')}.{name}" if hidden else name

    def name(self, name: str) -> str:
        """Return the Python name of a declaration."""
        if self._api.core and (core_name := self._schema.declarations[name].core_name):
            return f"{self.helper('core')}.{self._api.core.python_names[core_name]}"
        module = f"{self.helper(self._qualifier)}." if self._qualifier else ""
        return module + self._api.python_names[name]

    def record(self, record: Deprecation) -> str:
        """Return the expression for a deprecation record."""
        own = self._api.records.get(record.feature) == record
        return f"{self.helper('DEPRECATIONS' if own else 'CORE_DEPRECATIONS')}[{literal(record.feature)}]"

    def annotated(self, hint: str, marks: Sequence[str]) -> str:
        """Attach metadata to a hint."""
        return f"{self.helper('Annotated')}[{', '.join([hint, *marks])}]" if marks else hint

    def keys(self, index: Index) -> str:
        """Return the rule for the keys that match an index's pattern."""
        regex = patterns.to_python(index.pattern or "")
        return _call(self.wire("Keys"), literal(regex), self.hint(index.value))

    def _lengths(self, least: int | None, most: int | None) -> list[str]:
        if least is None and most is None:
            return []
        return [_call(self.helper("Field"), min_length=least, max_length=most)]

    def hint(self, type_: Type) -> str:
        """Return the annotation that accepts exactly the values of a type."""
        match type_:
            case Unknown():
                return self.helper("Any")
            case Null():
                return "None"
            case Boolean():
                return self.helper("StrictBool")
            case Literal() | Union():
                return self._union(type_.arms if isinstance(type_, Union) else (type_,))
            case Number(integer, low, high, above, below):
                if type_ == Number(integer):
                    return self.wire("Integer" if integer else "Number")
                kinds = " | ".join(map(self.builtin, ["int"] if integer else ["int", "float"]))
                bounds = _call(self.wire("Numeric"), ge=low, le=high, gt=above, lt=below)
                return self.annotated(kinds, [bounds])
            case String(least, most, regexes):
                matches = [
                    _call(self.wire("Pattern"), literal(patterns.to_python(r))) for r in regexes
                ]
                return self.annotated(self.builtin("str"), self._lengths(least, most) + matches)
            case Array(item, least, most):
                hint = f"{self.builtin('list')}[{self.hint(item)}]"
                return self.annotated(hint, self._lengths(least, most))
            case Tuple(items, optional, rest):
                each = _call(
                    self.wire("Items"), *map(self.hint, items), optional=optional or None, rest=rest
                )
                return self.annotated(f"{self.builtin('list')}[{self._loosely(items)}]", [each])
            case Map(indexes):
                value = next((i.value for i in indexes if i.pattern is None), UNKNOWN)
                hint = f"{self.builtin('dict')}[{self.builtin('str')}, {self.hint(value)}]"
                return self.annotated(
                    hint, [self.keys(i) for i in indexes if i.pattern is not None]
                )
            case Ref(name):
                return self.name(name)
            case _:
                assert_never(type_)

    def _loosely(self, items: Sequence[Type]) -> str:
        """Type a tuple's items for checkers. Nested tuples are not spelt out a second time."""
        return self.hint(
            union(UNKNOWN if _has_tuple(item) else item for item in items) if items else UNKNOWN
        )

    def join(self, hints: Sequence[str]) -> str:
        """Write a union of annotations."""
        hints = sorted(dict.fromkeys(hints), key=lambda hint: hint == "None")
        while len(hints) > _LONGEST_CHAIN:
            starts = range(0, len(hints), _LONGEST_CHAIN)
            chains = (hints[at : at + _LONGEST_CHAIN] for at in starts)
            hints = [f"({' | '.join(each)})" if each[1:] else each[0] for each in chains]
        return " | ".join(hints) or self.wire("Never")

    def _literals(self, values: Sequence[Scalar]) -> list[str]:
        def listed(chosen: Sequence[Scalar]) -> str:
            return f"{self.helper('Literal')}[{', '.join(map(literal, chosen))}]"

        strings = [value for value in values if isinstance(value, str)]
        whole = [value for value in values if isinstance(value, int)]
        fractions = [literal(value) for value in values if isinstance(value, float)]
        found = [listed(strings)] if strings else []
        if whole:
            found.append(self.annotated(listed(whole), [_call(self.wire("Exactly"))]))
        if fractions:
            found.append(
                self.annotated(self.builtin("float"), [_call(self.wire("Exactly"), *fractions)])
            )
        return found

    def _plain(self, arms: Sequence[Type]) -> list[str]:
        values = [arm.value for arm in arms if isinstance(arm, Literal)]
        others = [
            NULL if self._schema.follow(a) == NULL else a
            for a in arms
            if not isinstance(a, Literal)
        ]
        return self._literals(values) + [self.hint(arm) for arm in others]

    def _union(self, arms: Sequence[Type]) -> str:
        def spread(*kinds: type) -> bool:
            having = (any(isinstance(a, kinds) for a in self._schema.arms(arm)) for arm in arms)
            return sum(having) > 1

        # Where a value's JSON kind already picks the arm, Pydantic's own union is exact.
        if not spread(Ref, Map) and not spread(Array, Tuple):
            return self.join(self._plain(arms))
        flat = self._schema.arms(Union(tuple(arms)))
        objects = [arm for arm in flat if isinstance(arm, Ref | Map)]
        if not spread(Array, Tuple) and (key := self._discriminator(objects)):
            dispatch = _call(self.helper("Field"), discriminator=key)
            tagged = self.annotated(self.join([self.hint(arm) for arm in objects]), [dispatch])
            return self.join([tagged, *self._plain([a for a in flat if not isinstance(a, Ref)])])
        return self.annotated(self.join(self._plain(arms)), [_call(self.wire("BestFit"))])

    def _discriminator(self, objects: Sequence[Type]) -> str | None:
        """Find a required string tag that Pydantic can dispatch on by itself.

        It looks for the Python name before the wire name, so the two must be the same.
        """
        classes = [arm.name for arm in objects if isinstance(arm, Ref)]
        if len(classes) < max(2, len(objects)):
            return None
        found = [tags(self._schema, self._schema.object(name) or Object()) for name in classes]
        for key in found[0]:
            if all(key in each for each in found):
                values = [tag.value for each in found for tag in each[key]]
                attributes = (self._api.class_of(name).attributes[key] for name in classes)
                if (
                    len(set(values)) == len(values)
                    and all(isinstance(value, str) for value in values)
                    and all(a.field.required and a.name == key for a in attributes)
                ):
                    return key
        return None


def _has_tuple(type_: Type) -> bool:
    return isinstance(type_, Tuple) or any(map(_has_tuple, parts(type_)))
