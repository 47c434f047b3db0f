"""Judges an error by its code, which may have a type of its own, or be one that is reserved."""

from collections.abc import Mapping

from codegen.model.types import Json, Ref
from codegen.protocol import contract
from codegen.traffic.checks import prose
from codegen.traffic.checks.scalars import mismatch
from codegen.traffic.checks.shapes import Shape, Shapes
from codegen.traffic.findings import Remarks, Rule, under
from codegen.traffic.members import JsonObject


class ErrorCodes:
    """The error codes of one revision."""

    def __init__(self, shapes: Shapes, codes: contract.ErrorCodes) -> None:
        self._revision, self._codes = shapes.schema.name, codes
        self._types: dict[float, Shape] = {}
        self.add_types(shapes, codes.types)

    def add_types(self, shapes: Shapes, types: Mapping[int, str]) -> None:
        """Take the declarations that errors with some codes must fit."""
        for code, name in types.items():
            self._types.setdefault(code, Shape(shapes, Ref(name)))

    def has_type(self, code: Json) -> bool:
        """Tell whether a code has a type of its own."""
        return isinstance(code, (int, float)) and code in self._types

    def check(self, error: JsonObject, *, any_code: bool) -> Remarks:
        """Judge an error. `any_code` is for a peer that may speak an older revision."""
        code = error.get("code")
        if not isinstance(code, (int, float)):
            return ()
        if prose.is_fraction(code):
            return under("code", mismatch("an integer", code, Rule.ERROR_CODE))
        if shape := self._types.get(code):
            return shape.check(error)
        if any_code:
            return ()
        code = int(code)
        if replacement := self._codes.retired.get(code):
            reason = f"{self._revision} has retired the code {code}; send {replacement}"
            return [Rule.ERROR_CODE.violation(reason, "code")]
        if self._codes.is_undefined(code):
            reason = f"the code {code} is reserved, and {self._revision} does not define it"
            return [Rule.ERROR_CODE.violation(reason, "code")]
        return ()
