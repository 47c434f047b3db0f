"""Builds the JSON-RPC messages of one revision. Its parser judges each one."""

from typing import Any

from . import results
from .base import Model
from .declaring import extension_to_write, with_declarations
from .decoding import as_dict, check_json
from .deprecation import with_warnings
from .errors import ProtocolError, encodable, error_object
from .methods import Extension, Extensions
from .parsing import Parser


def call_of(name: str, params: object, id: object) -> dict[str, Any]:
    """Return a request's or a notification's keys, without those that are not given."""
    parts = {"jsonrpc": "2.0", "id": id, "method": name, "params": params}
    return {key: held for key, held in parts.items() if held is not None}


class Messages(Parser):
    """The parsers and the builders of one revision."""

    def build(
        self, name: str, params: object, id: object, extensions: Extensions
    ) -> Any:
        """Return a whole request or notification."""
        method = self._method(name, extensions)
        chosen = extension_to_write(extensions, name, params)
        if chosen is not None:
            method = chosen.EXTENSION.methods[name]
        if method is not None:
            params = with_declarations(params, extensions, method, chosen)
        return self._built(call_of(name, params, id), [chosen] if chosen else [])

    def respond(
        self,
        id: object,
        outcome: object,
        null_id: bool = False,
        method: str | None = None,
        extensions: Extensions = (),
    ) -> Any:
        """Return the whole response that carries a result or an error."""
        message: dict[str, Any] = {"jsonrpc": "2.0", "id": id}
        if isinstance(outcome, ProtocolError):
            message["error"] = encodable(error_object(outcome))
            check_json(message)
        else:
            needs_tag = True
            if isinstance(outcome, Model) and (home := self._extension_of(outcome)):
                check_json(outcome, encode=False)
                needs_tag = results.is_tagged(home, type(outcome))
                outcome = results.as_object(outcome)
            if method is not None:
                needs_tag = not self._request(method, extensions).is_between_others
            message["result"] = outcome
            if not needs_tag:
                check_json(message, encode=False)
                return with_warnings(self.others_response, message, ())
            results.check_built(self.rules, type(outcome), as_dict(outcome))
        response = self._built(message, ())
        if null_id and not response.has_field("id"):
            # The schema has no null here, so it can be written only as an unknown key.
            response.model_extra["id"] = None
        return response

    def _extension_of(self, result: Model) -> Extension | None:
        """Return the extension of a result that does not extend the core's."""
        base = self.result_response.model_fields["result"].annotation
        if isinstance(base, type(Model)) and isinstance(result, base):
            return None
        extension = results.extension_of(type(result))
        if extension is None or extension.revision != self.revision:
            return None
        return extension if results.is_result_of(extension, type(result)) else None

    def _built(self, message: dict[str, Any], extensions: Extensions) -> Any:
        check_json(message, encode=False)
        return with_warnings(self.from_json, message, extensions)
