"""A JSON Schema that a peer sent. It may be invalid, refer to other documents, or never finish."""

import contextlib
import itertools
import json
import re
import signal
import threading
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from types import FrameType
from typing import Any

import jsonschema
import referencing
import referencing.jsonschema
from jsonschema.exceptions import UnknownType, best_match
from jsonschema.protocols import Validator
from referencing.exceptions import Unresolvable

from codegen.model.types import Json
from codegen.runtime.errors import clip
from codegen.traffic.checks.plain_fit import PlainFit
from codegen.traffic.checks.strings import has_format, matches
from codegen.traffic.findings import Remark, Remarks, note, show, violation
from codegen.traffic.members import JsonObject

SECONDS_FOR_A_VALUE = 5.0
_MOST_ERRORS = 10
_LONGEST_ERROR = 200
# Some peers enforce formats, which are only annotations, and divide in binary.
_FUSSY_KEYWORDS = ("format", "multipleOf")
_DIALECTS: tuple[type[Validator], ...] = (
    jsonschema.Draft4Validator,
    jsonschema.Draft6Validator,
    jsonschema.Draft7Validator,
    jsonschema.Draft201909Validator,
    jsonschema.Draft202012Validator,
)
# A `$ref` can lead to a part that is no schema. The dialect's own schema does not notice that.
_BAD_SCHEMA = (
    Unresolvable,
    UnknownType,
    re.error,
    TypeError,
    AttributeError,
    LookupError,
    ValueError,
    ArithmeticError,
)


class _OutOfTime(Exception):
    """Checking one value took too long."""


def flaw(schema: JsonObject) -> Remark | None:
    """Say why a schema cannot be used, as a note about a place in it."""
    dialect = _dialect(schema)
    if dialect is None:
        detail = f": {show(schema['$schema'])}"
        return note("this dialect of JSON Schema is unknown", "$schema", detail=detail)
    return _invalid_part(dialect, schema) or _broken_reference(dialect, schema)


class PeerSchema:
    """Checks values against a schema that has no `flaw`."""

    def __init__(self, schema: JsonObject) -> None:
        self._dialect = _dialect(schema) or _DIALECTS[-1]
        # With this key, a `$ref` to the root would bring back the dialect's own `pattern`.
        self._schema = {key: held for key, held in schema.items() if key != "$schema"}
        self._is_usable = True

    @cached_property
    def _plain_fit(self) -> PlainFit:
        return PlainFit(self._schema, self._dialect.VALIDATORS)

    @cached_property
    def _validator(self) -> Validator:
        """Applies the schema as JSON Schema defines it."""
        return self._validator_with({"multipleOf": _multiple_of})

    @cached_property
    def _fussy_validator(self) -> Validator | None:
        """Applies it as the official TypeScript client does, if that can make a difference."""
        text = json.dumps(self._schema)
        differs = any(f'"{keyword}"' in text for keyword in _FUSSY_KEYWORDS)
        return self._validator_with({"format": _format}) if differs else None

    def _validator_with(self, keywords: Mapping[str, object]) -> Validator:
        extend: Any = jsonschema.validators.extend
        dialect: type[Validator] = extend(self._dialect, {"pattern": _pattern, **keywords})
        # An empty registry has no way to fetch anything. The default one has.
        return dialect(self._schema, registry=referencing.Registry())

    def check(self, value: Json, tool: str) -> Remarks:
        """Return how a tool's value fails the schema. One that proves unusable says so once."""
        if not self._is_usable:
            return ()
        try:
            with _time_limit():
                if self._plain_fit.proves(value):
                    return ()
                if errors := _first_errors(self._validator, value):
                    return [_misfit(best_match([error]), tool) for error in errors]
                fussy = self._fussy_validator
                errors = _first_errors(fussy, value) if fussy else []
                return [_fussy_misfit(error, tool) for error in errors]
        except _OutOfTime:
            cause = f"it takes more than {SECONDS_FOR_A_VALUE:g} seconds"
        except RecursionError:
            cause = "its references go round in a circle"
        except _BAD_SCHEMA as error:
            cause = clip(str(error))
        self._is_usable = False
        return [note(f"the outputSchema of {show(tool)} cannot be applied", detail=f": {cause}")]


def _dialect(schema: JsonObject) -> type[Validator] | None:
    if "$schema" not in schema:
        return jsonschema.Draft202012Validator
    wanted = _address(schema["$schema"])
    return next(
        (each for each in _DIALECTS if _address(each.META_SCHEMA["$schema"]) == wanted), None
    )


