"""Judges an error by its code, which may have a type of its own, or be one that is reserved."""

from codegen.model.schema import Schema
from codegen.model.types import Json, Literal, Ref
from codegen.protocol import conventions
from codegen.traffic.checks import prose
from codegen.traffic.checks.scalars import mismatch
from codegen.traffic.checks.shapes import Shape, Shapes
from codegen.traffic.findings import Remarks, under, violation
from codegen.traffic.members import JsonObject


class ErrorCodes:
    """The error codes of one revision."""

    def __init__(self, revision: Schema, shapes: Shapes) -> None:
        self._revision = revision.name
        self._reserves_codes = conventions.is_as_new_as(revision, conventions.RESERVED_CODES_SINCE)
        self._types: dict[float, Shape] = {}
        self.add_types(shapes)

    def add_types(self, shapes: Shapes) -> None:
        """Take the objects of a schema that have a message and one fixed code."""
        for name in shapes.schema.declarations:
            shape = shapes.schema.members(name)
            code = shape.get("code")
            if code and shape.get("message"):
                match shapes.schema.arms(code.type):
                    case [Literal(int() as value)]:
                        self._types.setdefault(value, Shape(shapes, Ref(name)))

    def has_type(self, code: Json) -> bool:
        """Tell whether a code has a type of its own."""
        return isinstance(code, (int, float)) and code in self._types

    def check(self, error: JsonObject, *, any_code: bool) -> Remarks:
        """Judge an error. `any_code` is for a peer that may speak an older revision."""
        code = error.get("code")
        if not isinstance(code, (int, float)):
            return ()
        if prose.is_fraction(code):
            return under("code", mismatch("an integer", code))
        if shape := self._types.get(code):
            return shape.check(error)
        if any_code or not self._reserves_codes:
            return ()
        code = int(code)
        if replacement := conventions.RETIRED_CODES.get(code):
            reason = f"{self._revision} has retired the code {code}; send {replacement}"
            return [violation(reason, "code")]
        if code in conventions.RESERVED_CODES:
            reason = f"the code {code} is reserved, and {self._revision} does not define it"
            return [violation(reason, "code")]
        return ()
