"""One release, as the unified models see it: its table, its classes and its parsers."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from ..base import Model, wire_names
from ..decoding import validator
from ..errors import ProtocolError, clip
from ..messages import Messages
from ..methods import ExtensionModule
from .base import UnifiedModel
from .catalogue import Catalogue, find_class, name_of
from .history import Change, Move, name_in
from .methods import among
from .tables import DROP_QUIETLY, Holds, Key, Table


@dataclass(frozen=True)
class Form:
    """What the tables say of one class and its bases, for one release."""

    name: str
    model: type[Model] | None
    attributes: Mapping[str, str]
    """The Python name of each field, by wire name."""
    keys: Mapping[str, Key]
    holds: Mapping[str, Holds]
    changes: Mapping[str, Sequence[Change]]
    moves: Sequence[Move]


class Release:
    """A release. Its modules are imported when they are first needed."""

    def __init__(self, name: str, releases: "Releases") -> None:
        self.name = name
        self.releases, self.catalogue = releases, releases.catalogue
        self._module = self.catalogue.modules[name]
        self.package = f"{self.catalogue.package.rpartition('.')[0]}.{self._module}"
        self._forms: dict[str, Form] = {}

    @cached_property
    def table(self) -> Table:
        """How the release differs from the unified classes."""
        module = f"{self.catalogue.package}._to_{self._module}"
        table: Table = importlib.import_module(module).TABLE
        return table

    @cached_property
    def messages(self) -> Messages:
        """The release's own parsers and builders."""
        module = importlib.import_module(f"{self.package}._methods")
        messages: Messages = module._MESSAGES
        return messages

    def form(self, name: str) -> Form:
        """Gather a class's entries, of which its own win over those of its bases."""
        if name not in self._forms:
            family = self.catalogue.family(name)
            abouts = [self.catalogue.about(each) for each in family]
            keys = [self.table.keys.get(each, {}) for each in family]
            model = self.catalogue.model(name)
            if model is self.catalogue.any_result:
                keys.append(dict.fromkeys(self.table.not_in_results, DROP_QUIETLY))
            names = wire_names(model) if model else {}
            self._forms[name] = Form(
                name,
                model,
                attributes={key: attribute for attribute, key in names.items()},
                keys={key: rule for each in keys for key, rule in each.items()},
                holds={
                    k: h for n in family for k, h in self.catalogue.holds(n).items()
                },
                changes={k: c for each in abouts for k, c in each.changes.items()},
                moves=abouts[-1].moves,
            )
        return self._forms[name]

    def has(self, name: str) -> bool:
        """Tell whether the release has a unified class."""
        about, extension = self.catalogue.about(name), name.rpartition(".")[0]
        if extension and extension not in self.table.extensions.values():
            return False
        return bool(among([self.name], about.since, about.until, about.without))

    def own_class(self, name: str) -> type[Model] | None:
        """Return the release's own class for a unified one."""
        if not self.has(name):
            return None
        return find_class(self.package, self.table.names.get(name, name))

    def unified_name(self, own: type[Model]) -> str | None:
        """Return the name of the unified class for one of the release's own."""
        for base in own.__mro__:
            if base.__module__.startswith(f"{self.package}."):
                name = self._unified_names.get(name_of(base), name_of(base))
                if self.own_class(name) is base and self.catalogue.model(name):
                    return name
        return None

    @cached_property
    def _unified_names(self) -> Mapping[str, str]:
        return {own: name for name, own in self.table.names.items()}

    def takes(self, name: str, key: str, value: object) -> bool:
        """Tell whether the release's own class takes a JSON value under a unified key."""
        own = self.own_class(name)
        key = name_in(self.name, key, self.form(name).changes.get(key, ()))
        if own is None or key not in wire_names(own).values():
            return False
        try:
            validator(own)({key: value})
        except ValidationError as error:
            return all(each["loc"][:1] != (key,) for each in error.errors())
        return True

    def own_extensions(self, given: Sequence[Any]) -> list[ExtensionModule]:
        """Return the release's own module for each extension that applies to it."""
        found = []
        for module in given:
            if isinstance(module, str):
                raise TypeError(f"give the generated module of {module}, not its name")
            extension = module.EXTENSION
            home = self.table.extensions.get(extension.identifier)
            if extension.revision == self.name:
                found.append(module)
            elif home and self.releases.is_unified(module):
                own = importlib.import_module(f"{self.package}.extensions.{home}")
                found.append(own)
        return found

    def unified_extension(self, module: ExtensionModule) -> Any:
        """Return the unified module for one of the release's own extensions."""
        home = self.table.extensions[module.EXTENSION.identifier]
        return importlib.import_module(f"{self.catalogue.package}.extensions.{home}")


class Releases(dict[str, Release]):
    """The releases of a package, oldest first. Asking for another raises the protocol's error."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        super().__init__({name: Release(name, self) for name in catalogue.modules})

    def __missing__(self, name: object) -> Release:
        if not isinstance(name, str):
            known = ", ".join(self)
            raise TypeError(f"the revision must be one of {known}, not {name!r:.80}")
        data = {"supported": list(self), "requested": name}
        message = f"Unsupported protocol version {clip(name, 60)!r}"
        raise ProtocolError(self.catalogue.unsupported_version, message, data)

    def check_fill(self, fill: Mapping[str, object]) -> None:
        """Refuse a key that no release has. A default would silently take its place."""
        for key in fill:
            if key not in self._fillable and key not in self._wire_names.values():
                advice = f"no release has {key!r}"
                if meant := self._wire_names.get(key):
                    advice = f"write {meant!r}, not {key!r}"
                raise TypeError(f"fill= takes wire names: {advice}")

    @cached_property
    def _fillable(self) -> frozenset[str]:
        found = set[str]()
        for release in self.values():
            found.update(*release.table.keys.values())
        for about in self.catalogue.classes.values():
            for changes in about.changes.values():
                found.update(each.was for each in changes if each.was)
        return frozenset(found)

    @cached_property
    def _wire_names(self) -> Mapping[str, str]:
        found, pending = dict[str, str](), [UnifiedModel]
        for model in pending:
            pending += model.__subclasses__()
            for name, info in model.model_fields.items():
                found[name] = info.alias or name
        return found

    def is_unified(self, module: Any) -> bool:
        """Tell whether an extension's module is one of `unified.extensions`."""
        return str(module.__name__).startswith(f"{self.catalogue.package}.")

    def home_of(self, model: object) -> Release:
        """Return the release that a model's class is from."""
        for base in type(model).__mro__ if isinstance(model, Model) else ():
            for release in self.values():
                if base.__module__.startswith(f"{release.package}."):
                    return release
        known = f"a unified model or one of {', '.join(self)}"
        given = f"{type(model).__module__}.{type(model).__name__}"
        raise TypeError(f"expected {known}, not {given}")
