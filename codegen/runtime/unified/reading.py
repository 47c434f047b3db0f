"""Parses a release's messages into unified classes.

A plain message is decoded once and validated once, by its unified class. Anything else goes to
the release's own parser, which alone decides what is refused, and in which words.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, cast

from ..base import Model, entries
from ..decoding import check_json, decode, validate
from ..deprecation import silently
from ..errors import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    ProtocolError,
    Violation,
    fault,
)
from ..layout import layout_of
from ..messages import address, call_of, decode_message
from ..results import extension_of, package_of, read_result
from .base import UnifiedModel
from .catalogue import name_of
from .lifting import to_unified
from .plain_reading import PlainReader
from .release import Release, Releases
from .scalar_writer import Json
from .tolerance import Removed, Tolerance, without


def _under(holder: Any, key: str | None) -> Any:
    if isinstance(holder, Model):
        return entries(holder).get(key or "")
    return holder.get(key) if isinstance(holder, dict) else None


def _move_under_result(error: ProtocolError) -> None:
    """Make the paths of a result's faults start at its response."""
    error.message = error.message.replace(" at $", " at $.result", 1)
    error.violations = tuple(
        Violation(f"$.result{path[1:]}", reason) for path, reason in error.violations
    )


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
        if own is None or _under(_under(request, "params"), key) is None:
            return None
        if not isinstance(result, dict) or key not in result:
            return None
        exact, _ = read_result(self.release.messages.rules, {"": own}, result)
        return to_unified(self.release, exact)


class Reader:
    """Reads the messages of all releases."""

    def __init__(self, releases: Releases) -> None:
        self._releases, self._catalogue = releases, releases.catalogue
        self._readers = {name: ReleaseReader(each) for name, each in releases.items()}

    def _reader(self, revision: str, message: object = None) -> ReleaseReader:
        try:
            return self._readers[self._releases[revision].name]
        except ProtocolError as error:
            address(error, message)
            raise

    @cached_property
    def _version_attribute(self) -> str | None:
        keys, meta = self._catalogue.version_keys, self._catalogue.request_meta
        return layout_of(meta).python_names.get(keys[0]) if keys and meta else None

    def revision_of(self, data: Any) -> str | None:
        """Return the version in a message's `_meta`. A message that is no JSON has none."""
        try:
            # This is all that it takes for a parsed request.
            meta = data.params.meta
            version = meta if meta is None else meta.__dict__[self._version_attribute]
            if type(version) is str or meta is None or not meta.__pydantic_extra__:
                return cast("str | None", version)
        except (AttributeError, KeyError):
            pass
        try:
            return self._named(data if isinstance(data, Model) else decode(data))
        except ProtocolError:
            return None

    def _named(self, message: Any) -> str | None:
        params = (
            message.get("params")
            if type(message) is dict
            else _under(message, "params")
        )
        meta = params.get("_meta") if type(params) is dict else _under(params, "_meta")
        for key in self._catalogue.version_keys if meta else ():
            version = meta.get(key) if type(meta) is dict else _under(meta, key)
            if isinstance(version, str):
                return version
        return None

    def message(
        self,
        data: object,
        revision: str | None,
        default: str | None,
        sender: str | None,
        extensions: Sequence[Any],
    ) -> Any:
        """Return the unified message, or a list of them for a batch."""
        if (revision is None) == (default is None):
            known = ", ".join(self._releases)
            raise TypeError(f"give either revision or default_revision, one of {known}")
        value = decode_message(data)
        if revision is None:
            named = self._named(value)
            revision = named if named is not None else default or ""
        reader = self._readers.get(revision) or self._reader(revision, value)
        if type(value) is dict and (value is not data or _is_json(value)):
            made = reader.plain.message(value, sender, extensions)
            if made is not None:
                return made
        return silently(reader.message, data, sender, extensions)

    def of_any_release(self, data: Json, likeliest: str) -> Any:
        """Read a message whose release is not known. A method that none has is the user's own."""
        method = data.get("method")
        if isinstance(method, str) and method not in self._catalogue.by_any_name:
            request, notification = self._catalogue.any_calls
            model = request if "id" in data else notification
            return silently(validate, model, data, INVALID_REQUEST)
        errors: list[ProtocolError] = []
        for revision in dict.fromkeys([likeliest, *reversed(self._releases)]):
            try:
                return self.message(data, None, revision, None, ())
            except ProtocolError as error:
                errors.append(error)
        raise next((e for e in errors if e.code != METHOD_NOT_FOUND), errors[0])

    def params(
        self,
        method: str,
        params: object,
        revision: str,
        sender: str | None,
        extensions: Sequence[Any],
    ) -> Any:
        """Return the unified params of a call whose envelope somebody else has read."""
        reader = self._reader(revision)
        listed = reader.release.unified_extensions(extensions)
        tables: list[Mapping[str, Any]] = [each.EXTENSION.methods for each in listed]
        tables.append(self._catalogue.by_any_name)
        known = next((table[method] for table in tables if method in table), None)
        is_request = known is None or known.kind == "request"
        try:
            given = reader.as_sent(decode(params))
            call = call_of(method, given, 0 if is_request else None)
            return self.message(call, revision, None, sender, extensions).params
        except ProtocolError as error:
            error.request_id, error.needs_response = None, is_request
            raise

    def result(
        self, method: str, data: object, revision: str, extensions: Sequence[Any]
    ) -> Any:
        """Return the unified result of a request."""
        reader = self._readers.get(revision) or self._reader(revision)
        try:
            value = decode(data)
        except ProtocolError as error:
            error.needs_response = False
            raise
        if type(value) is dict and (value is not data or _is_json(value)):
            made = reader.plain.result(method, value, extensions)
            if made is not None:
                return made
        return silently(reader.result, method, data, extensions)

    def response(
        self, asked: Any, data: object, revision: str, extensions: Sequence[Any]
    ) -> Any:
        """Return a whole response with its result in the method's class, or the error response."""
        method = asked if type(asked) is str else _under(asked, "method")
        if type(method) is not str:
            raise TypeError(f"expected a method's name or a request, not {asked!r:.80}")
        if isinstance(asked, Model) and not extensions and extension_of(type(asked)):
            extensions = [package_of(type(asked))]
        value = decode_message(data)
        reader = self._readers.get(revision) or self._reader(revision, value)
        if type(value) is dict and value is not data:
            made = reader.plain.response(method, value, extensions)
            if made is not None:
                return made
        return silently(self._any_response, reader, asked, method, data, extensions)

    def _any_response(
        self,
        reader: ReleaseReader,
        asked: object,
        method: str,
        data: object,
        extensions: Sequence[Any],
    ) -> Any:
        value = decode(reader.as_sent(data))
        value = entries(value) if isinstance(value, Model) else value
        try:
            if not isinstance(value, dict) or "method" in value:
                raise fault(INVALID_REQUEST, "a response is an object with no method")
            if "result" not in value:
                return reader.message(value, None, extensions)
            response = reader.message({**value, "result": {}}, None, extensions)
            try:
                result = reader.deferred_result(asked, value["result"])
                if result is None:
                    result = reader.result(
                        method, _not_text(value["result"]), extensions
                    )
            except ProtocolError as error:
                _move_under_result(error)
                raise
        except ProtocolError as error:
            address(error, value)
            raise
        return response.model_copy(update={"result": result})


def _not_text(result: object) -> object:
    """Keep a parser from decoding a result that is a string, which no result may be."""
    return None if isinstance(result, str) else result


def _is_json(value: Json) -> bool:
    try:
        check_json(value)
    except ProtocolError:
        return False
    return True
