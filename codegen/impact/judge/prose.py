"""Judges uses by the rules that no schema holds: those of the contract."""

from collections.abc import Iterator
from dataclasses import dataclass

from codegen.impact.findings import DEPRECATED_RULE, Cause
from codegen.impact.judge.wording import Wording
from codegen.impact.uses.use import Access, ErrorCodeUse
from codegen.protocol import conventions
from codegen.protocol.contract import Contract
from codegen.protocol.deprecated_features import HTTP_SSE


@dataclass(frozen=True, slots=True)
class Prose:
    """The rules that the new revision has, and the old one lacks."""

    old: Contract
    new: Contract
    wording: Wording

    def of_method(self, method: str) -> Iterator[Cause]:
        """Yield a cause if a notification now needs a subscription."""
        before, now = self.old.subscriptions, self.new.subscriptions
        is_new = method in self.new.methods and not (before and before.needs_id(method))
        if now and method in now.filter_keys and is_new:
            message = self.wording.subscription(method, now)
            yield Cause("review", "requirement-changed", method, message)

    def of_code(self, use: ErrorCodeUse) -> Iterator[Cause]:
        """Yield a cause if a code may no longer be sent. It is still right to expect it."""
        before, now = self.old.error_codes, self.new.error_codes
        was_forbidden = use.code in before.retired or before.is_undefined(use.code)
        if (use.code in now.retired or now.is_undefined(use.code)) and not was_forbidden:
            is_sent = use.access is Access.WRITES
            message = self.wording.code(use.code, now.retired.get(use.code), is_sent=is_sent)
            yield Cause(
                "breaking" if is_sent else "review", "error-removed", str(use.code), message
            )

    def of_sse_transport(self) -> Iterator[Cause]:
        """Yield a cause if the new revision deprecates the HTTP+SSE transport."""
        schema = self.wording.protocol.new.schema
        if HTTP_SSE.since and conventions.is_as_new_as(schema, HTTP_SSE.since):
            message = self.wording.deprecated_feature(HTTP_SSE)
            yield Cause("deprecated", DEPRECATED_RULE, "HTTP+SSE", message)
