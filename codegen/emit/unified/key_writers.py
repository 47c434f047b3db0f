"""Prints the lines of a writer's method that deal with one key: check, fill, drop or refuse."""

from collections.abc import Callable, Sequence
from functools import partial

from codegen.emit.unified.object_rules import ObjectRules
from codegen.emit.unified.statements import Lines, block, keywords
from codegen.emit.unified.value_writers import Call, Slot, ValueWriters, literal_call
from codegen.model.schema import Field
from codegen.model.types import Json, Scalar
from codegen.protocol import conventions, conversions
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified import history
from codegen.templating import literal
from codegen.unify.classes import Naming
from codegen.unify.comparison import Comparison, DeclaredKey, Fate, Key, LackingKey, Source
from codegen.unify.fitting import Version, classes_at, takes_null


def _stored(target: str, call: Call, place: str) -> Lines:
    """Return the lines that store `held`. The commonest checks are tests, since calls are slow."""
    checked = call.on("held", place)
    if call.usual_type:
        test = f"if type(held) is not {call.usual_type}"
        return [*block(test, [f"held = {checked}"]), f"{target} = held"]
    if call.only_text:
        return [*block(f"if held != {call.only_text}", [checked]), f"{target} = {call.only_text}"]
    return [f"{target} = {checked}"]


def _after_reading(read: str, body: Lines) -> Lines:
    """Put a field's value into `held` before some lines, within the first of them if that can be."""
    first, *others = body
    if first.startswith("if type(held) "):
        return [first.replace("held", f"held := {read}", 1), *others]
    if first.startswith("if held != "):
        return [first.replace("held", f"(held := {read})", 1), *others]
    if not others and first.count("(held, ") == 1:
        return [first.replace("(held, ", f"({read}, ")]
    return [f"held = {read}", *body]


