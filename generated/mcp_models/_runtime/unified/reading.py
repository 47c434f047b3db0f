"""Parses a release's messages into unified classes.

A plain message is decoded once and validated once, by its unified class. Anything else goes to
the release's own parser, which alone decides what is refused, and in which words. That parser
gets the bytes decoded anew, since a validator of the user's may have changed the first value.
"""

from functools import cached_property
from typing import Any, cast

from ..addressing import address
from ..base import Model
from ..declaring import by_preference, value_at
from ..decoding import ENCODED, decode, validate
from ..deprecation import silently
from ..errors import INVALID_REQUEST, METHOD_NOT_FOUND, ProtocolError
from ..layout import layout_of
from ..messages import call_of
from ..methods import Extensions, method_named
from ..results import extension_of, package_of
from ..settings import META_KEY
from . import plain_reading, release_reading
from .release import Releases


class Reader:
    """Reads the messages of all releases."""

    def __init__(self, releases: Releases) -> None:
        self._releases, self._catalogue = releases, releases.catalogue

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
            return self._named(decode(data) if isinstance(data, ENCODED) else data)
        except ProtocolError:
            return None

    def _named(self, message: Any) -> str | None:
        # This runs for every message, so it reads plain dicts without a call.
        if type(message) is dict and type(params := message.get("params")) is dict:
            meta = params.get(META_KEY)
        else:
            meta = value_at(message, ("params", META_KEY))
        for key in self._catalogue.version_keys if meta else ():
            version = meta.get(key) if type(meta) is dict else value_at(meta, (key,))
            if isinstance(version, str):
                return version
        return None

    def message(
        self,
        data: object,
        revision: str | None,
        default: str | None,
        sender: str | None,
        extensions: Extensions,
    ) -> Any:
        """Return the unified message, or a list of them for a batch."""
        if (revision is None) is (default is None):
            known = ", ".join(self._releases)
            raise TypeError(f"give either revision or default_revision, one of {known}")
        value = data
        try:
            value = decode(data)
            named = self._named(value) if revision is None else revision
            release = self._releases[(default or "") if named is None else named]
            made = plain_reading.message(release, value, sender, extensions)
            if made is not None:
                return made
            value = decode(data)
            return silently(release_reading.message, release, value, sender, extensions)
        except ProtocolError as error:
            address(error, value)
            raise

    def of_any_release(self, data: dict[str, Any], likeliest: str) -> Any:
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
        extensions: Extensions,
    ) -> Any:
        """Return the unified params of a call whose envelope somebody else has read."""
        release = self._releases[revision]
        applying = release.unified_extensions(extensions)
        known = method_named(method, self._catalogue.by_any_name, applying)
        is_request = known is None or known.kind == "request"
        try:
            given = decode(params) if isinstance(params, ENCODED) else params
            given = release_reading.as_sent(release, given)
            call = call_of(method, given, 0 if is_request else None)
            return self.message(call, revision, None, sender, extensions).params
        except ProtocolError as error:
            error.request_id, error.needs_response = None, is_request
            raise

    def result(
        self, method: str, data: object, revision: str, extensions: Extensions
    ) -> Any:
        """Return the unified result of a request."""
        release = self._releases[revision]
        try:
            value = decode(data)
            if type(value) is not dict:
                extensions = by_preference(extensions, value)
                value = release_reading.as_sent(release, value)
            made = plain_reading.result(release, method, value, extensions)
            if made is not None:
                return made
            value = decode(data)
            return silently(release_reading.result, release, method, value, extensions)
        except ProtocolError as error:
            error.needs_response = False
            raise

    def response(
        self, asked: Any, data: object, revision: str, extensions: Extensions
    ) -> Any:
        """Return a whole response with its result in the method's class, or the error response."""
        method = asked
        if type(asked) is not str:
            method = value_at(asked, ("method",))
            if type(method) is not str:
                expected = "expected a method's name or a request"
                raise TypeError(f"{expected}, not {asked!r:.80}")
            extensions = _extensions_of(asked, extensions)
        value = data
        try:
            value = decode(data)
            release = self._releases[revision]
            made = plain_reading.response(release, method, value, extensions)
            if made is not None:
                return made
            value, read = decode(data), release_reading.response
            return silently(read, release, asked, method, value, extensions)
        except ProtocolError as error:
            address(error, value)
            raise


def _extensions_of(request: object, listed: Extensions) -> Extensions:
    """Put a request's own extension first. A model tells it even if none is listed."""
    if not isinstance(request, Model):
        return by_preference(listed, value_at(request, ("params",)))
    if not listed and extension_of(type(request)):
        return [package_of(type(request))]
    return by_preference(listed, request)
