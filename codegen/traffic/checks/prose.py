"""Checks of single values that a format tag or the specification's prose asks for."""

import re
from collections.abc import Iterator

from codegen.model.schema import Declaration, Field, Schema
from codegen.model.types import Json, Number, String
from codegen.protocol import conventions, extensions, prose_rules, requirements
from codegen.traffic.checks import sampling
from codegen.traffic.checks.scalars import Check, mismatch
from codegen.traffic.findings import Remarks, Rule, show, under

# Peers differ on padding and on line breaks, so both are let through.
_BASE64 = re.compile(r"[A-Za-z0-9+/\s]*+(=\s*){0,2}", re.ASCII)
_URI_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")


def checks_of_field(
    schema: Schema, revision: Schema, owner: Declaration, field: Field
) -> Iterator[Check]:
    """Yield the checks that a field needs besides that of its type. `revision` is the core."""
    type_ = schema.follow(field.type)
    place = (owner.written_name, field.name) if conventions.is_mcp(revision) else None
    if place in requirements.REQUIRED_PREFIXES:
        yield _starts_with(requirements.REQUIRED_PREFIXES[place])
    elif place == requirements.ELICITATION_URL:
        yield _check_url
    elif isinstance(type_, String) and type_.format == "uri":
        yield _check_uri
    if isinstance(type_, String) and type_.format == "byte":
        yield _check_base64
    if field.name == requirements.PROGRESS_TOKEN:
        yield check_identifier
    if field.name == conventions.META_KEY:
        if prose_rules.META_KEY_NAMES.applies_to(revision):
            yield _meta_keys({each.name for each in schema.members(type_).fields})
        if prose_rules.TRACE_PARENT.applies_to(revision):
            yield _check_trace_parent
    # An extension may mean anything by these names.
    is_of_the_core = owner.core_name is not None or conventions.is_mcp(schema)
    if place and is_of_the_core and _takes_fractions(schema, field):
        if field.name == requirements.TIME_TO_LIVE:
            yield _check_milliseconds
        elif field.name in requirements.COUNTS:
            yield _check_count
    if place == requirements.PROMPT_CONTENT:
        yield _check_mime_type
    if place == requirements.SAMPLING_CONTENT:
        yield sampling.check_results_alone
    if place == requirements.SAMPLING_MESSAGES:
        yield sampling.check_uses_are_answered
    if extensions.is_extensions_field(schema, owner, field):
        yield _check_extension_keys


def _takes_fractions(schema: Schema, field: Field) -> bool:
    return any(isinstance(arm, Number) and not arm.integer for arm in schema.arms(field.type))


def check_identifier(value: Json) -> Remarks:
    """Refuse a fraction as an id or a token. The schema says only `string | number`."""
    return mismatch("a string or an integer", value, Rule.VALUE) if is_fraction(value) else ()


def is_fraction(value: Json) -> bool:
    """Tell whether a value is a number, but not an integer."""
    return isinstance(value, float) and not value.is_integer()


def _starts_with(prefix: str) -> Check:
    def check(value: Json) -> Remarks:
        is_wrong = isinstance(value, str) and not value.startswith(prefix)
        return mismatch(f"a URI that starts with {prefix}", value, Rule.VALUE) if is_wrong else ()

    return check


def _check_base64(value: Json) -> Remarks:
    if not isinstance(value, str):
        return ()
    # One character holds less than a byte, so none can be left over.
    if _BASE64.fullmatch(value) and len("".join(value.split()).rstrip("=")) % 4 != 1:
        return ()
    expected = "base64 with no data: prefix" if value.startswith("data:") else "base64"
    return mismatch(expected, value, Rule.VALUE)


def _check_mime_type(block: Json) -> Remarks:
    if not isinstance(block, dict) or block.get("type") not in requirements.MEDIA_TAGS:
        return ()
    given = block.get("mimeType")
    if not isinstance(given, str) or requirements.MIME_TYPE_START.match(given):
        return ()
    return under("mimeType", mismatch("a MIME type of the form type/subtype", given, Rule.VALUE))


def _check_trace_parent(meta: Json) -> Remarks:
    key = requirements.TRACE_PARENT
    if not isinstance(meta, dict) or key not in meta:
        return ()
    if requirements.TRACE_PARENT_SYNTAX.fullmatch(str(meta[key])):
        return ()
    return under(key, mismatch("a traceparent of W3C Trace Context", meta[key], Rule.VALUE))


def _check_milliseconds(value: Json) -> Remarks:
    return mismatch("whole milliseconds", value, Rule.VALUE) if is_fraction(value) else ()


def _check_count(value: Json) -> Remarks:
    if not is_fraction(value):
        return ()
    return [Rule.VALUE.note("some peers refuse a fraction here", detail=f": {show(value)}")]


def _check_url(value: Json) -> Remarks:
    is_wrong = isinstance(value, str) and not _URI_SCHEME.match(value)
    return mismatch("a whole URL", value, Rule.VALUE) if is_wrong else ()


def _check_uri(value: Json) -> Remarks:
    if not isinstance(value, str) or _URI_SCHEME.match(value):
        return ()
    return [Rule.VALUE.note("some peers refuse a URI with no scheme", detail=f": {show(value)}")]


def _meta_keys(declared: set[str]) -> Check:
    """Make the check of the names of those keys that the schema does not itself declare."""

    def check(value: Json) -> Remarks:
        if not isinstance(value, dict) or declared.issuperset(value):
            return ()
        return [
            Rule.VALUE.note("this key is not named as the keys of _meta must be", key)
            for key in value
            if not requirements.META_KEY_SYNTAX.fullmatch(key)
        ]

    return check


def _check_extension_keys(value: Json) -> Remarks:
    found = []
    for key in value if isinstance(value, dict) else ():
        if extensions.identifier_fault(key):
            found.append(
                Rule.VALUE.violation(
                    "expected an extension identifier, as in com.example/name", key
                )
            )
    return found