class KeyWriters:
    """Prints the lines for the keys of one class. In them, `held` is the value of the key."""

    def __init__(
        self,
        name: str,
        comparison: Comparison,
        naming: Naming,
        method_for: Callable[[str, bool], str],
        model_for: Callable[[str], str | None],
        *,
        is_loose: bool,
    ) -> None:
        self._name, self._comparison, self._is_loose = name, comparison, is_loose
        self._unified, self._release = comparison.unified, comparison.release
        self._method_for, self._model_for, self._naming = method_for, model_for, naming
        self._rules = ObjectRules(name, comparison)
        self.model = None if name in self._unified.free_form else model_for(name)
        """The unified class, unless its objects are read as dicts, by wire name."""
        self.methods: dict[str, Lines] = {}
        """The bodies of the further methods that the lines call, by name."""
        self.choices: dict[str, Lines] = {}
        """The class attributes that describe their unions, by name."""
        self.needs_validation = False
        """Whether the lines take too much, so that the release's own class has to judge."""

    def is_only_dropped(self, key: str, how: Key) -> bool:
        """Tell whether nothing is done about a key, except to note that it was left out."""
        is_dropped = isinstance(how, LackingKey) and how.fate not in (Fate.KEPT, Fate.REFUSED)
        return is_dropped and self.model is not None and not self.rewrites(key)

    def lines(self, field: Field, how: Key) -> Lines:
        """Return the lines for one key."""
        if isinstance(how, DeclaredKey):
            return self._declared(field, how)
        return self._lacking(field, how)

    def changes(self, key: str) -> Sequence[history.Change]:
        """Return how releases have renamed a key or changed its values."""
        return self._unified.history.changes.get(Subject(self._name, key), ())

    def _absent(self, field: Field) -> str:
        """Return what stands for an absent key. That is `None`, unless `null` is a value."""
        if self.model:
            is_nullable = takes_null(self._unified.merged.schema, self._actual(field).type)
        else:
            is_nullable = takes_null(self._comparison.merged, field.type)
        return "ABSENT" if is_nullable else "None"

    def _actual(self, field: Field) -> Field:
        """Return a field as the unified class has it, with all overrides."""
        return self._unified.merged.schema.members(self._name).get(field.name) or field

    def _python_name(self, key: str) -> str:
        attribute = self._naming.attributes.get(self._name, {}).get(key)
        return attribute.name if attribute else "".join(c if c.isalnum() else "_" for c in key)

    def read(self, field: Field) -> str:
        """Return the expression for a key's value."""
        if not self.model:
            # What is left in the end are the keys that the class does not declare.
            return f"fields.pop({literal(field.name)}, {self._absent(field)})"
        name = self._python_name(field.name)
        otherwise = ", ABSENT" if self._absent(field) == "ABSENT" else ""
        return f"fields.get({literal(name)}{otherwise})"

    def _if_given(self, field: Field, body: Sequence[str]) -> Lines:
        return block(f"if (held := {self.read(field)}) is not {self._absent(field)}", body)

    def rewrites(self, key: str) -> list[str]:
        """Return the names of the functions of `mcp_rules` that apply to a key."""
        return self._comparison.rewrites[Subject(self._name, key)]

    def object_rewrites(self, key: str) -> list[str]:
        """Return those of them that are given the finished object."""
        return [each for each in self.rewrites(key) if each in conversions.CHANGE_THE_OBJECT]

    def _rewritten(self, key: str, body: Sequence[str]) -> Lines:
        """Put the functions that see a key's value before the lines that write it."""
        lines, place = list(body), f"(at, {literal(key)})"
        for function in reversed(self.rewrites(key)):
            if function in conversions.MAY_DROP:
                lines = block("if held is not ABSENT", lines)
            if function not in conversions.CHANGE_THE_OBJECT:
                lines = [f"held = mcp_rules.{function}(self, held, {place})", *lines]
        return lines

    def _spelling(self, key: str, value: Scalar) -> Scalar:
        """Return a literal value as the release spells it."""
        later = [c for c in self.changes(key) if c.values and c.since > self._release.name]
        spelt: Scalar = history.down(later, value)
        return spelt

    def _slot(self, field: Field, own: Field | None) -> Slot:
        comparison, subject = self._comparison, Subject(self._name, field.name)
        given = Version(comparison.merged, field.type)
        name = f"{self._method_for(self._name, False)}_{self._python_name(field.name).strip('_')}"
        if own is None:
            return Slot(name, given, given, is_loose=True)
        actual = comparison.actual.members(self._name).get(own.name) or own
        classes = classes_at(comparison.own, own.type)
        is_opened = bool(classes) and actual.type != own.type
        self.needs_validation |= is_opened or not all(map(comparison.actual.object, classes))
        if self.rewrites(field.name):
            self.needs_validation |= comparison.is_overridden(subject)
        is_still_filled = subject in self._unified.decisions.fills
        is_loose = is_opened and not is_still_filled and all(map(comparison.actual.object, classes))
        return Slot(name, Version(comparison.own, own.type), given, is_loose)

    def _write(self, field: Field, own: Field | None) -> Lines:
        """Return the lines that check `held`, and put it into the JSON."""
        key, subject = field.name, Subject(self._name, field.name)
        writers = ValueWriters(self._method_for, self._model_for, partial(self._spelling, key))
        slot = self._slot(field, own)
        is_required = own is not None and own.required and not self._is_loose
        if key == conventions.META_KEY and classes_at(*slot.given) and not is_required:
            lines = [f"self.put_meta(data, held, at, {writers.reference(slot)})"]
        else:
            if self.object_rewrites(key):
                call = Call("any_json")
            elif key == "id" and self._comparison.is_envelope(subject):
                call = Call("identifier")
            elif tags := self._rules.result_tags(key):
                call = literal_call(tags)
            else:
                call = writers.call(slot)
            target = f"data[{literal(self._release.own_key(self._name, key))}]"
            lines = _stored(target, call, f"(at, {literal(key)})")
        self.methods |= writers.methods
        self.choices |= writers.choices
        self.needs_validation |= writers.needs_validation
        return lines

    def _lacking(self, field: Field, how: LackingKey) -> Lines:
        if how.fate is Fate.KEPT or self.object_rewrites(field.name):
            lines = self._write(field, None)
        else:
            lines = [self.leave_out(field.name, how, "held")]
        return self._if_given(field, self._rewritten(field.name, lines))

    def leave_out(self, key: str, how: LackingKey, value: str) -> str:
        """Return the statement that drops or refuses a key which the release lacks."""
        arguments = f"{value}, (at, {literal(key)})"
        if how.fate is Fate.REFUSED:
            return f"self.refuse({arguments}{keywords(implied=how.implied, why=how.question)})"
        return f"self.drop({arguments}{'' if how.fate is Fate.DROPPED else ', lossy=False'})"

    def _declared(self, field: Field, how: DeclaredKey) -> Lines:
        key, read, absent = field.name, self.read(field), self._absent(field)
        body = self._checked(field, how)
        # Overrides have made the class a plain object, so only its own class knows what it needs.
        is_lenient = self._is_loose or not self._comparison.actual.object(self._name)
        has_default = how.default is not None and not self._is_loose
        if how.source is Source.NOWHERE or (is_lenient and not has_default):
            if how.own.required and not is_lenient:
                return _after_reading(read, body)
            if key == conventions.META_KEY and not is_lenient:
                if self._comparison.takes_fill(how.own):
                    return block(f"if (held := {read}) is not None or self.fill", body)
            return self._if_given(field, body)
        is_missing = f"if (held := {read}) is {absent}"
        filling = [f"held = {self._filling(key, how)}"]
        if how.source is Source.FILL_IF_GIVEN:
            is_missing += " and self.fill"
            body = block("if held is not None", body)
        return [*block(is_missing, filling), *body]

    def _filling(self, key: str, how: DeclaredKey) -> str:
        default: Json = how.default
        if how.source is Source.FILL_IF_GIVEN:
            return f"self.offered({literal(key)}, at)"
        if how.source is Source.FIXED:
            return f"self.fixed({literal(key)}, at, {literal(default)})"
        return f"self.filled({literal(key)}, at{keywords(default=default, hint=how.question)})"

    def _checked(self, field: Field, how: DeclaredKey) -> Lines:
        """Return the lines that write `held`, a value that has been given or filled in."""
        key, place = field.name, f"(at, {literal(field.name)})"
        lines = self._write(field, how.own)
        if self.object_rewrites(key):
            return lines
        if how.is_narrower:
            reworded = f"raise self.only_here(refusal{keywords(hint=how.question)}) from None"
            lines = [*block("try", lines), *block("except Refusal as refusal", [reworded])]
        if how.refused_value is not None:
            arguments = f"held, {place}, {literal(how.refused_value)}, {literal(how.question)}"
            lines = [f"self.refuse_value({arguments})", *lines]
        if how.drops_null:
            lines = [
                *block("if held is None", [f"self.drop_null({place})"]),
                *block("else", lines),
            ]
        lines = self._rewritten(key, lines)
        is_as_dict = self.model and self._naming.attributes[self._name][key].as_dict
        if is_as_dict and classes_at(self._unified.merged.schema, self._actual(field).type):
            lines = ["held = self.stored(value, held)", *lines]
        if any(change.values or change.up for change in self.changes(key)):
            name = literal(self._naming.of(self._name))
            lines = [f"held = translation.own_value(self, held, {place}, {name})", *lines]
        return lines
