"""Compiles the types of a schema into checks, each declaration once and when it is first needed."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import assert_never

from codegen.model.schema import Declaration, Field, Object, Schema
from codegen.model.spelling import spell
from codegen.model.types import (
    UNKNOWN,
    Array,
    Boolean,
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
)
from codegen.model.values import tags
from codegen.traffic.checks import containers, scalars, unions
from codegen.traffic.checks.scalars import Check
from codegen.traffic.findings import Remark


class Refinements:
    """What to check besides the types. This base class adds nothing."""

    def of_declaration(self, declaration: Declaration, check: Check) -> Check:
        """Return the check of a declaration, given that of its type."""
        return check

    def of_field(self, owner: Declaration, field: Field, check: Check) -> Check:
        """Return the check of a field, given that of its type."""
        return check

    def of_undeclared_keys(self, owner: Declaration) -> Mapping[str, Remark]:
        """Return what to remark on keys that an object does not declare."""
        return {}

    def of_unknown_tag(self, key: str, tag: Scalar) -> str:
        """Return the words to add when no arm of a union has a tag."""
        return ""


class Shapes:
    """The checks of one schema's types."""

    def __init__(self, schema: Schema, refinements: Refinements) -> None:
        self.schema = schema
        self._refinements = refinements
        self._declared: dict[str, Check] = {}

    def check_of(self, type_: Type) -> Check:
        """Return the check of a type."""
        match type_:
            case Unknown():
                return scalars.anything
            case Null() | Boolean() | Number() | String() | Literal():
                return scalars.compile_scalar(type_)
            case Array(item):
                return containers.compile_array(type_, self.check_of(item))
            case Tuple(items):
                checks = {item: self.check_of(item) for item in items}
                return containers.compile_tuple(type_, spell(self.schema, type_), checks)
            case Map(indexes):
                return self.check_of_object(Object((), indexes))
            case Union():
                return self._union(type_)
            case Ref(name):
                return self._declared.get(name) or self._declaration(name)
            case _:
                assert_never(type_)

    def check_of_object(self, shape: Object, owner: Declaration | None = None) -> Check:
        """Return the check of an object. Only one that is declared gets refinements."""
        fields = {}
        for field in shape.fields:
            check = self.check_of(field.type)
            fields[field.name] = self._refinements.of_field(owner, field, check) if owner else check
        return containers.compile_object(
            fields,
            required=[field.name for field in shape.fields if field.required],
            indexes=[(index.pattern, self.check_of(index.value)) for index in shape.indexes],
            undeclared=self._refinements.of_undeclared_keys(owner) if owner else {},
        )

    def _declaration(self, name: str) -> Check:
        # A type that refers to itself finds this, which looks the finished check up when it runs.
        self._declared[name] = lambda value: self._declared[name](value)
        declaration = self.schema.declarations[name]
        if isinstance(declaration.body, Object):
            check = self.check_of_object(declaration.body, declaration)
        else:
            check = self.check_of(declaration.body)
        self._declared[name] = self._refinements.of_declaration(declaration, check)
        return self._declared[name]

    def _union(self, type_: Union) -> Check:
        arms = self.schema.arms(type_)
        if UNKNOWN in arms:
            return scalars.anything
        # In `"a" | "b" | string` the literals are only examples.
        if String() in arms:
            arms = [arm for arm in arms if not _is_string_literal(arm)]
        compiled = [self._arm(arm) for arm in arms]
        return unions.compile_union(compiled, self._refinements.of_unknown_tag)

    def _arm(self, type_: Type) -> unions.Arm:
        check = self.check_of(type_)
        if isinstance(type_, scalars.ScalarType):
            return unions.Arm(check, scalars.kinds(type_), scalars.describe(type_))
        shape = self.schema.shape(type_)
        if shape is None:
            return unions.Arm(check, [list], "an array")
        required = {field.name for field in shape.fields if field.required}
        fixed = {
            key: sorted((literal.value for literal in literals), key=repr)
            for key, literals in tags(self.schema, shape).items()
            if key in required
        }
        keys = frozenset(field.name for field in shape.fields)
        return unions.Arm(check, [dict], "an object", keys, fixed)


class Shape:
    """A type, with its check."""

    def __init__(self, shapes: Shapes, type_: Type) -> None:
        self._shapes, self._type = shapes, type_

    @cached_property
    def check(self) -> Check:
        """The check, which is compiled when it is first needed."""
        return self._shapes.check_of(self._type)

    @cached_property
    def keys(self) -> frozenset[str]:
        """The keys that any of its objects declare."""
        return frozenset(field.name for field in self._fields())

    @cached_property
    def required_keys(self) -> frozenset[str]:
        """The keys that any of its objects require."""
        return frozenset(field.name for field in self._fields() if field.required)

    def _fields(self) -> Iterator[Field]:
        schema = self._shapes.schema
        for arm in schema.arms(self._type):
            yield from schema.members(arm).fields


def _is_string_literal(type_: Type) -> bool:
    return isinstance(type_, Literal) and isinstance(type_.value, str)
