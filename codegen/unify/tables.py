"""Works out a release's conversion table: how it writes each class of the merged schema."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from codegen.api.dispatch import kind_of
from codegen.api.module import PythonApi
from codegen.model.schema import Field, Object, Schema
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Literal,
    Map,
    Ref,
    Scalar,
    Tuple,
    Type,
    parts,
    references,
    union,
)
from codegen.model.values import tags
from codegen.protocol.extensions import is_extensions_field
from codegen.runtime.unified.tables import ANYTHING, Shape, Slot, Table
from codegen.unify.merge import Merged
from codegen.unify.releases import Release


def _items(arms: Sequence[Type]) -> list[Type]:
    return [part for arm in arms if isinstance(arm, Array | Tuple) for part in parts(arm)]


def _values(arms: Sequence[Type]) -> list[Type]:
    found: list[Type] = []
    for arm in arms:
        if isinstance(arm, Map):
            takes_other_keys = all(index.pattern is not None for index in arm.indexes)
            found += [UNKNOWN] if takes_other_keys else parts(arm)
    return found


def _only_value(schema: Schema, field: Field) -> Scalar | None:
    match schema.arms(field.type):
        case [Literal(value)]:
            return value
    return None


class _TableBuilder:
    def __init__(self, release: Release, merged: Merged, api: PythonApi) -> None:
        self._release, self._merged, self._names = release, merged, api.python_names
        self._schema = release.schema
        self._recursive_aliases = {
            merged_name
            for merged_name, own_name in release.own_names.items()
            if own_name in release.api.recursive_aliases
        }
        self.recursive_slots: dict[str, Slot] = {}

    def shape(self, name: str, own: Object) -> Shape:
        """Describe how the release writes one class."""
        schema, merged = self._schema, self._merged.schema
        everywhere = merged.members(name)
        slots = {
            field.name: self._slot(field.type, (everywhere.get(field.name) or field).type)
            for field in own.fields
        }
        required = [field for field in own.fields if field.required]
        values = {field.name: _only_value(schema, field) for field in required}
        foreign = [f for f in self._keys_of_any_release(name) if f.name not in slots]
        keeps = [field.name for field in foreign if self._is_kept(name, field)]
        dropped = [field for field in foreign if field.name not in keeps]
        return Shape(
            model=self._release.python_name(name),
            keys=slots,
            required=list(values),
            constants={key: value for key, value in values.items() if value is not None},
            drops=[field.name for field in dropped],
            implied=[field.name for field in dropped if _only_value(merged, field) is not None],
            keeps=keeps,
            whole=self._release.whole_name(name),
        )

    def _keys_of_any_release(self, name: str) -> list[Field]:
        """Return a class's merged fields.

        The envelope's own result stands for any result, so it also has the fields that the
        bases of results add, unless this release has those bases too.
        """
        merged = self._merged.schema
        fields = {field.name: field for field in merged.members(name).fields}
        if name == self._release.carried("result", "result"):
            shapes = [merged.members(each) for each in merged.declarations]
            for base in dict.fromkeys(base for shape in shapes for base in shape.bases):
                if name in merged.ancestors(base) and base not in self._schema.declarations:
                    for field in merged.members(base).fields:
                        fields.setdefault(field.name, field)
        return list(fields.values())

    def _is_kept(self, name: str, field: Field) -> bool:
        merged = self._merged.schema
        negotiates = is_extensions_field(merged, merged.declarations[name], field)
        return negotiates or name in self._merged.free_form

    def _slot(self, own: Type, merged: Type, within: Collection[Type] = ()) -> Slot:
        """Describe what the release accepts at a place, where the merged schema has `merged`."""
        arms, offered = self._schema.arms(own), self._merged.schema.arms(merged)
        if UNKNOWN in arms:
            return ANYTHING
        models = [arm.name for arm in arms if isinstance(arm, Ref)]
        others = [arm.name for arm in offered if isinstance(arm, Ref) and arm.name not in models]
        stand_ins = {name: self._stand_in(name, models) for name in others}
        slot = Slot(
            models=[self._names[name] for name in models],
            stand_ins={self._names[a]: self._names[b] for a, b in stand_ins.items() if b},
            scalars=sorted({kind_of(arm) for arm in arms} - {"object", "array"}),
        )
        within = [*within, own]
        if any(isinstance(arm, Array | Tuple) for arm in arms):
            slot = replace(slot, items=self._inner(_items(arms), _items(offered), within))
        if any(isinstance(arm, Map) for arm in arms):
            slot = replace(slot, values=self._inner(_values(arms), _values(offered), within))
        return slot

    def _inner(
        self, own: Sequence[Type], merged: Sequence[Type], within: Collection[Type]
    ) -> Slot | str:
        """Describe the items or the values at a place. A recursive slot gets a name."""
        type_ = union(own)
        reached = self._schema.reach(references(type_))
        if reached & self._recursive_aliases and not any(map(self._schema.object, reached)):
            # Conversion has nothing to do inside plain JSON, and validation checks it afterwards.
            return ANYTHING
        if type_ not in within:
            return self._slot(type_, union(merged), within)
        name = " | ".join(self._names[each] for each in references(type_))
        if name not in self.recursive_slots:
            self.recursive_slots[name] = ANYTHING
            self.recursive_slots[name] = self._slot(type_, union(merged))
        return name

    def _stand_in(self, name: str, models: Sequence[str]) -> str | None:
        """Find the class at a place that can say what another class says.

        It has the same tags, and every key that the other requires.
        """
        merged = self._merged.schema
        shape = merged.members(name)
        own_tags = tags(merged, shape)
        keys = {field.name for field in shape.fields}
        required = {field.name for field in shape.fields if field.required}
        ranks = {}
        for model in models:
            other = self._schema.members(model)
            other_tags = tags(self._schema, other)
            shared = keys & {field.name for field in other.fields}
            tags_agree = all(own_tags[k] & other_tags[k] for k in own_tags.keys() & other_tags)
            if tags_agree and shared and required <= shared:
                unmet = [f for f in other.fields if f.required and f.name not in required]
                ranks[model] = (len(unmet), -len(shared))
        return min(ranks, key=lambda model: ranks[model], default=None)


def _takes_null(schema: Schema, field: Field) -> bool:
    return any(arm in (NULL, UNKNOWN) for arm in schema.arms(field.type))


def _null_is_absent(own: Schema, merged: Schema) -> list[str]:
    """List the optional fields in which only the merged schema allows null."""
    found = []
    for name in sorted(own.declarations):
        for field in own.members(name).fields:
            everywhere = merged.members(name).get(field.name) or field
            is_lenient = not field.required and not _takes_null(own, field)
            if is_lenient and _takes_null(merged, everywhere):
                found.append(f"{name}.{field.name}")
    return found


def table(release: Release, merged: Merged, api: PythonApi) -> Table:
    """Return a release's table. `api` is that of the merged schema."""
    builder = _TableBuilder(release, merged, api)
    shapes = {
        api.python_names[name]: builder.shape(name, shape)
        for name in sorted(release.schema.declarations)
        if (shape := release.schema.object(name))
    }
    return Table(shapes, builder.recursive_slots, _null_is_absent(release.schema, merged.schema))
