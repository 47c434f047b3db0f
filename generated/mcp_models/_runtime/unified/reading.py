"""Parses a release's messages into unified classes.

A plain message is decoded once and validated once, by its unified class. Anything else goes to
the release's own parser, which alone decides what is refused, and in which words.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from ..base import Model, entries
from ..declaring import by_preference
from ..decoding import check_json, decode, validate
from ..deprecation import silently
from ..errors import (
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    ProtocolError,
    fault,
    move_under,
)
from ..layout import layout_of
from ..messages import address, call_of, decode_message
from ..results import extension_of, package_of
from .release import Releases
from .release_reading import ReleaseReader, value_under
from .scalar_writer import Json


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
            else value_under(message, "params")
        )
        meta = (
            params.get("_meta")
            if type(params) is dict
            else value_under(params, "_meta")
        )
        for key in self._catalogue.version_keys if meta else ():
            version = meta.get(key) if type(meta) is dict else value_under(meta, key)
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
        # The release that finds the least fault is most likely the sender's.
        raise min(errors, key=lambda e: (e.code == METHOD_NOT_FOUND, len(e.violations)))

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
        method = asked if type(asked) is str else value_under(asked, "method")
        if type(method) is not str:
            raise TypeError(f"expected a method's name or a request, not {asked!r:.80}")
        if isinstance(asked, Model) and not extensions and extension_of(type(asked)):
            extensions = [package_of(type(asked))]
        elif len(extensions) > 1 and type(asked) is not str:
            is_model = isinstance(asked, Model)
            extensions = by_preference(
                extensions, asked if is_model else value_under(asked, "params")
            )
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
                move_under(error, "result")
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
