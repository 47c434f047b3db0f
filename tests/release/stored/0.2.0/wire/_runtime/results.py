"""The protocol's rules for results: a tag picks the type, so no looser type can step in."""

from collections.abc import Collection, Mapping
from typing import Any, get_args

from .base import Model, entries, wire_names
from .decoding import check_json, decode, validate
from .errors import INVALID_PARAMS, Steps, fault
from .methods import Rules


def _classes(type_: Any) -> list[type[Model]]:
    """Return the class that a result's type is, or the classes in its union."""
    if isinstance(type_, type(Model)):
        return [type_]
    return [each for arm in get_args(type_) for each in _classes(arm)]


def _declares(type_: Any, key: str) -> bool:
    return any(key in wire_names(each).values() for each in _classes(type_))


def _extends(type_: Any, base: type) -> bool:
    return any(issubclass(each, base) for each in _classes(type_))


def _is_negative(value: object) -> bool:
    return isinstance(value, (int, float)) and value < 0


def _check_tag(
    rules: Rules, tag: Any, allowed: Collection[str], result: dict[str, Any], at: Steps
) -> None:
    if not isinstance(tag, str) or tag not in allowed:
        reason = f"Input should be {' or '.join(map(repr, allowed))}"
        raise fault(INVALID_PARAMS, reason, *at, str(rules.result_tag))
    needed = rules.needs_one_of.get(tag)
    if needed and all(result.get(key) is None for key in needed):
        reason = f"a result of type {tag!r} needs {' or '.join(needed)}"
        raise fault(INVALID_PARAMS, reason, *at)


def _as_object(result: Model) -> dict[str, Any]:
    """A response holds a plain `Result`, whose parts may be of other classes."""
    return {
        key: held.model_dump() if isinstance(held, Model) else held
        for key, held in entries(result).items()
    }


def read_result(
    rules: Rules, types: Mapping[str, Any], data: object
) -> tuple[Any, dict[str, Any]]:
    """Validate a result as one of a method's types. Also returns its amended JSON object."""
    decoded = decode(data)
    if decoded is data:
        check_json(data)
        decoded = _as_object(data) if isinstance(data, Model) else data
    if not isinstance(decoded, dict):
        raise fault(INVALID_PARAMS, "a result is a JSON object")
    value: dict[str, Any] = decoded
    if (key := rules.result_tag) is None:
        type_ = next(iter(types.values()))
    else:
        tag = value.get(key, rules.default_tag)
        _check_tag(rules, tag, types, value, ())
        type_ = types[tag]
        if key not in value and _declares(type_, key):
            value = {key: tag, **value}
    for key, base in rules.negative_is_zero.items():
        if key in value and _is_negative(value[key]) and _extends(type_, base):
            value = {**value, key: 0}
    return validate(type_, value, INVALID_PARAMS), value


def check_built(rules: Rules, model: type, result: object) -> None:
    """Refuse to send a result whose tag would make `read_result` refuse it."""
    if rules.result_tag is None or not isinstance(result, dict):
        return
    tag = result.get(rules.result_tag, rules.default_tag)
    known = [each for each in model.__mro__ if each in rules.tags_by_class]
    if known:
        _check_tag(rules, tag, rules.tags_by_class[known[0]], result, ("result",))
    elif isinstance(tag, str):
        _check_tag(rules, tag, [tag], result, ("result",))
