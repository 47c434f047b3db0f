"""Checks of unions, which report on the arm that the sender most likely meant."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from codegen.model.types import Json, Scalar
from codegen.traffic.checks.scalars import Check, mismatch
from codegen.traffic.findings import Remarks, Rule, count_violations, either, show, under

_MOST_CHOICES = 12


class Arm(NamedTuple):
    """One alternative of a union."""

    check: Check
    kinds: Sequence[type]
    """The Python classes of its values."""
    description: str
    keys: frozenset[str] = frozenset()
    """The fields, if it is an object."""
    tags: Mapping[str, Sequence[Scalar]] = {}
    """The required fields that hold only literals, with those."""


def compile_union(arms: Sequence[Arm], hint: Callable[[str, Scalar], str]) -> Check:
    """Make the check of a union. `hint` may add a few words about a tag that no arm has."""
    expected = _choices([arm.description for arm in arms])
    by_kind: dict[type, list[Arm]] = {}
    for arm in arms:
        for kind in arm.kinds:
            by_kind.setdefault(kind, []).append(arm)
    checks: dict[type, Check] = {}
    for kind, rivals in by_kind.items():
        if kind is dict:
            checks[kind] = _by_tag(rivals, hint)
        elif kind is list or len(rivals) == 1:
            checks[kind] = _by_best_fit(rivals)
        else:
            checks[kind] = _by_any_fit(rivals, expected)

    def check(value: Json) -> Remarks:
        check_kind = checks.get(type(value))
        return check_kind(value) if check_kind else mismatch(expected, value)

    return check


def _choices(descriptions: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(descriptions))
    if len(distinct) > _MOST_CHOICES:
        distinct[_MOST_CHOICES:] = [f"one of {len(distinct) - _MOST_CHOICES} more"]
    return either(distinct) if distinct else "no value here"


def _by_any_fit(arms: Sequence[Arm], expected: str) -> Check:
    def check(value: Json) -> Remarks:
        for arm in arms:
            if not arm.check(value):
                return ()
        return mismatch(expected, value)

    return check


def _by_best_fit(arms: Sequence[Arm]) -> Check:
    if len(arms) == 1:
        return arms[0].check

    def check(value: Json) -> Remarks:
        tried = []
        for arm in arms:
            remarks = arm.check(value)
            if not remarks:
                return ()
            violations = count_violations(remarks)
            unknown_keys = len(value.keys() - arm.keys) if isinstance(value, dict) else 0
            tried.append(((violations > 0, unknown_keys, violations), remarks))
        _, best = min(tried, key=lambda each: each[0])
        return best

    return check


def _by_tag(arms: Sequence[Arm], hint: Callable[[str, Scalar], str]) -> Check:
    """Choose among objects by a field that all of them fix, if there is one."""
    shared = [key for key in arms[0].tags if all(key in arm.tags for arm in arms)]
    telling = [key for key in shared if any(arm.tags[key] != arms[0].tags[key] for arm in arms)]
    if not telling:
        return _by_best_fit(arms)
    key = telling[0]
    by_tag: dict[Scalar, list[Arm]] = {}
    for arm in arms:
        for tag in arm.tags[key]:
            by_tag.setdefault(tag, []).append(arm)
    checks = {tag: _by_best_fit(rivals) for tag, rivals in by_tag.items()}
    expected = _choices([show(tag) for arm in arms for tag in arm.tags[key]])

    def check(value: Json) -> Remarks:
        if not isinstance(value, dict) or key not in value:
            return [
                Rule.SCHEMA.violation(
                    f"the required key {key} is missing; expected {expected}", key
                )
            ]
        tag = value[key]
        if isinstance(tag, (dict, list)) or tag is None:
            return under(key, mismatch(expected, tag))
        if check_arm := checks.get(tag):
            return check_arm(value)
        return [
            Rule.SCHEMA.violation(f"expected {expected}, found {show(tag)}{hint(key, tag)}", key)
        ]

    return check
