"""The protocol's rules for results: a tag picks the type, so no looser type can step in."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_args

from .base import Model, entries, wire_names
from .decoding import check_json, decode, validate
from .errors import INVALID_PARAMS, fault
from .methods import Method, Rules


@cache
def _classes(type_: Any) -> list[type[Model]]:
    """Return the class that a result's type is, or the classes in its union."""
    if isinstance(type_, type(Model)):
        return [type_]
    return [each for arm in get_args(type_) for each in _classes(arm)]


def _declares(type_: Any, key: str) -> bool:
    return any(key in wire_names(each).values() for each in _classes(type_))


def _check_keys(rules: Rules, tag: str, result: dict[str, Any], *at: str) -> None:
    needed = rules.needs_one_of.get(tag)
    if needed and all(result.get(key) is None for key in needed):
        reason = f"a result of type {tag!r} needs {' or '.join(needed)}"
        raise fault(INVALID_PARAMS, reason, *at)


def read_result(
    rules: Rules, types: Mapping[str, Any], data: object
) -> tuple[Any, dict[str, Any]]:
    """Validate a result as one of a method's types. Also returns its amended JSON object."""
    value = decode(data)
    if value is data:
        check_json(value)
        if isinstance(value, Model):
            # A response holds a plain `Result`, whose parts may be of other classes.
            value = {
                key: held.model_dump() if isinstance(held, Model) else held
                for key, held in entries(value).items()
            }
    if not isinstance(value, dict):
        raise fault(INVALID_PARAMS, "a result is a JSON object")
    if rules.result_tag is None:
        type_ = next(iter(types.values()))
    else:
        tag = value.get(rules.result_tag, rules.default_tag)
        if not isinstance(tag, str) or tag not in types:
            expected = " or ".join(map(repr, types))
            raise fault(INVALID_PARAMS, f"Input should be {expected}", rules.result_tag)
        _check_keys(rules, tag, value)
        type_ = types[tag]
        if rules.result_tag not in value and _declares(type_, rules.result_tag):
            value = {rules.result_tag: tag, **value}
    for key in rules.negative_is_zero:
        number = value.get(key, 0)
        if type(number) in (int, float) and number < 0 and _declares(type_, key):
            value = {**value, key: 0}
    return validate(type_, value, INVALID_PARAMS), value


def check_built(rules: Rules, methods: Mapping[str, Method], result: object) -> None:
    """Refuse to send a result whose tag would make `read_result` refuse it."""
    value = entries(result) if isinstance(result, Model) else result
    if rules.result_tag is None or not isinstance(value, dict):
        return
    tag = value.get(rules.result_tag, rules.default_tag)
    if not isinstance(tag, str):
        return
    fitting = {
        each
        for method in methods.values()
        for each, type_ in method.results.items()
        if type_ is not rules.any_result and type_ in type(result).__mro__
    }
    if fitting and tag not in fitting:
        expected = " or ".join(map(repr, sorted(fitting)))
        reason = f"Input should be {expected} in a {type(result).__name__}"
        raise fault(INVALID_PARAMS, reason, "result", rules.result_tag)
    _check_keys(rules, tag, value, "result")
