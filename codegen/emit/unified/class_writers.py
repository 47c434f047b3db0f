"""Prints the method that writes one class for one release, such as `write_Tool`."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from codegen.emit.unified.key_writers import KeyWriters
from codegen.emit.unified.object_rules import ObjectRules
from codegen.emit.unified.statements import Lines, block, keywords
from codegen.model.types import Json
from codegen.protocol.lifecycle import Subject
from codegen.templating import literal
from codegen.unify.classes import Naming
from codegen.unify.comparison import Comparison, DeclaredKey, Fate, Key
from codegen.unify.fitting import takes_any_json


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
        self._name, self._comparison, self._is_loose = name, comparison, is_loose
        self._unified, self._release = comparison.unified, comparison.release
        self._method_for, self._naming, self._has_users_bases = method_for, naming, has_users_bases
        self._rules = ObjectRules(name, comparison)
        self._keys = KeyWriters(name, comparison, naming, method_for, model_for, is_loose=is_loose)

    @property
    def choices(self) -> dict[str, Lines]:
        """The class attributes that describe the unions which `print` has met, by name."""
        return self._keys.choices

    def print(self) -> dict[str, Lines]:
        """Return the body of each method, by its name."""
        keys = self._comparison.keys(self._name)
        # `arrange_keys` has replaced the keys of other forms.
        replaced = self._keys_of_other_forms()
        keys = {key: how for key, how in keys.items() if key not in replaced}
        if self._keys.model:
            keys = {k: each for k, each in keys.items() if k in self._naming.attributes[self._name]}
        elif self._name in self._unified.free_form:
            keys = {k: each for k, each in keys.items() if isinstance(each, DeclaredKey)}
        is_message = self._comparison.method_of(self._name) is not None and not self._is_loose
        body = [*self._opening(list(keys)), "data: Json = {}"]
        for is_dropped, run in groupby(
            keys, lambda key: self._keys.is_only_dropped(key, keys[key])
        ):
            lines = []
            for key in run:
                field = self._comparison.merged.members(self._name).get(key)
                assert field is not None
                if key == "params" and is_message:
                    lines.append(
                        f"data |= self.{self._params_method()}({self._keys.read(field)}, at)"
                    )
                else:
                    lines += self._keys.lines(field, keys[key])
            body += _if_changes_are_noted(lines) if is_dropped else lines
        if is_message:
            self._keys.methods[self._params_method()] = self._params(keys.get("params"))
        body += [*self._other_keys(), *self._whole_object(list(keys)), "return data"]
        return {self._method_for(self._name, self._is_loose): body, **self._keys.methods}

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
            lines = [
                line.replace(self._keys.read(field), "value")
                for line in self._keys.lines(field, how)
            ]
        lines += self._rules.subscription()
        if self._keys.needs_validation:
            name = literal(self._naming.of(self._name))
            lines.append(f'self.validate(data, at, {name}, only="params")')
        return ["data: Json = {}", *lines, "return data"]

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
        is_renamed = any(change.was for key in keys for change in self._keys.changes(key))
        if is_renamed or self._name in self._unified.reshapes:
            arguments = literal(self._naming.of(self._name)) + keywords(defaults=self._defaults())
            yield f"value = translation.arrange_keys(self, value, at, {arguments})"
        if self._keys.model:
            names = f"{'fields' if keys else '_'}, unknown"
            test = f"if type(value) is {self._keys.model}"
            test += f" and {self._keys.model} in PLAIN_CLASSES" if self._has_users_bases else ""
            yield from block(test, [f"{names} = value.__dict__, value.__pydantic_extra__"])
            yield from block("else", [f"{names} = self.open(value, at, {self._keys.model})"])
        else:
            yield "fields = {**self.keys_of(value, at)}"

    def _other_keys(self) -> Lines:
        reserved = []
        for key, how in self._comparison.reserved_keys(self._name).items():
            held, place = f"data[{literal(key)}]", f"(at, {literal(key)})"
            if how.fate is not Fate.KEPT:
                lines = [self._keys.leave_out(key, how, f"data.pop({literal(key)})")]
            else:
                lines = [
                    f"{held} = mcp_rules.{f}(self, {held}, {place})"
                    for f in self._keys.rewrites(key)
                ]
            reserved += block(f"if {literal(key)} in data", lines) if lines else []
        if self._keys.model:
            adding = f"self.add_unknown(data, unknown, at, {self._keys.model})"
            return block("if unknown", [adding, *reserved])
        return block("if fields", ["data |= self.json_object(fields, at)", *reserved])

    def _whole_object(self, keys: Sequence[str]) -> Iterator[str]:
        """Yield the rules that look at the finished object."""
        comparison = self._comparison
        for key in keys:
            own_key = literal(self._release.own_key(self._name, key))
            for function in self._keys.object_rewrites(key):
                call = f"mcp_rules.{function}(self, data, {own_key}, at)"
                yield from block(f"if {own_key} in data", [call])
            yield from self._rules.needed_keys(key)
        yield from self._rules.error_codes(self._method_for)
        values = (index.value for index in comparison.own.members(self._name).indexes)
        has_typed_index = not all(takes_any_json(comparison.own, each) for each in values)
        is_message = comparison.method_of(self._name) is not None
        if (self._keys.needs_validation or has_typed_index) and not (self._is_loose or is_message):
            yield f"self.validate(data, at, {literal(self._naming.of(self._name))})"
