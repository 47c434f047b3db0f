"""Decides which revision each message is judged by."""

from collections.abc import Callable, Sequence

from codegen.model.schema import is_date
from codegen.model.types import Json
from codegen.protocol import conventions, requirements
from codegen.traffic.checks.catalogue import Catalogue
from codegen.traffic.checks.rulebook import Rulebook
from codegen.traffic.findings import Remark, Remarks, Rule, Step, show
from codegen.traffic.members import JsonObject, text_at
from codegen.traffic.pairing import Request

_META_VERSION = ("params", conventions.META_KEY, conventions.VERSION_KEY)
_AGREED_VERSION = ("result", requirements.HANDSHAKE_VERSION)
_STATELESS_KEYS = (conventions.VERSION_KEY, conventions.CAPABILITIES_KEY)
_MOST_NOTES = 100


def _has_handshake(rulebook: Rulebook) -> bool:
    return requirements.HANDSHAKE in rulebook.methods


class Negotiation:
    """Follows the revisions that a log names. A SOURCE, if there is one, overrules them."""

    def __init__(self, catalogue: Catalogue) -> None:
        rulebooks = {
            revision.schema.name: Rulebook(revision, catalogue.releases)
            for revision in catalogue.revisions
        }
        self._source = rulebooks[catalogue.source] if catalogue.source else None
        self._named = {name: each for name, each in rulebooks.items() if each.schema.date}
        self._newest_first = list(reversed((self._named or rulebooks).values()))
        self._with_handshake = [each for each in self._newest_first if _has_handshake(each)]
        self._without_handshake = [each for each in self._newest_first if not _has_handshake(each)]
        self.agreed: Rulebook | None = None
        """The revision of the session's handshake. Until the answer, that is the offered one."""
        self._last_used: Rulebook | None = None
        self._noted: set[str] = set()
        self.remarks: list[Remark] = []
        """What there is to say about the latest choices. The caller empties it."""

    @property
    def in_force(self) -> Rulebook | None:
        """The revision of a message that does not name one."""
        return self._source or self._last_used

    @property
    def is_settled(self) -> bool:
        """Whether a handshake or the user has chosen the revision."""
        return self.agreed is not None or self._source is not None

    def for_request(self, method: str | None, meta: JsonObject) -> Rulebook:
        """Choose for a request, given the `_meta` of its params."""
        named = text_at(meta, conventions.VERSION_KEY)
        if method == requirements.PROBE and (probed := self._for_probe(named)):
            return probed
        if named is not None and self.agreed and self._is_stray(named, meta):
            reason = f"{show(named)} is no known revision, so the agreed {self.agreed.name} applies"
            self._note_once(reason, *_META_VERSION)
            self._last_used = self.agreed
        elif named is not None:
            self._last_used = self._for_named(named)
        elif self.agreed:
            self._last_used = self.agreed
        elif self.in_force is None and not meta.keys().isdisjoint(_STATELESS_KEYS):
            return self._assume(lambda each: not _has_handshake(each))
        return self.for_notification(method)

    def for_answer(self, request: Request) -> Rulebook:
        """Choose for the answer to a request, which may have been sent before the agreement."""
        if request.names_revision:
            return request.rulebook
        return self.agreed or request.rulebook

    def for_notification(self, method: str | None) -> Rulebook:
        """Choose for a call that names no revision."""
        return self.in_force or self._assume(lambda each: method in each.methods)

    def for_batch(self) -> Rulebook:
        """Choose for a batch as a whole."""
        return self.in_force or self._assume(lambda each: each.contract.batches)

    def for_lone_result(self, result: Json) -> Rulebook:
        """Choose for a result whose request is not in the log."""
        is_tagged = isinstance(result, dict) and conventions.RESULT_TAG in result
        return self.in_force or self._assume(
            lambda each: is_tagged == bool(each.contract.result_tags)
        )

    def for_error(self, code: Json, request: Request | None) -> Rulebook:
        """Choose for an error. One that precedes any agreement may be a newer server's refusal."""
        rulebook = self.for_answer(request) if request else self.in_force
        if rulebook and (self._source or self.agreed or rulebook.error_codes.has_type(code)):
            return rulebook
        for newer in self._without_handshake:
            if newer.error_codes.has_type(code):
                return newer
        return rulebook or self._assume(lambda each: each.error_codes.has_type(code))

    def offer(self, version: str | None) -> Rulebook:
        """Start a handshake. The version is only an offer, so any will do."""
        offered = [each for each in self._with_handshake if each.name == version]
        self.agreed = self._source or [*offered, *self._with_handshake, *self._newest_first][0]
        self._last_used = self.agreed
        return self.agreed

    def agree(self, version: str | None) -> None:
        """Take the version in the answer to a handshake. Without one, the offer stands."""
        if version is None:
            return
        rulebook = self.offer(version)
        if self._is_called(rulebook, version):
            return
        if not is_date(version) and not self._source:
            self.remarks.append(
                Rule.REVISION.violation(f"{show(version)} is no revision", *_AGREED_VERSION)
            )
        elif version in self._named and self._named[version] in self._without_handshake:
            reason = f"{version} has no handshake, so a handshake cannot agree on it"
            self.remarks.append(Rule.REVISION.violation(reason, *_AGREED_VERSION))
        else:
            self._note_substitute(version, rulebook, _AGREED_VERSION)

    def end_handshake(self, then: Rulebook | None) -> None:
        """Forget the handshake, which has failed or belongs to an earlier session."""
        self.agreed, self._last_used = None, then

    def take_remarks(self) -> Remarks:
        """Return the remarks, and forget them."""
        remarks, self.remarks = self.remarks, []
        return remarks

    def _for_probe(self, named: str | None) -> Rulebook | None:
        """A probe may fail, so it commits the log to nothing, and even an old SOURCE allows it."""
        if self._source and requirements.PROBE in self._source.methods:
            return None
        having = [each for each in self._newest_first if requirements.PROBE in each.methods]
        return next((each for each in having if each.name == named), having[0] if having else None)

    def _is_stray(self, version: str, meta: JsonObject) -> bool:
        """Tell whether a version in `_meta` is no sign of a request from outside the session."""
        is_stateless = is_date(version) and conventions.CAPABILITIES_KEY in meta
        return version not in self._named and not is_stateless

    def _for_named(self, version: str) -> Rulebook:
        rulebook = self._source or self._named.get(version)
        rulebook = rulebook or [*self._without_handshake, *self._newest_first][0]
        if not self._is_called(rulebook, version):
            self._note_substitute(version, rulebook, _META_VERSION)
        return rulebook

    def _is_called(self, rulebook: Rulebook, version: str) -> bool:
        schema = rulebook.schema
        return version == (schema.date or conventions.declared_version(schema))

    def _assume(self, suits: Callable[[Rulebook], bool]) -> Rulebook:
        """Choose the newest revision that suits. A message that names none needs a handshake."""
        candidates = [*self._with_handshake, *self._without_handshake]
        rulebook = next(filter(suits, candidates), candidates[0])
        self._note_once(
            f"nothing so far names a revision, so {rulebook.name} is assumed; "
            "give a SOURCE to choose one"
        )
        return rulebook

    def _note_substitute(self, version: str, rulebook: Rulebook, place: Sequence[Step]) -> None:
        named = version if is_date(version) else show(version)
        if self._source:
            self._note_once(f"the log names {named}, but is judged by {rulebook.name}", *place)
        else:
            self._note_once(f"{named} is no known revision, so {rulebook.name} is assumed", *place)

    def _note_once(self, reason: str, *place: Step) -> None:
        if reason not in self._noted and len(self._noted) < _MOST_NOTES:
            self._noted.add(reason)
            self.remarks.append(Rule.REVISION.note(reason, *place))
