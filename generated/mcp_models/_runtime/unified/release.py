"""One release, as the unified models see it: its table, its classes and its parsers."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import Any

from ..base import Model
from ..declaring import by_preference
from ..errors import ProtocolError, clip
from ..importing import import_module
from ..messages import Messages
from ..methods import ExtensionModule
from .catalogue import Catalogue, find_class, name_of
from .methods import releases_in_span
from .tables import Table


class Release:
    """A release. Its modules are imported when they are first needed."""

    def __init__(self, name: str, releases: "Releases") -> None:
        self.name = name
        self.releases, self.catalogue = releases, releases.catalogue
        self._module = self.catalogue.modules[name]
        self.package = f"{self.catalogue.package.rpartition('.')[0]}.{self._module}"
        self.has = cache(self._has)
        self.own_class = cache(self._own_class)
        self._applying = cache(self._find_extensions)

    @cached_property
    def table(self) -> Table:
        """What the parsers and the builders need to know of the release."""
        return self.catalogue.table_of(self.name)

    def module_for(self, name: str, prefix: str) -> Any:
        """Return the `_to_*.py` or `_from_*.py` of the core or extension that a class is in."""
        extension = name.rpartition(".")[0]
        home = f".extensions.{extension}" if extension else ""
        return import_module(f"{self.catalogue.package}{home}.{prefix}{self._module}")

    @cached_property
    def writer(self) -> Any:
        """The writer with the default options. It keeps nothing, so all calls can share it."""
        return self.module_for("", "_to_").Writer(self)

    def writer_for(
        self,
        fill: Mapping[str, object] | None,
        strict: bool,
        on_change: object,
        extensions: Sequence[Any],
    ) -> Any:
        """Check a caller's options, and return a writer that has them."""
        if not (fill or strict or extensions) and on_change is None:
            return self.writer
        fill = self.catalogue.checked_fill(fill) if fill else None
        notes: list[Any] | None = [] if strict or on_change is not None else None
        kind = type(self.writer)
        return kind(self, fill, strict, notes, on_change, tuple(extensions))

    @property
    def class_names(self) -> list[str]:
        """The names of all unified classes of the core."""
        models = vars(import_module(f"{self.catalogue.package}._models"))
        return [n for n, each in models.items() if getattr(each, "__name__", "") == n]

    @cached_property
    def messages(self) -> Messages:
        """The release's own parsers and builders."""
        module = import_module(f"{self.package}._methods")
        messages: Messages = module._MESSAGES
        return messages

    def _has(self, name: str) -> bool:
        """Tell whether the release has a unified class."""
        about, extension = self.catalogue.about(name), name.rpartition(".")[0]
        if extension not in ("", *self.table.extensions.values(), *self.table.in_core):
            return False
        return bool(
            releases_in_span([self.name], about.since, about.until, about.without)
        )

    def _own_class(self, name: str) -> type[Model] | None:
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

    @cached_property
    def in_core(self) -> Sequence[Any]:
        """The unified module of each extension that the release's core has taken in."""
        return [self._unified_module(home) for home in self.table.in_core]

    def _unified_module(self, home: str) -> Any:
        return import_module(f"{self.catalogue.package}.extensions.{home}")

    def unified_extensions(self, given: Sequence[Any]) -> Sequence[Any]:
        """Return the unified modules that apply: those listed, and those that are in the core."""
        return self._applying(tuple(given)) if given else self.in_core

    def _find_extensions(self, given: Sequence[Any]) -> Sequence[Any]:
        homes = (
            self.table.extensions[m.EXTENSION.identifier]
            for m in self._listed_for_it(given)
        )
        return [*map(self._unified_module, homes), *self.in_core]

    def _listed_for_it(self, given: Sequence[Any]) -> list[Any]:
        for module in given:
            if isinstance(module, str):
                raise TypeError(f"give the generated module of {module}, not its name")
        return [
            module
            for module in given
            if module.EXTENSION.identifier in self.table.extensions
            and (
                module.EXTENSION.revision == self.name
                or self.releases.is_unified(module)
            )
        ]

    def own_extensions(
        self, given: Sequence[Any], value: object = None
    ) -> list[ExtensionModule]:
        """Return the release's own module for each extension that applies to it.

        If `value` is a model of one of them, that one comes first.
        """
        listed = by_preference(self._listed_for_it(given), value)
        homes = (self.table.extensions[each.EXTENSION.identifier] for each in listed)
        modules: list[Any] = [
            import_module(f"{self.package}.extensions.{home}") for home in homes
        ]
        return modules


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

    def to_answer(self, name: str, outcome: object) -> Release:
        """Return the release for a response to an unknown revision, which can only be an error."""
        return self[max(self) if isinstance(outcome, ProtocolError) else name]

    def is_unified(self, module: Any) -> bool:
        """Tell whether an extension's module is one of `unified.extensions`."""
        return getattr(module, "__name__", "").startswith(f"{self.catalogue.package}.")

    def home_of(self, model: object) -> Release:
        """Return the release that a model's class is from."""
        for base in type(model).__mro__ if isinstance(model, Model) else ():
            for release in self.values():
                if base.__module__.startswith(f"{release.package}."):
                    return release
        known = f"a unified model or one of {', '.join(self)}"
        given = f"{type(model).__module__}.{type(model).__name__}"
        raise TypeError(f"expected {known}, not {given}")
