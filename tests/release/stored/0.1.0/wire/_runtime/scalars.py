"""JSON's scalars, without Python's conversions between `bool`, `int` and `float`."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn, TypeAlias, get_args

from pydantic import GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import CoreSchema, PydanticCustomError, PydanticKnownError
from pydantic_core import core_schema as cs

_AS_IS = cs.simple_ser_schema("any")


def _whole(value: float) -> float:
    if not value.is_integer():
        raise PydanticKnownError("int_from_float")
    return value


@dataclass(frozen=True)
class Numeric:
    """A finite number within bounds, which keeps its form: `3` and `3.0` both survive."""

    ge: float | None = None
    le: float | None = None
    gt: float | None = None
    lt: float | None = None

    def _bounds(self) -> list[tuple[str, str, float]]:
        named = [
            ("minimum", ">=", self.ge),
            ("maximum", "<=", self.le),
            ("exclusiveMinimum", ">", self.gt),
            ("exclusiveMaximum", "<", self.lt),
        ]
        return [(key, sign, limit) for key, sign, limit in named if limit is not None]

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        ints = cs.int_schema(
            strict=True,
            ge=None if self.ge is None else math.ceil(self.ge),
            le=None if self.le is None else math.floor(self.le),
            gt=None if self.gt is None else math.floor(self.gt),
            lt=None if self.lt is None else math.ceil(self.lt),
        )
        floats: CoreSchema = cs.float_schema(
            strict=True,
            allow_inf_nan=False,
            ge=self.ge,
            le=self.le,
            gt=self.gt,
            lt=self.lt,
        )
        kind = "integer" if source is int else "number"
        if source is int:
            floats = cs.no_info_after_validator_function(_whole, floats)
        bounds = self._bounds()
        limits = " and".join(f" {sign} {limit}" for _, sign, limit in bounds)
        described = {"type": kind} | {key: limit for key, _, limit in bounds}

        def describe(schema: CoreSchema, handler: object) -> dict[str, Any]:
            return dict(described)

        return cs.union_schema(
            [ints, floats],
            mode="left_to_right",
            custom_error_type=f"{kind}_type",
            custom_error_message=f"Input should be a valid {kind}{limits}",
            serialization=_AS_IS,
            metadata={"pydantic_js_functions": [describe]},
        )


class Exactly:
    """Number and boolean literals. Pydantic's own `Literal[1]` accepts `true`.

    The values are the annotated `Literal`'s, unless they are fractions, which it cannot hold.
    """

    def __init__(self, *values: float) -> None:
        self._values = values

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        values = self._values or get_args(source)
        allowed = {(isinstance(value, bool), value) for value in values}
        expected = " or ".join(str(value).lower() for value in values)

        def check(value: object) -> object:
            is_scalar = isinstance(value, int | float)
            if is_scalar and (isinstance(value, bool), value) in allowed:
                return value
            raise PydanticKnownError("literal_error", {"expected": expected})

        shown = cs.any_schema(metadata={"pydantic_js_updates": {"enum": list(values)}})
        return cs.no_info_after_validator_function(check, shown)


@dataclass(frozen=True)
class Pattern:
    """A string in which the regular expression finds a match."""

    regex: str

    def _check(self, value: str) -> str:
        if re.search(self.regex, value, re.ASCII) is None:
            raise PydanticKnownError("string_pattern_mismatch", {"pattern": self.regex})
        return value

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        return cs.no_info_after_validator_function(self._check, handler(source))

    def __get_pydantic_json_schema__(
        self, schema: CoreSchema, handler: GetJsonSchemaHandler
    ) -> dict[str, Any]:
        return {**handler(schema), "pattern": self.regex.replace(r"\Z", "$")}


class _NoValue:
    @staticmethod
    def _refuse(value: object) -> NoReturn:
        raise PydanticCustomError("never", "No value is allowed here")

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        shown = cs.any_schema(metadata={"pydantic_js_updates": {"not": {}}})
        return cs.no_info_after_validator_function(self._refuse, shown)


Number: TypeAlias = Annotated[int | float, Numeric()]
Integer: TypeAlias = Annotated[int, Numeric()]
Never: TypeAlias = Annotated[NoReturn, _NoValue()]
