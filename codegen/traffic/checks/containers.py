"""Checks of arrays and objects, given the checks of what they hold."""

from collections.abc import Mapping, Sequence

from codegen.model import patterns
from codegen.model.types import Array, Json, Tuple, Type
from codegen.traffic.checks.scalars import Check, anything, mismatch
from codegen.traffic.findings import Remark, Remarks, Rule, under

MOST_REMARKS = 100
"""How many violations, and how many notes, are kept for one array or object."""


def _within_limit(remarks: list[Remark]) -> list[Remark]:
    """Drop what is past the limit, so that a huge bad message costs little memory."""
    violations = [remark for remark in remarks if remark.severity == "violation"]
    notes = [remark for remark in remarks if remark.severity == "note"]
    return violations[:MOST_REMARKS] + notes[:MOST_REMARKS]


def _add(found: list[Remark], step: str | int, remarks: Remarks) -> None:
    found += under(step, remarks)
    if len(found) > 3 * MOST_REMARKS:
        found[:] = _within_limit(found)


def _finished(found: list[Remark]) -> Remarks:
    return _within_limit(found) if len(found) > MOST_REMARKS else found


def compile_array(type_: Array, check_item: Check) -> Check:
    """Make the check of an array."""
    least, most = type_.min_items or 0, type_.max_items

    def check(value: Json) -> Remarks:
        if not isinstance(value, list):
            return mismatch("an array", value)
        found: list[Remark] = []
        if len(value) < least:
            found.append(wrong_length(f"at least {least} items", value))
        if most is not None and len(value) > most:
            found.append(wrong_length(f"at most {most} items", value))
        for index, item in enumerate(value):
            if remarks := check_item(item):
                _add(found, index, remarks)
        return _finished(found) if found else ()

    return check


def compile_tuple(type_: Tuple, spelling: str, checks: Mapping[Type, Check]) -> Check:
    """Make the check of an array that has a type for each position."""

    def check(value: Json) -> Remarks:
        if not isinstance(value, list):
            return mismatch("an array", value)
        item_types = type_.positions(len(value))
        if item_types is None:
            return [wrong_length(f"the items {spelling}", value)]
        found: list[Remark] = []
        for index, (item_type, item) in enumerate(zip(item_types, value, strict=True)):
            _add(found, index, checks[item_type](item))
        return _finished(found)

    return check


def wrong_length(expected: str, value: list[Json]) -> Remark:
    """Report an array that has too few or too many items."""
    return Rule.SCHEMA.violation(f"expected {expected}", detail=f", found {len(value)}")


def compile_object(
    fields: Mapping[str, Check],
    required: Sequence[str],
    indexes: Sequence[tuple[str | None, Check]],
    undeclared: Mapping[str, Remark],
) -> Check:
    """Make the check of an object.

    Each index is a pattern of keys, or None for all, with the check of their values.
    `undeclared` says what to remark on some keys that are no fields.
    """
    required_keys = frozenset(required)
    indexes = [(pattern, each) for pattern, each in indexes if each is not anything]

    def check_other(key: str, held: Json) -> Remarks:
        found = [undeclared[key]] if key in undeclared else []
        for pattern, check_value in indexes:
            if pattern is None or patterns.compiled(pattern).search(key):
                found += check_value(held)
        return found

    def check(value: Json) -> Remarks:
        if not isinstance(value, dict):
            return mismatch("an object", value)
        found: list[Remark] = []
        for key, held in value.items():
            check_field = fields.get(key)
            remarks = check_field(held) if check_field else check_other(key, held)
            if remarks:
                if held is None and check_field and key not in required_keys:
                    remarks = _advise_against_null(remarks)
                _add(found, key, remarks)
        if not value.keys() >= required_keys:
            missing = [key for key in required if key not in value]
            found += [
                Rule.SCHEMA.violation(f"the required key {key} is missing", key) for key in missing
            ]
        return _finished(found) if found else ()

    def check_only_kind(value: Json) -> Remarks:
        return () if isinstance(value, dict) else mismatch("an object", value)

    return check if fields or indexes or undeclared else check_only_kind


def _advise_against_null(remarks: Remarks) -> Remarks:
    """Replace the mismatch of an optional field that holds `null` with what to do about it."""
    for remark in remarks:
        if remark.severity == "violation":
            return [
                remark.rule.violation(f"{remark.reason}, found null; leave the key out instead")
            ]
    return remarks
