"""What the two sides of a session have declared that they can do."""

from functools import lru_cache

from codegen.protocol import conventions, prose_rules, requirements
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.findings import Remark, Remarks, Rule, show, under
from codegen.traffic.members import JsonObject, object_at, text_at
from codegen.traffic.pairing import Request

_KNOWN = frozenset(requirements.CLIENT_CAPABILITY.values())
_SAMPLING = requirements.CLIENT_CAPABILITY[requirements.SAMPLE]
_ELICITATION = requirements.CLIENT_CAPABILITY[requirements.ELICIT]
_SAMPLING_TOOLS = f"{_SAMPLING}.{requirements.SAMPLING_TOOLS}"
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
        self.server_lacks_logging = False
        """Whether the server has listed its capabilities, and logging is not among them."""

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
        names = _core_names(declared)
        for identifier in object_at(declared, conventions.EXTENSIONS_FIELD):
            rulebook.turn_on(identifier)
            if identifier in rulebook.extensions:
                names.add(identifier)
            if len(self._client_extensions) < _MOST_NAMES:
                self._client_extensions.add(identifier)
        self._take_experiments(declared)
        return _shared(frozenset(names))

    def server_declares(self, declared: JsonObject, rulebook: Rulebook) -> None:
        """Take a server's capabilities. The revision may not be the one that the client offered."""
        for identifier in self._client_extensions:
            rulebook.turn_on(identifier)
        self._server_extensions = set(object_at(declared, conventions.EXTENSIONS_FIELD))
        self.server_lacks_logging = requirements.LOGGING_CAPABILITY not in declared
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


def _core_names(declared: JsonObject) -> set[str]:
    """Return the capabilities that a request may need, and their parts, as in `sampling.tools`."""
    names = declared.keys() & _KNOWN
    if _SAMPLING in names and requirements.SAMPLING_TOOLS in object_at(declared, _SAMPLING):
        names.add(_SAMPLING_TOOLS)
    if _ELICITATION in names:
        modes = requirements.ELICITATION_MODES
        for mode in object_at(declared, _ELICITATION).keys() & modes or modes[:1]:
            names.add(f"{_ELICITATION}.{mode}")
    return names


def _needed_part(call: JsonObject, declared: frozenset[str]) -> str | None:
    method, params = call["method"], object_at(call, "params")
    if method == requirements.SAMPLE and params.keys() & requirements.SAMPLING_TOOL_KEYS:
        return _SAMPLING_TOOLS
    form, url = requirements.ELICITATION_MODES
    if method == requirements.ELICIT and params.get("mode") == url:
        return f"{_ELICITATION}.{url}"
    if method == requirements.ELICIT and _ELICITATION in declared:
        return f"{_ELICITATION}.{form}"
    return None


def check_asked(call: JsonObject, declared: frozenset[str] | None, rulebook: Rulebook) -> Remarks:
    """Remark on a request for something that the client has not declared."""
    method = text_at(call, "method") or ""
    needed = requirements.CLIENT_CAPABILITY.get(method)
    if needed is None or declared is None or method not in rulebook.methods:
        return ()
    part = None
    if prose_rules.CAPABILITY_PARTS.applies_to(rulebook.schema):
        part = _needed_part(call, declared)
    if (part or needed) in declared:
        return ()
    reason = f"the client has not declared the capability {part or needed}"
    if prose_rules.DECLARED_CAPABILITIES.applies_to(rulebook.schema):
        return [Rule.CAPABILITY.violation(reason, "method")]
    return [Rule.CAPABILITY.note(f"{reason}, so it may refuse", "method")]


def check_result(result: JsonObject, request: Request, rulebook: Rulebook) -> Remarks:
    """Do the same for a result that is not the plain one, and for the requests inside it."""
    declared, tag = request.client_capabilities, rulebook.tag_of(result)
    needed = rulebook.extension_of_result.get((request.method, tag))
    if needed and declared is not None and needed not in declared:
        reason = f"a result of type {show(tag)} needs a request that declares {needed}"
        return [Rule.CAPABILITY.violation(reason, conventions.RESULT_TAG)]
    return check_input_requests(result, declared, rulebook)


def check_input_requests(
    holder: JsonObject, declared: frozenset[str] | None, rulebook: Rulebook
) -> Remarks:
    """Do the same for the requests inside a result or a task."""
    found: list[Remark] = []
    for key, call in object_at(holder, requirements.INPUT_REQUESTS).items():
        if isinstance(call, dict):
            found += under(key, check_asked(call, declared, rulebook))
    return under(requirements.INPUT_REQUESTS, found)
