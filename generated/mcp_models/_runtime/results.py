"""The protocol's rules for results: a tag picks the type, so no looser type can step in."""

import sys
from collections.abc import Collection, Mapping
from typing import Any, get_args

from .base import Model, entries, wire_names
from .decoding import validate
from .errors import INVALID_PARAMS, Steps, fault
from .internals import generated_class
from .methods import Extension, Extensions, Method, Rules


def classes_in(type_: Any) -> list[type[Model]]:
    """Return the class that a message's or a result's type is, or the classes in its union."""
    if isinstance(type_, type(Model)):
        return [type_]
    return [each for arm in get_args(type_) for each in classes_in(arm)]


def _declares(type_: Any, key: str) -> bool:
    return any(key in wire_names(each).values() for each in classes_in(type_))


def _extends(type_: Any, base: type) -> bool:
    return any(issubclass(each, base) for each in classes_in(type_))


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


def as_object(result: Model) -> dict[str, Any]:
    """A response holds a plain `Result`, whose parts may be of other classes."""
    return {
        key: held.model_dump(by_alias=True) if isinstance(held, Model) else held
        for key, held in entries(result).items()
    }


def read_result(
    rules: Rules, method: Method, extensions: Extensions, value: Any, at: Steps
) -> Any:
    """Validate a method's result. Between other parties its shape picks its type, not a tag."""
    value = as_object(value) if isinstance(value, Model) else value
    if not isinstance(value, dict):
        raise fault(INVALID_PARAMS, "a result is a JSON object", *at)
    key = rules.result_tag
    if key is None or method.is_between_others:
        type_ = method.result
    else:
        tag, types = value.get(key, rules.default_tag), method.results_with(extensions)
        _check_tag(rules, tag, types, value, at)
        type_ = types[tag]
    if key is not None and key not in value and _declares(type_, key):
        value = with_tag(rules, value)
    for name, base in rules.negative_is_zero.items():
        if name in value and _is_negative(value[name]) and _extends(type_, base):
            value = {**value, name: 0}
    return validate(type_, value, INVALID_PARAMS, at)


def with_tag(rules: Rules, value: Any, path: tuple[str, ...] = ()) -> Any:
    """Give the result at a path the default tag, if it has none. A list stands for its items."""
    if isinstance(value, list):
        return [with_tag(rules, item, path) for item in value]
    if not isinstance(value, dict) or rules.result_tag is None:
        return value
    if not path:
        return {rules.result_tag: rules.default_tag, **value}
    if path[0] not in value:
        return value
    return {**value, path[0]: with_tag(rules, value[path[0]], path[1:])}


def drop_tag(rules: Rules, result: Model) -> None:
    """Take the tag out of a response's plain `Result`, which could not be made without one."""
    for name, key in wire_names(type(result)).items():
        if key == rules.result_tag:
            del vars(result)[name]
            result.model_fields_set.discard(name)


def package_of(model: type[Model]) -> Any:
    """Return the module that exports a class: a revision's, or an extension's."""
    return sys.modules.get(generated_class(model).__module__.rpartition(".")[0])


def extension_of(model: type[Model]) -> Extension | None:
    """Return the extension that a class was generated for."""
    found = getattr(package_of(model), "EXTENSION", None)
    return found if isinstance(found, Extension) else None


def is_among(model: type[Model], *tables: Mapping[str, Any]) -> bool:
    """Tell whether a class is one of the results in some tables, which go by tag."""
    types = (type_ for table in tables for type_ in table.values())
    return any(issubclass(model, tuple(classes_in(type_))) for type_ in types)


def is_result_of(extension: Extension, model: type[Model]) -> bool:
    """Tell whether a class is one of an extension's results, which need not extend the core's."""
    own = (method.results for method in extension.methods.values())
    return is_among(model, *own, *extension.results.values())


def is_tagged(extension: Extension, model: type[Model]) -> bool:
    """Tell whether an extension's result goes to a client or a server, which expect a tag."""
    methods = extension.methods.values()
    own = (method.results for method in methods if not method.is_between_others)
    return is_among(model, *own, *extension.results.values())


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
