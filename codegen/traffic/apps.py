"""Judges what a client declares and what a server says of its views, once MCP Apps applies."""

from collections.abc import Iterator
from functools import reduce

from codegen.protocol import conventions, deprecated_features, requirements
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.checks.scalars import mismatch
from codegen.traffic.findings import Remark, Remarks, Rule, show, under
from codegen.traffic.members import JsonObject, object_at, text_at


def check_declaration(method: str | None, params: JsonObject) -> Remarks:
    """Judge the settings with which a request declares Apps, if it does."""
    place: tuple[str, ...] = (conventions.META_KEY, conventions.CAPABILITIES_KEY)
    if method == requirements.HANDSHAKE:
        place = (requirements.CAPABILITIES,)
    place += (conventions.EXTENSIONS_FIELD,)
    extensions = reduce(object_at, place, params)
    settings, key = extensions.get(requirements.APPS), requirements.APPS_MIME_TYPES
    if not isinstance(settings, dict) or isinstance(settings.get(key), list):
        return ()
    reason = f'a client that declares Apps needs an array here, as in ["{requirements.VIEW_TYPE}"]'
    return [Rule.CAPABILITY.violation(reason, "params", *place, requirements.APPS, key)]


def check_result(method: str | None, result: JsonObject, rulebook: Rulebook) -> Remarks:
    """Judge the tools or the resources in a result. Their types have been checked already."""
    if method == requirements.LIST_TOOLS:
        key, check = "tools", _check_tool
    elif method == requirements.READ_RESOURCE:
        key, check = "contents", _check_contents
    else:
        return ()
    items, found = result.get(key), []
    for index, item in enumerate(items if isinstance(items, list) else ()):
        if isinstance(item, dict):
            found += under(index, check(item, rulebook))
    return under(key, found)


def _check_tool(item: JsonObject, rulebook: Rulebook) -> Iterator[Remark]:
    """Judge the older, flat key by which a tool names its view."""
    meta = object_at(item, conventions.META_KEY)
    record = rulebook.extension_deprecations.get(deprecated_features.FLAT_RESOURCE_URI)
    if record is None or (key := record.subject.field) is None or key not in meta:
        return
    if not str(meta[key]).startswith(requirements.VIEW_SCHEME):
        wrong = mismatch(
            f"a URI that starts with {requirements.VIEW_SCHEME}", meta[key], Rule.VALUE
        )
        yield from under(conventions.META_KEY, under(key, wrong))
    # A server may send both keys, for the sake of older hosts.
    if requirements.VIEW_URI not in object_at(meta, requirements.APPS_META_KEY):
        steps = (conventions.META_KEY, key)
        yield Remark(Rule.DEPRECATED, "note", record.message, "", steps, record)


def _check_contents(item: JsonObject, rulebook: Rulebook) -> Iterator[Remark]:
    if not (text_at(item, "uri") or "").startswith(requirements.VIEW_SCHEME):
        return
    given = item.get("mimeType", "")
    if isinstance(given, str) and given.replace(" ", "").lower() != requirements.VIEW_TYPE:
        reason = f"a {requirements.VIEW_SCHEME} resource needs the type {requirements.VIEW_TYPE}"
        yield Rule.VALUE.violation(
            reason, "mimeType", detail=f", not {show(given)}" if given else ""
        )
