"""Reads a message through one release's own parser, and lifts it into the unified classes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from ..base import Model, entries
from ..decoding import decode
from ..errors import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    ProtocolError,
)
from ..messages import address
from ..results import read_result
from .base import UnifiedModel
from .catalogue import name_of
from .lifting import to_unified
from .plain_reading import PlainReader
from .release import Release
from .tolerance import Removed, Tolerance, without


def value_under(holder: Any, key: str | None) -> Any:
    """Return what a model or a dict has under a wire key, or None."""
    if isinstance(holder, Model):
        return entries(holder).get(key or "")
    return holder.get(key) if isinstance(holder, dict) else None


class ReleaseReader:
    """Reads the messages of one release."""

    def __init__(self, release: Release) -> None:
        self.release, self._catalogue = release, release.catalogue
        self.plain, self._tolerance = PlainReader(release), Tolerance(release)

    def _judged(
        self, read: Callable[[Any], Any], data: object, extensions: Sequence[Any]
    ) -> tuple[Any, Any]:
        """Call the release's own parser. Also returns what had to be kept from it."""
        try:
            return read(data), {}
        except ProtocolError as error:
            # A release's own extension module asks for that release's exact classes.
            is_exact = not all(map(self.release.releases.is_unified, extensions))
            if is_exact or error.code not in (INVALID_PARAMS, INVALID_REQUEST):
                raise
            value = decode(data)
            if not (removed := self._tolerance.find(value)):
                raise
        return read(without(value, removed)), removed

    def _lifted(self, exact: Model, removed: Removed, extensions: Sequence[Any]) -> Any:
        """Return the unified model. A release's own extension module gets its own classes."""
        home = type(exact).__module__.removesuffix("._models")
        if any(module.__name__ == home for module in extensions):
            return exact
        return to_unified(self.release, exact, removed)

    def as_sent(self, data: object) -> object:
        """Dump a unified model, which no release's parser would know."""
        if not isinstance(data, UnifiedModel):
            return data
        dumped = data.model_dump(by_alias=True)
        if self._catalogue.history:
            self._catalogue.history.as_sent(dumped, name_of(type(data)), self.release)
        return dumped

    def message(
        self, data: object, sender: str | None, extensions: Sequence[Any]
    ) -> Any:
        """Read a message, or a batch, through the release's own parser."""
        own = self.release.own_extensions(extensions)
        read = partial(self.release.messages.read, sender=sender, extensions=own)
        parsed, removed = self._judged(read, self.as_sent(data), extensions)
        try:
            if isinstance(parsed, list):
                return [
                    self._lifted(exact, removed.get(index, {}), extensions)
                    for index, (exact, _) in enumerate(parsed)
                ]
            return self._lifted(parsed[0], removed, extensions)
        except ProtocolError as error:
            address(error, decode(data))
            raise

    def result(self, method: str, data: object, extensions: Sequence[Any]) -> Any:
        """Read a result through the release's own parser."""
        own = self.release.own_extensions(extensions, data)
        if known := self._catalogue.by_any_name.get(method):
            method = known.name_in(self.release.name)
        read = partial(self.release.messages.read_result, method, extensions=own)
        (exact, _), removed = self._judged(read, self.as_sent(data), extensions)
        try:
            return self._lifted(exact, removed, extensions)
        except ProtocolError as error:
            error.needs_response = False
            raise

    def deferred_result(self, request: object, result: object) -> Any:
        """Read the answer that a request has asked for in place of its result, if this is one."""
        key, name = self.release.table.deferred or ("", "")
        own = self.release.own_class(name) if name else None
        if own is None or value_under(value_under(request, "params"), key) is None:
            return None
        if not isinstance(result, dict) or key not in result:
            return None
        exact, _ = read_result(self.release.messages.rules, {"": own}, result)
        return to_unified(self.release, exact)
