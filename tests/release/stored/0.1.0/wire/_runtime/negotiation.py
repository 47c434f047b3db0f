"""Decides which extensions are active between a client and a server (SEP-2133)."""

import importlib
import importlib.util
from collections.abc import Iterable
from typing import Any, NamedTuple, cast

from pydantic import TypeAdapter, ValidationError

from . import errors
from .base import Model, entries
from .deprecation import is_generated
from .errors import ProtocolError
from .identifiers import ExtensionId
from .methods import ExtensionModule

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
    held: Any = entries(capabilities).get(_KEY)
    offers = cast("dict[str, Any]", held if isinstance(held, dict) else {})
    return {key: value for key, value in offers.items() if isinstance(value, dict)}


def _generated(capabilities: Model, identifier: str) -> ExtensionModule | None:
    """Find the extension's module, if it was generated for the revision of a model."""
    home = next(
        c.__module__ for c in type(capabilities).__mro__ if is_generated(c.__module__)
    )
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


def _check(module: ExtensionModule, side: str, settings: dict[str, Any]) -> None:
    extension = module.EXTENSION
    try:
        if extension.settings is not None:
            TypeAdapter(extension.settings).validate_python(settings)
    except ValidationError as error:
        faults = errors.faults_of(error, settings, (side, _KEY, extension.identifier))
        raise errors.refusal(errors.INVALID_PARAMS, faults) from None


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
            errors.MISSING_CAPABILITY,
            f"The client does not support the required extension {', '.join(missing)}",
            {"requiredCapabilities": {_KEY: needed}},
        )
    if missing := [name for name in required if name not in theirs]:
        raise ProtocolError(
            errors.METHOD_NOT_FOUND,
            f"The server does not support the required extension {', '.join(missing)}",
        )
    active: dict[str, Negotiated] = {}
    for name, given in (_named(enable) | required).items():
        if name in ours and name in theirs:
            active[name] = Negotiated(ours[name], theirs[name])
            if module := given or _generated(client, name) or _generated(server, name):
                _check(module, "client", ours[name])
                _check(module, "server", theirs[name])
    return active