def _address(name: object) -> str:
    """Peers write the name of a dialect with either scheme, though each has only one."""
    return str(name).partition("://")[2].rstrip("#")


def _first_errors(validator: Validator, value: Json) -> list[jsonschema.ValidationError]:
    return list(itertools.islice(validator.iter_errors(value), _MOST_ERRORS))


def _invalid_part(dialect: type[Validator], schema: JsonObject) -> Remark | None:
    # `check_schema` would also judge patterns, by Python's syntax and not by JavaScript's.
    validator = dialect(dialect.META_SCHEMA, registry=referencing.Registry())
    error = best_match(_first_errors(validator, schema))
    if error is None:
        return None
    detail = f": {_in_json_terms(error)}"
    return note("this is not valid JSON Schema", *error.absolute_path, detail=detail)


def _broken_reference(dialect: type[Validator], schema: JsonObject) -> Remark | None:
    specification = referencing.jsonschema.specification_with(dialect.META_SCHEMA["$schema"])
    root = specification.create_resource(schema)
    reference = None
    try:
        pending = [(root, referencing.Registry[Any]().resolver_with_root(root))]
        while pending:
            resource, resolver = pending.pop()
            contents = resource.contents
            reference = contents.get("$ref") if isinstance(contents, dict) else None
            if isinstance(reference, str):
                resolver.lookup(reference)
            for inner in resource.subresources():
                pending.append((inner, resolver.in_subresource(inner)))
    except _BAD_SCHEMA as error:
        if not isinstance(reference, str):
            return note("this is not valid JSON Schema", detail=f": {clip(str(error))}")
        is_local = reference.startswith("#")
        target = "nothing" if is_local else "another document, which is never fetched"
        return note(f"a $ref in this schema leads to {target}", detail=f": {show(reference)}")
    return None


def _pattern(
    validator: Validator, pattern: str, value: Json, schema: JsonObject
) -> Iterator[jsonschema.ValidationError]:
    if isinstance(value, str) and not matches(pattern, value):
        yield jsonschema.ValidationError(f"{show(value)} does not match /{pattern}/")


def _format(
    validator: Validator, name: str, value: Json, schema: JsonObject
) -> Iterator[jsonschema.ValidationError]:
    if isinstance(value, str) and not has_format(name, value):
        zone = " with a time zone" if name.endswith("time") else ""
        yield jsonschema.ValidationError(f"{show(value)} is no {name}{zone}")


def _multiple_of(
    validator: Validator, divisor: float, value: Json, schema: JsonObject
) -> Iterator[jsonschema.ValidationError]:
    """Divide the decimals that were written. In binary, 19.99 is no multiple of 0.01."""
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return
    if Fraction(str(value)) % Fraction(str(divisor)):
        yield jsonschema.ValidationError(f"{show(value)} is not a multiple of {divisor}")


def _in_json_terms(error: jsonschema.ValidationError) -> str:
    """Reword a message that starts with its value as Python spells it, such as `None`."""
    value: Any = error.instance
    rest = error.message.removeprefix(f"{value!r} ")
    return clip(rest if rest == error.message else f"{show(value)} {rest}", _LONGEST_ERROR)


def _misfit(error: jsonschema.ValidationError, tool: str) -> Remark:
    message = _in_json_terms(error)
    reason = f"this does not fit the outputSchema of {show(tool)}"
    if error.validator == "required":
        return violation(f"{reason}: {message}", *error.absolute_path)
    rule = f"{reason} ({error.validator})" if error.validator else reason
    return violation(rule, *error.absolute_path, detail=f": {message}")


def _fussy_misfit(error: jsonschema.ValidationError, tool: str) -> Remark:
    causes = (each for each in _with_causes(error) if each.validator in _FUSSY_KEYWORDS)
    cause = next(causes, error)
    reason = f"some peers refuse this by the outputSchema of {show(tool)} ({cause.validator})"
    rounding = " in binary arithmetic" if cause.validator == "multipleOf" else ""
    return note(reason, *cause.absolute_path, detail=f": {_in_json_terms(cause)}{rounding}")


def _with_causes(error: jsonschema.ValidationError) -> Iterator[jsonschema.ValidationError]:
    yield error
    for inner in error.context or ():
        yield from _with_causes(inner)


def _give_up(number: int, frame: FrameType | None) -> None:
    raise _OutOfTime


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """Stop work that uses too much processor time. Only a signal can stop a regular expression."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_FOR_A_VALUE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
