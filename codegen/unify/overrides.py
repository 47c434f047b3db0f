"""Takes back the overrides that would hide from conversion what an object is."""

from collections.abc import Collection
from dataclasses import replace

from codegen.model.schema import Body, Field, Object, Schema
from codegen.unify.fitting import classes_at
from codegen.unify.releases import Source


def _restored(adjusted: Schema, written: Schema, filled: Collection[str]) -> Schema:
    def has_lost_classes(now: Body, before: Body) -> bool:
        if isinstance(now, Object) or classes_at(adjusted, now):
            return False
        return isinstance(before, Object) or bool(classes_at(written, before))

    def field(name: str, member: Field) -> Field:
        before = written.members(name).get(member.name) or member
        if before.required and member.path in filled:
            member = replace(member, required=True)
        is_lost = before != member and has_lost_classes(member.type, before.type)
        return replace(member, type=before.type) if is_lost else member

    declarations = dict(written.declarations)
    for name, now in adjusted.declarations.items():
        if isinstance(now.body, Object):
            fields = tuple(field(name, member) for member in now.body.fields)
            declarations[name] = replace(now, body=replace(now.body, fields=fields))
        elif name not in declarations or not has_lost_classes(now.body, declarations[name].body):
            declarations[name] = now
    return replace(adjusted, declarations=declarations)


def with_classes(adjusted: Source, written: Source, filled: Collection[str]) -> Source:
    """Return a release in which no override has turned a class into a plain object.

    The keys in `filled` stay required too, so that conversion still fills them in.
    """
    extensions = [
        (entry, _restored(schema, before, filled), records)
        for (entry, schema, records), (_, before, _) in zip(
            adjusted.extensions, written.extensions, strict=True
        )
    ]
    return Source(_restored(adjusted.schema, written.schema, filled), adjusted.records, extensions)
