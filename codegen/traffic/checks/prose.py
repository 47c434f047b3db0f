"""Checks of single values that a format tag or the specification's prose asks for."""

import re
from collections.abc import Iterator

from codegen.model.schema import Declaration, Field, Schema
from codegen.model.types import Json, String
from codegen.protocol import conventions, extensions, requirements
from codegen.traffic.checks.scalars import Check, mismatch
from codegen.traffic.checks.strings import URI_SCHEME
from codegen.traffic.findings import Remarks, note, show, violation

# Peers differ on padding and on line breaks, so both are let through.
_BASE64 = re.compile(r"[A-Za-z0-9+/\s]*+(=\s*){0,2}", re.ASCII)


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
    if field.name == conventions.META_KEY and conventions.is_as_new_as(
        revision, requirements.META_KEY_SYNTAX_SINCE
    ):
        yield _check_meta_keys
    if extensions.is_extensions_field(schema, owner, field):
        yield _check_extension_keys


def check_identifier(value: Json) -> Remarks:
    """Refuse a fraction as an id or a token. The schema says only `string | number`."""
    return mismatch("a string or an integer", value) if is_fraction(value) else ()


def is_fraction(value: Json) -> bool:
    """Tell whether a value is a number, but not an integer."""
    return isinstance(value, float) and not value.is_integer()


def _starts_with(prefix: str) -> Check:
    def check(value: Json) -> Remarks:
        is_wrong = isinstance(value, str) and not value.startswith(prefix)
        return mismatch(f"a URI that starts with {prefix}", value) if is_wrong else ()

    return check


def _check_base64(value: Json) -> Remarks:
    if not isinstance(value, str) or _BASE64.fullmatch(value):
        return ()
    return mismatch("base64 with no data: prefix" if value.startswith("data:") else "base64", value)


def _check_uri(value: Json) -> Remarks:
    if not isinstance(value, str) or URI_SCHEME.match(value):
        return ()
    return [note("some peers refuse a URI with no scheme", detail=f": {show(value)}")]


def _check_meta_keys(value: Json) -> Remarks:
    found = []
    for key in value if isinstance(value, dict) else ():
        if not requirements.META_KEY_SYNTAX.fullmatch(key):
            found.append(note("this key is not named as the keys of _meta must be", key))
    return found


def _check_extension_keys(value: Json) -> Remarks:
    found = []
    for key in value if isinstance(value, dict) else ():
        if extensions.identifier_fault(key):
            found.append(violation("expected an extension identifier, as in com.example/name", key))
    return found
