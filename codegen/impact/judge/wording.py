"""Says in plain words what an edit means for a line of code, and what to do about it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from codegen.diff.changes import Change
from codegen.diff.edits import fields, methods, python, types
from codegen.impact.protocol import Protocol
from codegen.model.schema import Field
from codegen.model.spelling import spell
from codegen.model.types import UNKNOWN
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Deprecation
from codegen.protocol.methods import Method

_STEM_LENGTH = 6
"""Words that start with this many equal letters are related, as `subscribe` and `subscriptions`."""


def _route(route: Iterable[Field], field: Field) -> str:
    return ".".join(each.name for each in (*route, field))


@dataclass(frozen=True, slots=True)
class Wording:
    """Writes the messages for one pair of revisions."""

    protocol: Protocol
    extensions: Mapping[str, str]
    """The identifier of the extension that provides a method, by the method's name."""

    @property
    def _new(self) -> str:
        return self.protocol.new.schema.name

    @property
    def _remove(self) -> str:
        return f"Remove this, or keep it only for peers on {self.protocol.old.schema.name}."

    def change(self, change: Change) -> str:
        """Describe an edit to something that the line uses."""
        new, path = self._new, change.path
        match change.edit:
            case methods.MethodRemoved(method=method):
                return f"{new} removes the {method.kind} `{method.name}`. {self._instead(method)}"
            case methods.SenderRemoved(method=method, sender=sender):
                return f"In {new}, a {sender} no longer sends `{method.name}`. {self._remove}"
            case methods.MethodKindChanged(new=method):
                return f"In {new}, `{method.name}` is a {method.kind}. Send and handle it as one."
            case methods.MethodNowEmbedded(method=method):
                return (
                    f"In {new}, `{method.name}` is no message of its own, and travels only inside "
                    "a result. Return it as an input request, and read the answer from the retry."
                )
            case methods.MethodNoLongerEmbedded(method=method):
                return (
                    f"In {new}, `{method.name}` no longer travels in a result. Send it by itself."
                )
            case methods.ErrorRemoved(name=name, code=code):
                return f"{new} removes the error {code}, `{name}`. {self._remove}"
            case fields.FieldRemoved():
                return f"{new} removes the field `{path}`. {self._remove}"
            case fields.FieldRenamed(old=old, new=renamed):
                return f"{new} renames the field `{old.path}`. Use `{renamed.name}`."
            case fields.FieldNowOptional():
                return f"In {new}, `{path}` may be absent. Check that this code allows for that."
            case fields.FieldsMoved(move=move):
                moves = [
                    f"`{_route(move.new_route, after)}` for `{_route(move.old_route, before)}`"
                    for before, after in move.fields
                ]
                return f"{new} moves fields of `{path}`. Use {', '.join(moves)}."
        return self._python_change(change)

    def _python_change(self, change: Change) -> str:
        new = self._new
        match change.edit:
            case python.TypeRenamed(old=old, new=renamed):
                return f"{new} renames the type `{old}`. Use `{renamed}`."
            case python.TypeKindChanged(name=name, is_now_class=is_now_class):
                kind = "a class" if is_now_class else "a plain type, and no longer a class"
                return f"In {new}, `{name}` is {kind}. Check how this code builds and reads it."
            case python.AttributeRemoved(owner=owner, name=name):
                return f"In {new}, `{owner}` has no attribute or keyword `{name}`. {self._remove}"
            case python.AttributeRenamed(owner=owner, name=name, new_name=renamed):
                return f"{new} renames the attribute `{owner}.{name}`. Use `{renamed}`."
            case python.ConstantChanged(old=old, new=changed):
                return (
                    f"In {new}, `{old.name}` is {changed.value!r}, and no longer {old.value!r}. "
                    "Check that this code uses the value of the revision in use."
                )
        return f"{new} removes `{change.path}`. {self._remove}"

    def _instead(self, method: Method) -> str:
        if method.name in self.extensions:
            return f"Move to the extension {self.extensions[method.name]}, which now provides it."
        if method.name in conventions.HANDSHAKE_METHODS:
            return (
                "There is no handshake: each request says in its `_meta` what the handshake did. "
                f"{self._remove}"
            )
        last_word = method.name.rpartition("/")[2]
        for added in self.protocol.new.methods.values():
            is_new = added.name not in self.protocol.old.methods
            if is_new and (added.kind, added.senders) == (method.kind, method.senders):
                words = [word for word in re.split(r"\W", added.name) if len(word) >= _STEM_LENGTH]
                if any(word[:_STEM_LENGTH] in last_word for word in words):
                    return f"See whether the new `{added.name}` takes its place."
        return self._remove

    def missing(self, change: Change, key: str) -> str:
        """Describe a key that the line leaves out."""
        match change.edit:
            case python.KeywordNowRequired(owner=owner, name=name):
                return f"In {self._new}, `{owner}` needs the keyword `{name}`. Pass it."
            case fields.FieldAdded(field=field) | fields.FieldNowRequired(field=field):
                expected = spell(self.protocol.new.schema, field.type)
                return f"{self._new} requires `{change.path}`. Add `{key}` ({expected})."
        return f"{self._new} requires `{change.path}`. Add `{key}`."

    def gained(self, change: Change, edit: types.TypeEdit) -> str:
        """Describe values that a reader may now get."""
        schema = self.protocol.new.schema
        if isinstance(edit, types.TypeWidened) or not edit.gained:
            what = "be any JSON value" if edit.new == UNKNOWN else f"be {spell(schema, edit.new)}"
        else:
            what = "also be " + " or ".join(spell(schema, arm) for arm in edit.gained)
        subject = f"an item of `{change.path}`" if edit.inside else f"`{change.path}`"
        return f"In {self._new}, {subject} may {what}. Check that this code handles that."

    def lost(self, change: Change, edit: types.TypeEdit, *, is_refused: bool) -> str:
        """Describe values that a writer may no longer send."""
        subject = f"an item of `{change.path}`" if edit.inside else f"`{change.path}`"
        allowed = spell(self.protocol.new.schema, edit.new)
        action = "Use another value." if is_refused else "Check that this value always fits."
        return f"In {self._new}, {subject} allows only {allowed}. {action}"

    def deprecation(self, record: Deprecation) -> str:
        """Describe a deprecation, with its SEP and its earliest removal."""
        method = self.protocol.method_of(record.subject.name) if not record.subject.field else None
        feature = f"`{method}` ({record.feature})" if method else f"`{record.feature}`"
        return f"{feature} is {record.status}. " + " ".join(self._advice(record))

    def _advice(self, record: Deprecation) -> list[str]:
        advice = ["Plan to stop using it."]
        if record.url:
            advice.append(f"See {record.url}")
        elif record.advice:
            advice.append(" ".join(record.advice.split()))
        return advice
