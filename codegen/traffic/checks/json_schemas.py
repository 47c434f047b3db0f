"""A JSON Schema that a peer sent. It may be invalid, or refer to other documents."""

import itertools
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import quote

from jsonschema_rs import ValidationError, ValidationErrorKind, Validator, validator_for

from codegen.model.types import Json
from codegen.runtime.errors import clip
from codegen.traffic.checks import subschemas
from codegen.traffic.findings import Remark, Remarks, Rule, show
from codegen.traffic.members import JsonObject, object_at

MOST_STEPS = 50_000
"""A verdict is always quick. Its explanation tries every branch, which can take for ever."""

_MOST_ERRORS = 10
# Some peers enforce formats, which are only annotations, and divide in binary.
_FUSSY_KEYWORDS = ("format", "multipleOf")
_ESCAPE = re.compile(r"(?P<class>\\[dswDSW])-|-(?=\\[dswDSW])|\\(?P<sign>[!-/:-@\[-`{-~])|\\.")


class _BinaryMultipleOf:
    """Divides as JavaScript does, where 19.99 is no multiple of 0.01."""

    def __init__(self, parent_schema: dict[str, Any], value: Any, schema_path: list[str | int]):
        self._divisor = value

    def validate(self, instance: Any) -> None:
        if type(instance) in (int, float) and instance / self._divisor % 1:
            raise ValueError(
                f"{instance} is not a multiple of {self._divisor} in binary arithmetic"
            )


class PeerSchema:
    """Checks values against a schema, which it takes over and may change."""

    def __init__(self, schema: JsonObject) -> None:
        self._schema = schema
        self._is_fussy = False
        for _, part in subschemas.walk(schema):
            _respell(part)
            self._is_fussy = self._is_fussy or not part.keys().isdisjoint(_FUSSY_KEYWORDS)
        self.flaw: Remark | None = None
        """Why the schema cannot be used, as a note about a place in it."""
        try:
            self._validator = validator_for(schema, offline=True, validate_formats=False)
        except ValueError as error:
            self.flaw = _flaw(error)

    @cached_property
    def _fussy_validator(self) -> Validator:
        """Applies the schema as the official TypeScript client does."""
        keywords: dict[str, Any] = {"multipleOf": _BinaryMultipleOf}
        return validator_for(self._schema, offline=True, validate_formats=True, keywords=keywords)

    def check(self, value: Json, tool: str) -> Remarks:
        """Return how a tool's value fails the schema."""
        if self.flaw:
            return [_not_applied(tool, self.flaw.message)]
        if not self._validator.is_valid(value):
            reason = f"this does not fit the outputSchema of {show(tool)}"
            return self._explain(self._validator, value, tool, Rule.TOOL_OUTPUT.violation(reason))
        if self._is_fussy and not self._fussy_validator.is_valid(value):
            reason = f"some peers refuse this by the outputSchema of {show(tool)}"
            return self._explain(self._fussy_validator, value, tool, Rule.TOOL_OUTPUT.note(reason))
        return ()

    def _explain(self, validator: Validator, value: Json, tool: str, verdict: Remark) -> Remarks:
        """Repeat a verdict for each place that causes it."""
        if not subschemas.fits_in_steps(self._schema, value, MOST_STEPS):
            return [verdict._replace(detail="; it would take too long to find out where")]
        found = []
        for error in itertools.islice(_causes(validator.iter_errors(value)), _MOST_ERRORS):
            keyword, message = error.kind.name, clip(error.message)
            if message.startswith("Error executing regex"):
                found.append(_not_applied(tool, "a pattern takes too many steps"))
                continue
            if keyword == "required":
                reason, detail = f"{verdict.reason}: {message}", ""
            else:
                reason, detail = f"{verdict.reason} ({keyword})", f": {message}"
            steps = tuple(error.instance_path)
            found.append(verdict._replace(reason=reason, detail=detail, steps=steps))
        return found or [verdict]


def _respell(part: JsonObject) -> None:
    """Rewrite what real schemas have, and `jsonschema_rs` would refuse or misread."""
    if isinstance(pattern := part.get("pattern"), str):
        part["pattern"] = _ESCAPE.sub(_plain_escape, pattern)
    if by_pattern := object_at(part, "patternProperties"):
        part["patternProperties"] = {
            _ESCAPE.sub(_plain_escape, pattern): each for pattern, each in by_pattern.items()
        }
    if isinstance(reference := part.get("$ref"), str):
        # A definition may have a name such as `Page<User>`.
        part["$ref"] = quote(reference, safe="%/#:?@!$&'()*+,;=")
    # These are only annotations, which older dialects allow a validator to enforce.
    part.pop("contentEncoding", None)
    part.pop("contentMediaType", None)


def _plain_escape(found: re.Match[str]) -> str:
    r"""Spell out the signs that JavaScript takes literally in `[\w-.]`, `\<` and `\_`."""
    if found["class"] or found[0] == "-":
        return rf"{found['class'] or ''}\-"
    sign = found["sign"]
    return sign if sign and sign not in r"\^$.*+?()[]{}|/-" else found[0]


def _flaw(error: ValueError) -> Remark:
    if not isinstance(error, ValidationError):
        return Rule.TOOL_SCHEMA.note(
            "this is not valid JSON Schema", detail=f": {clip(str(error))}"
        )
    if error.message.startswith("Unknown meta-schema"):
        reason = "this dialect of JSON Schema is unknown"
    elif isinstance(error.kind, ValidationErrorKind.Referencing):
        reason = "a $ref leads to nothing, or to another document, which is never fetched"
    else:
        reason = "this is not valid JSON Schema"
    cause = next(_causes([error]))
    return Rule.TOOL_SCHEMA.note(reason, *cause.instance_path, detail=f": {clip(cause.message)}")


def _not_applied(tool: str, cause: str) -> Remark:
    reason = f"the outputSchema of {show(tool)} cannot be applied"
    return Rule.TOOL_OUTPUT.unchecked(reason, detail=f": {cause}")


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """Replace the error of a choice with those of the branch that was most likely meant."""
    for error in errors:
        meant = []
        if isinstance(error.kind, (ValidationErrorKind.AnyOf, ValidationErrorKind.OneOfNotValid)):
            depth = len(error.instance_path)
            meant = [
                branch
                for branch in error.kind.context
                if branch and not any(_is_other_kind(each, depth) for each in branch)
            ]
        meant.sort(key=len)
        yield from _causes(meant[0]) if meant else [error]


def _is_other_kind(error: ValidationError, depth: int) -> bool:
    """Tell whether a branch is for another type of value, or for objects with another tag."""
    levels_down = len(error.instance_path) - depth
    return (error.kind.name, levels_down) in (("type", 0), ("const", 1))
