"""Says in plain words what an edit means for a line of code, and what to do about it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from codegen.diff.changes import Change
from codegen.diff.edits import fields, methods, python, types
from codegen.impact import sdk
from codegen.impact.protocol import Protocol
from codegen.model.schema import Field
from codegen.model.spelling import spell
from codegen.model.types import UNKNOWN, Json
from codegen.protocol import conventions
from codegen.protocol.contract import Subscriptions
from codegen.protocol.deprecated_features import Feature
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
    def _old(self) -> str:
        return self.protocol.old.schema.name

    @property
    def _new(self) -> str:
        return self.protocol.new.schema.name

    @property
    def _keep(self) -> str:
        return f"Keep this for peers on {self._old}, and do without it for newer ones."

    def _by_peer(self, spelling: str) -> str:
        return f"Use {spelling} only with peers on {self._new}, since older ones would lose it."

    def question(self, edit: fields.FieldRenamed) -> str:
        """Describe a rename that `unified` can follow, once it is told that it is one."""
        return (
            f"{self._new} has `{edit.new.path}` in place of `{edit.old.path}`. If they mean the "
            f'same, keep this line and add `same = ["{edit.old.path}", "{edit.new.path}"]` to '
            "`[[tool.mcp-typegen.conversions]]`, so that peers on both revisions get the value."
        )

    def renamed(self, earlier: Json, later: Json) -> str:
        """Describe a method or a literal that `conversions` gives another name."""
        return (
            f"{self._new} renames `{earlier}` to `{later}`. `unified` reads both as `{later}`, so "
            "compare with that. Without `unified`, choose by the peer's revision."
        )

    def unlisted(self, change: Change, value: Json) -> str:
        """Describe a value that an open type no longer lists."""
        return f"In {self._new}, `{change.path}` no longer lists `{value}`. Check what replaces it."

    def _in_the_sdk(self, method: str) -> str:
        advice = sdk.table().instead.get(method)
        is_mcp = conventions.is_mcp(self.protocol.new.schema)
        return f" With `mcp` 2.x, {advice}" if advice and is_mcp else ""

    def handler(self, change: Change) -> str:
        """Describe an edit that leaves a handler to older peers."""
        message = (
            f"Only peers on {self._old} call this handler of `{change.path}`, and those on "
            f"{self._new} never do. Keep it while you serve the older ones."
        )
        return message + self._successor(change.path)

    def subscription(self, method: str, rules: Subscriptions) -> str:
        """Describe a notification that now has to be asked for."""
        return (
            f"In {self._new}, `{method}` reaches only a client that asked for it, with "
            f"`{rules.filter_keys[method]}` in `{rules.listen}`. Keep this for peers on "
            f"{self._old}, and check that newer ones subscribe.{self._in_the_sdk(method)}"
        )

    def code(self, code: int, successor: int | None, *, is_sent: bool) -> str:
        """Describe an error code that may no longer be sent."""
        if successor is None:
            return f"{self._new} reserves the error code {code} for itself. Use another one."
        advice = f"Send {successor}." if is_sent else f"Newer peers send and expect {successor}."
        return f"{self._new} retires the error code {code}. {advice}"

    def change(self, change: Change) -> str:
        """Describe an edit to something that the line uses."""
        new, path = self._new, change.path
        match change.edit:
            case methods.MethodRemoved(method=method):
                removal = f"{new} removes the {method.kind} `{method.name}`. {self._keep}"
                return removal + self._successor(method.name)
            case methods.SenderRemoved(method=method, sender=sender):
                return f"In {new}, a {sender} no longer sends `{method.name}`. {self._keep}"
            case methods.MethodKindChanged(new=method):
                return f"In {new}, `{method.name}` is a {method.kind}. Send and handle it as one."
            case methods.MethodNowEmbedded(method=method):
                return (
                    f"In {new}, `{method.name}` is no message of its own, and travels only inside "
                    "a result. Return it as an input request, and read the answer from the retry."
                    f"{self._in_the_sdk(method.name)}"
                )
            case methods.MethodNoLongerEmbedded(method=method):
                return (
                    f"In {new}, `{method.name}` no longer travels in a result. Send it by itself."
                )
            case methods.ErrorRemoved(name=name, code=code):
                return f"{new} removes the error {code}, `{name}`. {self._keep}"
            case fields.FieldRemoved():
                return f"{new} removes the field `{path}`. {self._keep}"
            case fields.FieldRenamed(old=old, new=renamed):
                return f"{new} renames the field `{old.path}`. {self._by_peer(f'`{renamed.name}`')}"
            case fields.FieldNowOptional():
                return f"In {new}, `{path}` may be absent. Check that this code allows for that."
            case fields.FieldsMoved(move=move):
                moves = [
                    f"`{_route(move.new_route, after)}` for `{_route(move.old_route, before)}`"
                    for before, after in move.fields
                ]
                return f"{new} moves fields of `{path}`. {self._by_peer(', '.join(moves))}"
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
                return f"In {new}, `{owner}` has no attribute or keyword `{name}`. {self._keep}"
            case python.AttributeRenamed(owner=owner, name=name, new_name=renamed):
                return f"{new} renames the attribute `{owner}.{name}`. Use `{renamed}`."
            case python.ConstantChanged(old=old, new=changed):
                return (
                    f"In {new}, `{old.name}` is {changed.value!r}, and no longer {old.value!r}. "
                    "Check that this code uses the value of the revision in use."
                )
        return f"{new} removes `{change.path}`. {self._keep}"

    def _successor(self, name: str) -> str:
        """Return the sentences on what takes a method's place, each after a space."""
        if name in self.extensions:
            return f" The extension {self.extensions[name]} now provides it."
        return self._new_way(self.protocol.methods[name]) + self._in_the_sdk(name)

    def _new_way(self, method: Method) -> str:
        if method.name in conventions.HANDSHAKE_METHODS:
            return " Each request now says in its `_meta` what the handshake did."
        last_word = method.name.rpartition("/")[2]
        for added in self.protocol.new.methods.values():
            is_new = added.name not in self.protocol.old.methods
            if is_new and (added.kind, added.senders) == (method.kind, method.senders):
                words = [word for word in re.split(r"\W", added.name) if len(word) >= _STEM_LENGTH]
                if any(word[:_STEM_LENGTH] in last_word for word in words):
                    return f" See whether the new `{added.name}` takes its place."
        return ""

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
        action = (
            "Newer peers need another value."
            if is_refused
            else "Check that this value always fits."
        )
        return f"In {self._new}, {subject} allows only {allowed}. {action}"

    def deprecation(self, record: Deprecation) -> str:
        """Describe a deprecation, with its SEP and its earliest removal."""
        method = self.protocol.method_of(record.subject.name) if not record.subject.field else None
        feature = f"`{method}` ({record.feature})" if method else f"`{record.feature}`"
        advice = record.what_to_do or "Plan to stop using it."
        return f"{feature} is {record.status}. {advice}"

    def deprecated_feature(self, feature: Feature) -> str:
        """Describe a deprecation that has no type in the schema."""
        return (
            f"{feature.title} is deprecated since {feature.since} ({feature.sep}) and may be "
            f"removed {feature.earliest_removal}. {feature.migration}"
        )
