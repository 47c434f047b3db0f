"""A JSON Schema that a peer sent. It may be invalid, refer to other documents, or never finish."""

import contextlib
import itertools
import re
import signal
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any

import jsonschema
import referencing
import referencing.exceptions
import referencing.jsonschema
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator

from codegen.model import patterns
from codegen.model.types import Json
from codegen.traffic.findings import Remark, Remarks, note, shorten, show, violation
from codegen.traffic.members import JsonObject

SECONDS_FOR_A_VALUE = 5.0
_MOST_ERRORS = 10
_LONGEST_ERROR = 200
_DIALECTS: tuple[type[Validator], ...] = (
    jsonschema.Draft4Validator,
    jsonschema.Draft6Validator,
    jsonschema.Draft7Validator,
    jsonschema.Draft201909Validator,
    jsonschema.Draft202012Validator,
)
# What `jsonschema` raises when a `$ref` leads to something that is no schema.
_MISUSE = (
    TypeError,
    AttributeError,
    ValueError,
    ArithmeticError,
    jsonschema.exceptions.UnknownType,
)


class _OutOfTime(Exception):
    """Checking one value took too long."""


class PeerSchema:
    """Checks values against a peer's schema, unless it has a flaw."""

    def __init__(self, schema: JsonObject) -> None:
        self.flaw: Remark | None = None
        """Why the schema cannot be used. It is a note about a place in the schema."""
        self._validator: Validator | None = None
        dialect = _dialect(schema)
        if dialect is None:
            detail = f": {show(schema['$schema'])}"
            self.flaw = note("this dialect of JSON Schema is unknown", "$schema", detail=detail)
            return
        # With this key, a `$ref` to the root would bring back the dialect's own `pattern`.
        contents = {key: held for key, held in schema.items() if key != "$schema"}
        self.flaw = _invalid_part(dialect, schema) or _broken_reference(dialect, contents)
        if self.flaw is None:
            with_patterns = jsonschema.validators.extend(dialect, {"pattern": _pattern})  # type: ignore[no-untyped-call]
            # An empty registry has no way to fetch anything. The default one has.
            self._validator = with_patterns(contents, registry=referencing.Registry())

    def check(self, value: Json) -> Remarks:
        """Return how a value fails the schema. One that proves unusable says so once."""
        if self._validator is None:
            return ()
        try:
            with _time_limit():
                errors = list(itertools.islice(self._validator.iter_errors(value), _MOST_ERRORS))
                return [_misfit(best_match([error])) for error in errors]
        except _OutOfTime:
            cause = f"it takes more than {SECONDS_FOR_A_VALUE:g} seconds"
        except RecursionError:
            cause = "its references go round in a circle"
        except (re.error, referencing.exceptions.Unresolvable, *_MISUSE) as error:
            cause = shorten(str(error))
        self._validator = None
        return [note("the tool's outputSchema cannot be applied", detail=f": {cause}")]


def _dialect(schema: JsonObject) -> type[Validator] | None:
    name = schema.get("$schema")
    if name is None:
        return jsonschema.Draft202012Validator
    if not isinstance(name, str):
        return None
    # Peers write these names with either scheme, though each has only one.
    address = name.partition("://")[2].rstrip("#")
    return next((each for each in _DIALECTS if _address(each) == address), None)


def _address(dialect: type[Validator]) -> str:
    return str(dialect.META_SCHEMA["$schema"]).partition("://")[2].rstrip("#")


def _invalid_part(dialect: type[Validator], schema: JsonObject) -> Remark | None:
    # `check_schema` would also judge patterns, by Python's syntax and not by JavaScript's.
    error = best_match(dialect(dialect.META_SCHEMA).iter_errors(schema))
    if error is None:
        return None
    detail = f": {shorten(error.message, _LONGEST_ERROR)}"
    return note("this is not valid JSON Schema", *error.absolute_path, detail=detail)


def _broken_reference(dialect: type[Validator], schema: JsonObject) -> Remark | None:
    specification = referencing.jsonschema.specification_with(dialect.META_SCHEMA["$schema"])
    root = specification.create_resource(schema)
    reference: object = None
    try:
        pending = [(root, referencing.Registry[Any]().resolver_with_root(root))]
        while pending:
            resource, resolver = pending.pop()
            reference = (
                resource.contents.get("$ref") if isinstance(resource.contents, dict) else None
            )
            if isinstance(reference, str):
                resolver.lookup(reference)
            pending += [
                (inner, resolver.in_subresource(inner)) for inner in resource.subresources()
            ]
    except (referencing.exceptions.Unresolvable, *_MISUSE):
        is_local = str(reference).startswith("#")
        target = "nothing" if is_local else "another document, which is never fetched"
        return note(f"a $ref in this schema leads to {target}", detail=f": {show(str(reference))}")
    return None


def _pattern(
    validator: Validator, pattern: str, value: Json, schema: JsonObject
) -> Iterator[jsonschema.ValidationError]:
    """Match as JavaScript does. A pattern that Python cannot run is taken to match."""
    try:
        regex = patterns.compiled(pattern)
    except ValueError:
        return
    if isinstance(value, str) and not regex.search(value):
        yield jsonschema.ValidationError(f"{show(value)} does not match /{pattern}/")


def _misfit(error: jsonschema.ValidationError) -> Remark:
    message = shorten(error.message, _LONGEST_ERROR)
    reason = "this does not fit the tool's outputSchema"
    if error.validator == "required":
        return violation(f"{reason}: {message}", *error.absolute_path)
    rule = f"{reason} ({error.validator})" if error.validator else reason
    return violation(rule, *error.absolute_path, detail=f": {message}")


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
