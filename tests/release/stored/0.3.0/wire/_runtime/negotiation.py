"""Decides which extensions are active between a client and a server (SEP-2133)."""

import importlib
import importlib.util
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from .base import Model, entries
from .decoding import validate
from .errors import INVALID_PARAMS, METHOD_NOT_FOUND, MISSING_CAPABILITY, ProtocolError
from .identifiers import ExtensionId
from .internals import generated_class
from .methods import Extension, ExtensionModule

_KEY = "extensions"
_Wanted = Iterable[str | ExtensionModule]


class Negotiated(NamedTuple):
    """Both sides' settings for one extension. `{}` means supported, with no settings."""

    client: dict[str, Any]
    server: dict[str, Any]


def _offered(capabilities: Model) -> dict[str, Any]:
    """Read the field, or on a revision without it the unknown key of that name."""
    if not isinstance(cast(object, capabilities), Model):
        raise TypeError(f"expected a capabilities model, not {capabilities!r:.80}")
    held = entries(capabilities).get(_KEY)
    offers = held if isinstance(held, dict) else {}
    return {key: value for key, value in offers.items() if isinstance(value, dict)}


def _generated(capabilities: Model, identifier: str) -> ExtensionModule | None:
    """Find the extension's module, if it was generated for the revision of a model."""
    home = generated_class(type(capabilities)).__module__
    package = f"{home.rpartition('.')[0]}.extensions"
    if importlib.util.find_spec(package) is None:
        return None
    name = importlib.import_module(package).MODULES.get(identifier)
    return cast(Any, importlib.import_module(f"{package}.{name}")) if name else None


def _named(wanted: _Wanted) -> dict[str, ExtensionModule | None]:
    if isinstance(wanted, str):
        raise TypeError(f"expected a list of extensions, such as [{wanted!r}]")
    found: dict[str, ExtensionModule | None] = {}
    for each in wanted:
        if isinstance(each, str):
            found.setdefault(str(ExtensionId(each)), None)
        else:
            found[each.EXTENSION.identifier] = each
    return found


def _with_empty_object(holder: Any, path: tuple[str, ...]) -> Any:
    """Return a model or a dict with `{}` at a path. The same one, if nothing is to be added."""
    held = entries(holder) if isinstance(holder, Model) else holder
    # Only the last two keys may be missing. A builder reports the lack of any other.
    if not path or not isinstance(held, dict) or (path[0] not in held and path[2:]):
        return holder
    inner = _with_empty_object(held.get(path[0], {}), path[1:])
    if inner is held.get(path[0]):
        return holder
    if isinstance(holder, Model):
        return holder.model_copy(update={path[0]: inner})
    return {**held, path[0]: inner}


def declaring(extension: Extension, name: str, params: object) -> object:
    """Return the params of a method, which declare its extension if it is a client's request."""
    method = extension.methods.get(name)
    if not method or method.kind != "request" or "client" not in method.senders:
        return params
    if not extension.declared_at:
        return params
    path = (*extension.declared_at, extension.identifier)
    declared = _with_empty_object(params, path)
    if declared is not params and extension.settings is not None:
        # Settings that have a required key cannot be made up.
        validate(extension.settings, {}, INVALID_PARAMS, ("params", *path))
    return declared


def negotiate(
    client: Model, server: Model, enable: _Wanted = (), require: _Wanted = ()
) -> dict[str, Negotiated]:
    """Return the extensions that are wanted here and that both sides support.

    Name an extension by its identifier or by its generated module. Raises `ProtocolError`
    if a side lacks a required one, or if its settings are not of the extension's type.
    """
    required = _named(require)
    ours, theirs = _offered(client), _offered(server)
    if missing := [name for name in required if name not in ours]:
        needed: dict[str, Any] = {name: {} for name in missing}
        raise ProtocolError(
            MISSING_CAPABILITY,
            f"The client does not support the required extension {', '.join(missing)}",
            {"requiredCapabilities": {_KEY: needed}},
        )
    if missing := [name for name in required if name not in theirs]:
        raise ProtocolError(
            METHOD_NOT_FOUND,
            f"The server does not support the required extension {', '.join(missing)}",
        )
    active: dict[str, Negotiated] = {}
    for name, given in (_named(enable) | required).items():
        if name in ours and name in theirs:
            active[name] = Negotiated(ours[name], theirs[name])
            module = given or _generated(client, name) or _generated(server, name)
            if module and (type_ := module.EXTENSION.settings) is not None:
                validate(type_, ours[name], INVALID_PARAMS, ("client", _KEY, name))
                validate(type_, theirs[name], INVALID_PARAMS, ("server", _KEY, name))
    return active
