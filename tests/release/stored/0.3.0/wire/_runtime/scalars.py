"""JSON's scalars, without Python's conversions between `bool`, `int` and `float`."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, NoReturn, TypeAlias, get_args

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, PydanticCustomError, PydanticKnownError
from pydantic_core import core_schema as cs

from .internals import described_as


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
            strict=True, allow_inf_nan=False, **vars(self)
        )
        kind = "integer" if source is int else "number"
        if source is int:
            floats = cs.no_info_after_validator_function(_whole, floats)
        named = [
            ("minimum", ">=", self.ge),
            ("maximum", "<=", self.le),
            ("exclusiveMinimum", ">", self.gt),
            ("exclusiveMaximum", "<", self.lt),
        ]
        bounds = [each for each in named if each[2] is not None]
        limits = " and".join(f" {sign} {limit}" for _, sign, limit in bounds)
        schema = cs.union_schema(
            [ints, floats],
            mode="left_to_right",
            custom_error_type=f"{kind}_type",
            custom_error_message=f"Input should be a valid {kind}{limits}",
            serialization=cs.simple_ser_schema("any"),
        )
        keywords = {keyword: limit for keyword, _, limit in bounds}
        return described_as({"type": kind, **keywords}, schema)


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

        schema = cs.no_info_plain_validator_function(check)
        return described_as({"enum": list(values)}, schema)


class _NoValue:
    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        def refuse(value: object) -> NoReturn:
            raise PydanticCustomError("never", "No value is allowed here")

        return described_as({"not": {}}, cs.no_info_plain_validator_function(refuse))


Number: TypeAlias = Annotated[int | float, Numeric()]
Integer: TypeAlias = Annotated[int, Numeric()]
Never: TypeAlias = Annotated[NoReturn, _NoValue()]
