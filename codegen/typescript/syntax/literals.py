"""JavaScript's strings, numbers and constant arithmetic."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from codegen.model.types import Scalar
from codegen.typescript.source import At

_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]+)\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL
)
_SIMPLE = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


def _int32(value: float) -> int:
    return (int(value) + 2**31) % 2**32 - 2**31


_UNARY: dict[str, Callable[[float], float]] = {
    "-": operator.neg,
    "+": operator.pos,
    "~": lambda a: ~_int32(a),
}
_BINARY: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "|": lambda a, b: _int32(a) | _int32(b),
    "&": lambda a, b: _int32(a) & _int32(b),
    "^": lambda a, b: _int32(a) ^ _int32(b),
    "<<": lambda a, b: _int32(_int32(a) << (int(b) & 31)),
    ">>": lambda a, b: _int32(a) >> (int(b) & 31),
    ">>>": lambda a, b: int(a) % 2**32 >> (int(b) & 31),
}
OPERATORS = _UNARY.keys() | _BINARY.keys()


def unescape(body: str, at: At) -> str:
    """Decode the text between a string's quotes."""

    def one(match: re.Match[str]) -> str:
        code = match[1] or match[2] or match[3]
        return chr(int(code, 16)) if code else _SIMPLE.get(match[4], match[4])

    if "\\" not in body:
        return body
    try:
        return _ESCAPE.sub(one, body).encode("utf-16", "surrogatepass").decode("utf-16")
    except (ValueError, OverflowError):
        raise at.error("this string has an escape that is no Unicode character") from None


def _tidy(value: float) -> int | float:
    if not math.isfinite(value):
        raise OverflowError
    return int(value) if value == int(value) and abs(value) < 1e21 else float(value)


def number(text: str, at: At) -> int | float:
    """Read a number literal. A whole number is an `int` however it was written."""
    try:
        whole = re.fullmatch(r"[-+]?(?:[1-9][0-9_]*|0[xXoObB]\w+)", text)
        return _tidy(int(text, 0) if whole else float(text))
    except (ValueError, OverflowError):
        raise at.error(f"{text[:40]!r} is not a finite number") from None


def as_text(value: Scalar) -> str:
    """Return what a value becomes as a key or inside a template."""
    if isinstance(value, float) and 1e-6 <= abs(value) < 1e21:
        return f"{Decimal(repr(value)):f}"
    if isinstance(value, float):
        return repr(value).replace("e-0", "e-")
    return str(value).lower() if isinstance(value, bool) else str(value)


def calculate(sign: str, values: Sequence[Scalar], at: At) -> Scalar:
    """Apply an operator of a constant expression."""
    numbers = [value for value in values if not isinstance(value, str)]
    if sign == "+" and len(values) == 2 and len(numbers) < 2:
        text = "".join(map(as_text, values))
        if len(text) <= 1 << 20:
            return text
    try:
        if len(numbers) == len(values) == 1:
            return _tidy(_UNARY[sign](numbers[0]))
        return _tidy(_BINARY[sign](numbers[0], numbers[1]))
    except (ArithmeticError, LookupError, ValueError):
        raise at.error(f"cannot compute a JSON value with {sign!r} here") from None
