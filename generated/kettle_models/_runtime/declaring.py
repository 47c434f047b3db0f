"""What `extensions=` does to a message: which extension it is of, and which ones it declares."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, TypeVar

from .base import Model, entries
from .decoding import validate
from .errors import INVALID_PARAMS
from .layout import layout_of
from .methods import Extension, ExtensionModule, Method
from .results import extension_of

_Module = TypeVar("_Module", bound=ExtensionModule)


def value_at(holder: object, path: Sequence[str]) -> Any:
    """Follow wire keys through models and dicts. Returns None if one of them is missing."""
    for key in path:
        if isinstance(holder, dict):
            holder = holder.get(key)
        elif holder is None or not isinstance(holder, Model):
            return None
        elif name := layout_of(type(holder)).python_names.get(key):
            holder = getattr(holder, name)
        else:
            holder = (holder.model_extra or {}).get(key)
    return holder


def with_value_at(holder: Any, path: Sequence[str], value: object) -> Any:
    """Return a copy of a model or a dict that has a value at the end of some wire keys."""
    if not path:
        return value
    held = entries(holder) if isinstance(holder, Model) else holder
    if not isinstance(held, dict):
        # Validation reports this later, with its path.
        return holder
    inner = with_value_at(held.get(path[0], {}), path[1:], value)
    if isinstance(holder, Model):
        return holder.model_copy(update={path[0]: inner})
    return {**held, path[0]: inner}


def _is_declared(extension: Extension, params: object) -> bool:
    path = (*extension.declared_at, extension.identifier)
    return bool(extension.declared_at) and value_at(params, path) is not None


def by_preference(extensions: Sequence[_Module], value: object) -> Sequence[_Module]:
    """Sort the listed extensions for some params or a result. The first with the method applies.

    The extension of a model's class comes first, and then those that the params declare.
    """
    # An identifier in place of a module is refused later, with advice.
    if len(extensions) < 2 or any(isinstance(each, str) for each in extensions):
        return extensions
    home = extension_of(type(value)) if isinstance(value, Model) else None

    def rank(module: _Module) -> int:
        if home is not None and module.EXTENSION.identifier == home.identifier:
            return 0
        return 1 if _is_declared(module.EXTENSION, value) else 2

    return sorted(extensions, key=rank)


def extension_to_write(
    extensions: Sequence[_Module], name: str, params: object
) -> _Module | None:
    """Return the extension whose method a message is written as, or None for the core.

    Raises `TypeError` if several have the method, and the params do not say which is meant.
    """
    having = [each for each in extensions if name in each.EXTENSION.methods]
    if not having:
        return None
    chosen = by_preference(having, params)[0]
    identifiers = dict.fromkeys(each.EXTENSION.identifier for each in having)
    is_ambiguous = len(identifiers) > 1 and isinstance(params, dict)
    if is_ambiguous and not _is_declared(chosen.EXTENSION, params):
        raise TypeError(
            f"{name!r} is a method of {' and '.join(identifiers)}; "
            "give its params as a model, or list only one of them in extensions="
        )
    return chosen


def capabilities_to_send(
    given: Any,
    extensions: Sequence[ExtensionModule],
    name: str,
    chosen: ExtensionModule | None,
) -> Any:
    """Return the capabilities of a client's request, with its extensions declared.

    `given` is what the caller gave, or None. It gains only the extension of the request's own
    method, `chosen`, so that a gateway never opts its client in to anything else.
    """
    to_declare = [] if chosen is None else [chosen]
    if given is None:
        to_declare += [e for e in extensions if name not in e.EXTENSION.methods]
    capabilities = {} if given is None and to_declare else given
    for extension in (module.EXTENSION for module in to_declare):
        path = (*extension.declared_at[-1:], extension.identifier)
        if extension.declared_at and value_at(capabilities, path) is None:
            settings = deepcopy(extension.client_settings)
            if not settings and extension.settings is not None:
                # If the settings have a required key, only the caller can give it.
                at = ("params", *extension.declared_at, extension.identifier)
                validate(extension.settings, settings, INVALID_PARAMS, at)
            capabilities = with_value_at(capabilities, path, settings)
    return capabilities


def with_declarations(
    params: object,
    extensions: Sequence[ExtensionModule],
    method: Method,
    chosen: ExtensionModule | None,
) -> object:
    """Return a message's params. Those of a client's request declare its extensions."""
    if not extensions or method.kind != "request" or "client" not in method.senders:
        return params
    path = extensions[0].EXTENSION.declared_at[:-1]
    # Params without `_meta` also lack the protocol version, which validation reports.
    if not path or value_at(params, path[:-1]) is None:
        return params
    given = value_at(params, path)
    capabilities = capabilities_to_send(given, extensions, method.name, chosen)
    if capabilities is given:
        return params
    return with_value_at(params, path, capabilities)
