"""Prints the method that writes one class for one release, such as `write_Tool`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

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
from codegen.unify.fitting import Version, classes_at, takes_any_json, takes_null


def _stored(target: str, call: Call, place: str) -> Lines:
    """Return the lines that store `held`. The commonest checks are tests, since calls are slow."""
    checked = call.on("held", place)
    if call.usual_type:
        test = f"if type(held) is not {call.usual_type}"
        return [*block(test, [f"held = {checked}"]), f"{target} = held"]
    if call.only_text:
        return [*block(f"if held != {call.only_text}", [checked]), f"{target} = {call.only_text}"]
    return [f"{target} = {checked}"]


def _if_changes_are_noted(drops: Lines) -> Lines:
    """Put a test before the `if` statements that only note that a key is left out."""
    test = "if self.notes is not None"
    if len(drops) == 2:
        return [drops[0].replace("if ", f"{test} and ", 1), drops[1]]
    return block(test, drops)


class ClassWriter:
    """Prints the body of one class's method, and those of the methods for its unions."""

    def __init__(
        self,
        name: str,
        comparison: Comparison,
        naming: Naming,
        method_for: Callable[[str, bool], str],
        model_for: Callable[[str], str | None],
        *,
        is_loose: bool,
        has_users_bases: bool,
    ) -> None:
        """A loose method is for a place at which the release takes any object.

        A user's base class or mixin may change how a generated class serializes.
        """
        self._has_users_bases = has_users_bases
        self._name, self._comparison, self._is_loose = name, comparison, is_loose
        self._unified, self._release = comparison.unified, comparison.release
        self._method_for, self._model_for, self._naming = method_for, model_for, naming
        is_free_form = name in self._unified.free_form
        self._model = None if is_free_form else model_for(name)
        """The unified class, unless its objects are read as dicts, by wire name."""
        self._rules = ObjectRules(name, comparison)
        self._needs_validation = False
        self.methods: dict[str, Lines] = {}
        self.choices: dict[str, str] = {}
        """The class attributes that describe the unions which the methods write, by name."""

    def print(self) -> dict[str, Lines]:
        """Return the body of each method, by its name."""
        keys = self._comparison.keys(self._name)
        # `arrange_keys` has replaced the keys of other forms.
        replaced = self._keys_of_other_forms()
        keys = {key: how for key, how in keys.items() if key not in replaced}
        if self._model:
            keys = {k: each for k, each in keys.items() if k in self._naming.attributes[self._name]}
        elif self._name in self._unified.free_form:
            keys = {k: each for k, each in keys.items() if isinstance(each, DeclaredKey)}
        is_message = self._comparison.method_of(self._name) is not None and not self._is_loose
        body = [*self._opening(list(keys)), "data: Json = {}"]
        for is_dropped, run in groupby(keys, lambda key: self._is_only_dropped(key, keys[key])):
            lines = []
            for key in run:
                field = self._comparison.merged.members(self._name).get(key)
                assert field is not None
                if key == "params" and is_message:
                    lines.append(f"data |= self.{self._params_method()}({self._read(field)}, at)")
                else:
                    lines += self._key(field, keys[key])
            body += _if_changes_are_noted(lines) if is_dropped else lines
        if is_message:
            self.methods[self._params_method()] = self._params(keys.get("params"))
        body += [*self._other_keys(), *self._whole_object(list(keys)), "return data"]
        return {self._method_for(self._name, self._is_loose): body, **self.methods}

    def _is_only_dropped(self, key: str, how: Key) -> bool:
        """Tell whether nothing is done about a key, except to note that it was left out."""
        is_dropped = isinstance(how, LackingKey) and how.fate not in (Fate.KEPT, Fate.REFUSED)
        return is_dropped and self._model is not None and not self._rewrites(key)

    def _key(self, field: Field, how: Key) -> Lines:
        if isinstance(how, DeclaredKey):
            return self._declared(field, how)
        return self._lacking(field, how)

    def _params_method(self) -> str:
        return self._method_for(self._name, False).replace("write_", "params_of_", 1)

    def _params(self, how: Key | None) -> Lines:
        """Return the body of the method that an encoder calls, since it has the envelope."""
        comparison = self._comparison
        field = comparison.merged.members(self._name).get("params")
        if field is None or how is None:
            statement = 'data["params"] = self.json_object(value, (at, "params"))'
            lines = block("if value is not None", [statement])
        else:
            lines = [line.replace(self._read(field), "value") for line in self._key(field, how)]
        lines += self._rules.subscription()
        if self._needs_validation:
            name = literal(self._naming.of(self._name))
            lines.append(f'self.validate(data, at, {name}, only="params")')
        return ["data: Json = {}", *lines, "return data"]

    def _changes(self, key: str) -> Sequence[history.Change]:
        return self._unified.history.changes.get(Subject(self._name, key), ())

    def _keys_of_other_forms(self) -> set[str]:
        reshapes = (each for chain in self._unified.reshapes.get(self._name, ()) for each in chain)
        forms = (each.was if each.since <= self._release.name else each.now for each in reshapes)
        return {path[0] for form in forms for path in form.values() if len(path) == 1}

    def _defaults(self) -> dict[str, Json] | None:
        """Return the answers' values for the keys of any form, if the release requires a form."""
        keys, fills = self._unified.reshaped_keys(self._name), self._unified.decisions.fills
        own = self._comparison.own.members(self._name).fields
        if self._is_loose or not any(each.required and each.name in keys for each in own):
            return None
        answers = {key: fills.get(Subject(self._name, key)) for key in sorted(keys)}
        filled = {key: answer.fill for key, answer in answers.items() if answer}
        return {each.name: filled[each.name] for each in own if each.name in filled} or filled

    def _opening(self, keys: Sequence[str]) -> Iterator[str]:
        is_renamed = any(change.was for key in keys for change in self._changes(key))
        if is_renamed or self._name in self._unified.reshapes:
            arguments = literal(self._naming.of(self._name)) + keywords(defaults=self._defaults())
            yield f"value = translation.arrange_keys(self, value, at, {arguments})"
        if self._model:
            names = f"{'fields' if keys else '_'}, unknown"
            test = f"if type(value) is {self._model}"
            test += f" and {self._model} in PLAIN_CLASSES" if self._has_users_bases else ""
            yield from block(test, [f"{names} = value.__dict__, value.__pydantic_extra__"])
            yield from block("else", [f"{names} = self.open(value, at, {self._model})"])
        else:
            yield "fields = self.keys_of(value, at).copy()"

    def _absent(self, field: Field) -> str:
        """Return what stands for an absent key. That is `None`, unless `null` is a value."""
        if self._model:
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

    def _read(self, field: Field) -> str:
        if not self._model:
            # What is left in the end are the keys that the class does not declare.
            return f"fields.pop({literal(field.name)}, {self._absent(field)})"
        name = self._python_name(field.name)
        otherwise = ", ABSENT" if self._absent(field) == "ABSENT" else ""
        return f"fields.get({literal(name)}{otherwise})"

    def _if_given(self, field: Field, body: Sequence[str]) -> Lines:
        return block(f"if (held := {self._read(field)}) is not {self._absent(field)}", body)

    def _rewrites(self, key: str) -> list[str]:
        return self._comparison.rewrites[Subject(self._name, key)]

    def _object_rewrites(self, key: str) -> list[str]:
        return [each for each in self._rewrites(key) if each in conversions.CHANGE_THE_OBJECT]

    def _rewritten(self, key: str, body: Sequence[str]) -> Lines:
        """Put the functions that see a key's value before the lines that write it."""
        lines, place = list(body), f"(at, {literal(key)})"
        for function in reversed(self._rewrites(key)):
            if function in conversions.MAY_DROP:
                lines = block("if held is not ABSENT", lines)
            if function not in conversions.CHANGE_THE_OBJECT:
                lines = [f"held = mcp_rules.{function}(self, held, {place})", *lines]
        return lines

    def _spelling(self, key: str, value: Scalar) -> Scalar:
        """Return a literal value as the release spells it."""
        later = [c for c in self._changes(key) if c.values and c.since > self._release.name]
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
        self._needs_validation |= is_opened or not all(map(comparison.actual.object, classes))
        if self._rewrites(field.name):
            self._needs_validation |= comparison.is_overridden(subject)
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
            if self._object_rewrites(key):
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
        self._needs_validation |= writers.needs_validation
        return lines

    def _lacking(self, field: Field, how: LackingKey) -> Lines:
        if how.fate is Fate.KEPT or self._object_rewrites(field.name):
            lines = self._write(field, None)
        else:
            lines = [self._leave_out(field.name, how, "held")]
        return self._if_given(field, self._rewritten(field.name, lines))

    def _leave_out(self, key: str, how: LackingKey, value: str) -> str:
        arguments = f"{value}, (at, {literal(key)})"
        if how.fate is Fate.REFUSED:
            return f"self.refuse({arguments}{keywords(implied=how.implied, why=how.question)})"
        return f"self.drop({arguments}{'' if how.fate is Fate.DROPPED else ', lossy=False'})"

    def _declared(self, field: Field, how: DeclaredKey) -> Lines:
        key, read, absent = field.name, self._read(field), self._absent(field)
        body = self._checked(field, how)
        # Overrides have made the class a plain object, so only its own class knows what it needs.
        is_lenient = self._is_loose or not self._comparison.actual.object(self._name)
        has_default = how.default is not None and not self._is_loose
        if how.source is Source.NOWHERE or (is_lenient and not has_default):
            if how.own.required and not is_lenient:
                if body[0].startswith(("if type(held) ", "if held != ")):
                    test = body[0].replace("type(held)", f"type(held := {read})")
                    return [test.replace("if held ", f"if (held := {read}) "), *body[1:]]
                is_one_line = len(body) == 1 and body[0].count("(held, ") == 1
                lines = [f"held = {read}", *body]
                return [body[0].replace("(held, ", f"({read}, ")] if is_one_line else lines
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
        if self._object_rewrites(key):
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
        is_as_dict = self._model and self._naming.attributes[self._name][key].as_dict
        if is_as_dict and classes_at(self._unified.merged.schema, self._actual(field).type):
            lines = ["held = self.stored(value, held)", *lines]
        if any(change.values or change.up for change in self._changes(key)):
            name = literal(self._naming.of(self._name))
            lines = [f"held = translation.own_value(self, held, {place}, {name})", *lines]
        return lines

    def _other_keys(self) -> Lines:
        reserved = []
        for key, how in self._comparison.reserved_keys(self._name).items():
            held, place = f"data[{literal(key)}]", f"(at, {literal(key)})"
            if how.fate is not Fate.KEPT:
                lines = [self._leave_out(key, how, f"data.pop({literal(key)})")]
            else:
                lines = [
                    f"{held} = mcp_rules.{f}(self, {held}, {place})" for f in self._rewrites(key)
                ]
            reserved += block(f"if {literal(key)} in data", lines) if lines else []
        if self._model:
            adding = f"self.add_unknown(data, unknown, at, {self._model})"
            return block("if unknown", [adding, *reserved])
        return block("if fields", ["data |= self.json_object(fields, at)", *reserved])

    def _whole_object(self, keys: Sequence[str]) -> Iterator[str]:
        """Yield the rules that look at the finished object."""
        comparison = self._comparison
        for key in keys:
            own_key = literal(self._release.own_key(self._name, key))
            for function in self._object_rewrites(key):
                call = f"mcp_rules.{function}(self, data, {own_key}, at)"
                yield from block(f"if {own_key} in data", [call])
            yield from self._rules.needed_keys(key)
        yield from self._rules.error_codes(self._method_for)
        values = (index.value for index in comparison.own.members(self._name).indexes)
        has_typed_index = not all(takes_any_json(comparison.own, each) for each in values)
        is_message = comparison.method_of(self._name) is not None
        if (self._needs_validation or has_typed_index) and not (self._is_loose or is_message):
            yield f"self.validate(data, at, {literal(self._naming.of(self._name))})"
