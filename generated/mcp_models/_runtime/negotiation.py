"""Decides which extensions are active between a client and a server (SEP-2133)."""

import importlib
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NamedTuple, cast

from pydantic import ValidationError

from .base import Model, entries
from .decoding import validate, validator
from .deprecation import silently
from .errors import INVALID_PARAMS, METHOD_NOT_FOUND, MISSING_CAPABILITY, ProtocolError
from .identifiers import ExtensionId
from .internals import generated_class
from .methods import Extension, ExtensionModule
from .settings import EXTENSION_REVISIONS, EXTENSIONS_IN_CORE, REVISION_MODULES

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


def _package_of(capabilities: Model) -> str:
    """Return the name of the sub-package that a model is from: a revision's, or `unified`."""
    return str(generated_class(type(capabilities)).__module__).rpartition(".")[0]


def _revisions_in_use(client: Model, server: Model, revision: str | None) -> list[str]:
    """Return the revision that is given, or else those of the two models' classes."""
    if revision is None:
        modules = [_package_of(each).rpartition(".")[2] for each in (client, server)]
        return [name for name, module in REVISION_MODULES.items() if module in modules]
    if revision not in REVISION_MODULES:
        known = ", ".join(REVISION_MODULES)
        raise ValueError(f"no revision {revision!r}; there are {known}")
    return [revision]


def _generated(capabilities: Model, identifier: str) -> Extension | None:
    """Find an extension, if it was generated for the revision of a model."""
    package = f"{_package_of(capabilities)}.extensions"
    try:
        name = importlib.import_module(package).MODULES[identifier]
    except (ModuleNotFoundError, KeyError):
        return None
    return cast(Extension, importlib.import_module(f"{package}.{name}").EXTENSION)


def _by_identifier(wanted: _Wanted) -> dict[str, Extension | None]:
    if isinstance(wanted, str):
        raise TypeError(f"expected a list of extensions, such as [{wanted!r}]")
    found: dict[str, Extension | None] = {}
    for each in wanted:
        if isinstance(each, str):
            found.setdefault(str(ExtensionId(each)), None)
        else:
            found[each.EXTENSION.identifier] = each.EXTENSION
    return found


def _includes(given: Any, needed: Any) -> bool:
    """Tell whether JSON has all the keys and list items of other JSON, at any depth."""
    if isinstance(needed, dict) and isinstance(given, dict):
        return all(
            key in given and _includes(given[key], needed[key]) for key in needed
        )
    if isinstance(needed, list) and isinstance(given, list):
        return all(any(_includes(each, item) for each in given) for item in needed)
    return given == needed and isinstance(given, bool) == isinstance(needed, bool)


def _check_settings(extension: Extension, side: str, settings: object) -> None:
    """Refuse settings of the wrong type. A later version may add keys, so those pass."""
    try:
        silently(validator(extension.settings), settings)
    except ValidationError as error:
        # `Record<string, never>` is how a schema says that it knows no keys.
        if all(each["type"] == "never" for each in error.errors()):
            return
    at = (side, _KEY, extension.identifier)
    validate(extension.settings, settings, INVALID_PARAMS, at)


def negotiate(
    client: Model,
    server: Model,
    enable: _Wanted = (),
    require: _Wanted = (),
    *,
    revision: str | None = None,
) -> dict[str, Negotiated]:
    """Return the extensions that are wanted here and that both sides support.

    Name an extension by its generated module or by its identifier. Given the module, it is
    off unless the client's settings include its `client_settings`. It is also off in a
    `revision` that it is not for; a revision's own capabilities classes imply theirs. In a
    revision whose core has taken it in, it is always active.

    Raises `ProtocolError` if a required extension is off, or if settings have the wrong type.
    """
    required = _by_identifier(require)
    of_client, of_server = _offered(client), _offered(server)
    revisions = set(_revisions_in_use(client, server, revision))
    active: dict[str, Negotiated] = {}
    client_lacks: dict[str, Any] = {}
    for name, given in (_by_identifier(enable) | required).items():
        if revisions and revisions.issubset(EXTENSIONS_IN_CORE.get(name, ())):
            active[name] = Negotiated(of_client.get(name, {}), of_server.get(name, {}))
            continue
        is_for_revision = revisions.issubset(EXTENSION_REVISIONS.get(name, revisions))
        client_settings = of_client.get(name) if is_for_revision else None
        if client_settings is not None and name in of_server:
            known = given or _generated(client, name) or _generated(server, name)
            if known is not None and known.settings is not None:
                _check_settings(known, "client", client_settings)
                _check_settings(known, "server", of_server[name])
        needed = given.client_settings if given else {}
        if client_settings is None or not _includes(client_settings, needed):
            if name in required:
                client_lacks[name] = deepcopy(needed)
        elif name in of_server:
            active[name] = Negotiated(client_settings, of_server[name])
    if client_lacks:
        raise ProtocolError(
            MISSING_CAPABILITY,
            f"The client does not support the required extension {', '.join(client_lacks)}",
            {"requiredCapabilities": {_KEY: client_lacks}},
        )
    if missing := [name for name in required if name not in active]:
        raise ProtocolError(
            METHOD_NOT_FOUND,
            f"The server does not support the required extension {', '.join(missing)}",
        )
    return active
