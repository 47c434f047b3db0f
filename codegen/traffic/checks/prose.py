"""Checks of single values that a format tag or the specification's prose asks for."""

import re
from collections.abc import Iterator

from codegen.model.schema import Declaration, Field, Schema
from codegen.model.types import Json, String
from codegen.protocol import conventions, extensions, prose_rules, requirements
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
    prefix = requirements.REQUIRED_PREFIXES.get((owner.written_name, field.name))
    if prefix and conventions.is_mcp(revision):
        yield _starts_with(prefix)
    elif isinstance(type_, String) and type_.format == "uri":
        yield _check_uri
    if isinstance(type_, String) and type_.format == "byte":
        yield _check_base64
    if field.name == requirements.PROGRESS_TOKEN:
        yield check_identifier
    if field.name == conventions.META_KEY:
        if prose_rules.META_KEY_NAMES.applies_to(revision):
            yield _check_meta_keys
        if prose_rules.TRACE_PARENT.applies_to(revision):
            yield _check_trace_parent
    if (owner.written_name, field.name) == requirements.SAMPLING_CONTENT:
        yield _check_tool_results_alone
    if extensions.is_extensions_field(schema, owner, field):
        yield _check_extension_keys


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


def _check_trace_parent(meta: Json) -> Remarks:
    key = requirements.TRACE_PARENT
    if not isinstance(meta, dict) or key not in meta:
        return ()
    if requirements.TRACE_PARENT_SYNTAX.fullmatch(str(meta[key])):
        return ()
    return under(key, mismatch("a traceparent of W3C Trace Context", meta[key], Rule.VALUE))


def _check_tool_results_alone(content: Json) -> Remarks:
    blocks = content if isinstance(content, list) else []
    tag = requirements.TOOL_RESULT_TAG
    if len({block.get("type") == tag for block in blocks if isinstance(block, dict)}) < 2:
        return ()
    return [Rule.VALUE.violation(f"a message with a {tag} holds nothing but tool results")]


def _check_uri(value: Json) -> Remarks:
    if not isinstance(value, str) or _URI_SCHEME.match(value):
        return ()
    return [Rule.VALUE.note("some peers refuse a URI with no scheme", detail=f": {show(value)}")]


def _check_meta_keys(value: Json) -> Remarks:
    found = []
    for key in value if isinstance(value, dict) else ():
        if not requirements.META_KEY_SYNTAX.fullmatch(key):
            found.append(Rule.VALUE.note("this key is not named as the keys of _meta must be", key))
    return found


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
