"""What the two sides of a session have declared that they can do."""

from functools import lru_cache

from codegen.protocol import conventions, requirements
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.findings import Remark, Remarks, note, under
from codegen.traffic.members import JsonObject, object_at, text_at

_KNOWN = frozenset(requirements.CLIENT_CAPABILITY.values())
_MOST_NAMES = 100


@lru_cache
def _shared(names: frozenset[str]) -> frozenset[str]:
    """Return one copy of equal sets, since every open request holds one."""
    return names


class Capabilities:
    """The declarations of one session."""

    def __init__(self) -> None:
        self._of_handshake: frozenset[str] | None = None
        self._client_extensions: set[str] = set()
        self._server_extensions: set[str] | None = None
        self._experiments: set[str] = set()

    def of_request(
        self, method: str | None, params: JsonObject, rulebook: Rulebook
    ) -> frozenset[str] | None:
        """Take what a request declares, and return what a server may then ask of the client.

        Returns None if the log does not say.
        """
        meta = object_at(params, conventions.META_KEY)
        if method == requirements.HANDSHAKE:
            declared = object_at(params, requirements.CAPABILITIES)
            self._of_handshake = self._client_declares(declared, rulebook)
        elif conventions.CAPABILITIES_KEY in meta:
            return self._client_declares(object_at(meta, conventions.CAPABILITIES_KEY), rulebook)
        return self._of_handshake

    def _client_declares(self, declared: JsonObject, rulebook: Rulebook) -> frozenset[str]:
        for identifier in object_at(declared, conventions.EXTENSIONS_FIELD):
            rulebook.turn_on(identifier)
            if len(self._client_extensions) < _MOST_NAMES:
                self._client_extensions.add(identifier)
        self._take_experiments(declared)
        return _shared(_KNOWN.intersection(declared))

    def server_declares(self, declared: JsonObject) -> None:
        """Take a server's capabilities."""
        self._server_extensions = set(object_at(declared, conventions.EXTENSIONS_FIELD))
        self._take_experiments(declared)

    def _take_experiments(self, declared: JsonObject) -> None:
        if len(self._experiments) < _MOST_NAMES:
            self._experiments.update(object_at(declared, requirements.EXPERIMENTAL_CAPABILITIES))

    def possible_source(self, word: str, rulebook: Rulebook) -> str | None:
        """Name something declared, whose schema is not at hand, that may define an unknown word.

        The word is a method or the tag of a result.
        """
        extensions = self._client_extensions - rulebook.extensions
        if self._server_extensions is not None:
            extensions &= self._server_extensions
        experiments = {name for name in self._experiments if name and name in word}
        return min(experiments or extensions, default=None)


def check_asked(method: str | None, declared: frozenset[str] | None) -> Remarks:
    """Remark on a request for something that the client has not declared."""
    needed = requirements.CLIENT_CAPABILITY.get(method or "")
    if needed is None or declared is None or needed in declared:
        return ()
    return [
        note(f"the client has not declared the capability {needed}, so it may refuse", "method")
    ]


def check_input_requests(result: JsonObject, declared: frozenset[str] | None) -> Remarks:
    """Do the same for the requests inside a result."""
    found: list[Remark] = []
    for key, request in object_at(result, requirements.INPUT_REQUESTS).items():
        if isinstance(request, dict):
            found += under(key, check_asked(text_at(request, "method"), declared))
    return under(requirements.INPUT_REQUESTS, found)
