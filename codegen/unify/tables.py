"""Works out how one release differs from the unified classes: its `unified/_to_*.py`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from codegen.api import names
from codegen.model.schema import Field, Schema
from codegen.model.types import NULL, UNKNOWN, Array, Boolean, Map, String, Type
from codegen.protocol import conventions, conversions
from codegen.protocol.contract import contract
from codegen.protocol.extensions import is_extensions_field
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified import mcp_rules
from codegen.runtime.unified.tables import DROP, DROP_QUIETLY, REFUSE, SAME, Key, Rewrite, Table
from codegen.unify import cases, questions
from codegen.unify.cases import Case, Kind
from codegen.unify.classes import Naming
from codegen.unify.fitting import Version, classes_at, covers, map_values, takes_any_object
from codegen.unify.releases import Release
from codegen.unify.run import Unified


def _sure_types(schema: Schema, type_: Type, depth: int = 0) -> list[type] | None:
    """Return a Python type whose values all fit, with those of its items, if there is one."""
    match schema.arms(type_):
        case [String(None, None, ())]:
            return [str]
        case [Boolean()]:
            return [bool]
        case [Array(item, None, None)] if depth < 2:
            outer, inner = list, item
        case [Map(indexes) as arm] if depth < 2 and all(i.pattern is None for i in indexes):
            outer, inner = dict, map_values(arm)  # type: ignore[assignment]
        case _:
            return None
    rest = [] if inner == UNKNOWN else _sure_types(schema, inner, depth + 1)
    return None if rest is None else [outer, *rest]


def _takes_null(schema: Schema, type_: Type) -> bool:
    return any(arm in (NULL, UNKNOWN) for arm in schema.arms(type_))


class _Comparison:
    """Compares one release with the merged schema, key by key."""

    def __init__(self, unified: Unified, position: int, naming: Naming) -> None:
        self._unified, self._naming, self._position = unified, naming, position
        self.release = unified.guides[position]
        self._own, self._merged = self.release.schema, unified.guide.schema
        self.contract = contract(self.release.api.schema)
        self._messages = {name for each in unified.guides for name in cases.message_classes(each)}
        methods = self.release.methods.values()
        self._embedded = {name for each in methods if each.embedded for name in each.messages}
        self._bookkeeping = set(self._of_mcp(*conversions.BOOKKEEPING))
        self._tags = set(unified.paths.keys_anywhere(f"Result.{conventions.RESULT_TAG}"))
        self._rewrites = dict(self._all_rewrites())
        self._open = dict(self._open_questions())
        self._begun_empty = {
            name
            for (holder, key), answer in unified.decisions.fills.items()
            if answer.fill == {} and (member := self._own.members(holder).get(str(key)))
            for name in classes_at(self._own, member.type)
        }
        self._metas = {
            name
            for holder in self._merged.declarations
            if (meta := self._merged.members(holder).get(conventions.META_KEY))
            for name in classes_at(self._merged, meta.type)
        }

    def _of_mcp(self, *paths: str) -> list[Subject]:
        paths = paths if self._unified.is_mcp else ()
        return [each for path in paths for each in self._unified.paths.keys_anywhere(path)]

    def _has(self, key: Subject) -> bool:
        return self._own.members(key.name).get(str(key.field)) is not None

    def _all_rewrites(self) -> Iterator[tuple[Subject, Rewrite]]:
        for path, name in conversions.WHERE_ABSENT.items():
            for key in self._of_mcp(path):
                if not self._has(key):
                    yield key, getattr(mcp_rules, name)
        for key, name in self._unified.rewrites[self.release.name].items():
            yield key, getattr(mcp_rules, name)
        codes, error = self.contract.error_codes, self.release.carried("error", "error")
        if codes.reserved and error:
            home = f".{names.module_name(self.release.name)}._models"
            types = {
                c: f"{home}.{self.release.api.python_names[n]}" for c, n in codes.types.items()
            }
            defined = [code for code in codes.reserved if not codes.is_undefined(code)]
            rewrite = mcp_rules.ErrorCodes(
                codes.retired,
                codes.reserved,
                named=[code for code in defined if code not in types],
                types={code: types[code] for code in defined if code in types},
            )
            yield from ((key, rewrite) for key in self._of_mcp(f"{error}.code"))
        if subscriptions := self.contract.subscriptions:
            for method in self.release.all_methods():
                is_ours = method.name in self.release.methods
                earlier = self._unified.history.method_names.get(method.name, {}).values()
                is_required = is_ours and any(map(subscriptions.needs_id, [method.name, *earlier]))
                may_be_on_one = method.kind == "notification" and "server" in method.senders
                if is_required or (may_be_on_one and not is_ours):
                    marking = mcp_rules.OnSubscription(subscriptions.id_key, is_required)
                    yield from ((Subject(name, "method"), marking) for name in method.messages)

    def _open_questions(self) -> Iterator[tuple[Subject, Case]]:
        """Yield each key with an open question that a conversion to this release depends on."""
        for case in self._unified.decisions.open:
            is_later = self.release.name >= case.new.name
            foreign = case.things[0 if is_later else -1]
            if case.kind is Kind.VALUES:
                yield from ((key, case) for key in cases.keys_with(foreign))
            elif case.kind not in (Kind.METHODS, Kind.ARM):
                yield foreign.subject, case
                yield from ((each.subject, case) for each in case.things if self._has(each.subject))
                yield from ((key, case) for key in foreign.way if not self._has(key))

    def keys(self, name: str) -> dict[str, Key]:
        """Return the entry for each key of a class, also if the release takes it as a map."""
        found = {}
        for field in self._merged.members(name).fields:
            subject, own = Subject(name, field.name), self._own.members(name).get(field.name)
            if field.name in cases.ENVELOPE_KEYS and name in self._messages:
                found[field.name] = DROP_QUIETLY if name in self._embedded and not own else SAME
                continue
            key = self._present(subject, own, field) if own else self._absent(subject, field)
            found[field.name] = replace(key, rewrite=self._rewrites.get(subject, key.rewrite))
        return found | (self._reserved(name) if name in self._metas else {})

    def _absent(self, subject: Subject, field: Field) -> Key:
        merged, unified = self._merged, self._unified
        negotiates = is_extensions_field(merged, merged.declarations[subject.name], field)
        if negotiates or subject.name in unified.free_form:
            return SAME
        case = self._open.get(subject)
        if case and case.kind in (Kind.KEYS, Kind.DROPPABLE):
            return replace(REFUSE, question=questions.in_a_sentence(case))
        family = (subject.name, *merged.ancestors(subject.name))
        if any(Subject(name, field.name) in self._tags for name in family):
            return replace(REFUSE, implied=conventions.COMPLETE)
        if subject in unified.decisions.refused:
            return REFUSE
        value = cases.only_value(merged, field)
        return DROP_QUIETLY if subject in self._bookkeeping or value else DROP

    def _present(self, subject: Subject, own: Field, field: Field) -> Key:
        may_be_missing = not field.required or subject.name in self._begun_empty
        key = self._demands(subject, own) if own.required and may_be_missing else SAME
        case = self._open.get(subject)
        if case and (case.kind in (Kind.VALUES, Kind.RETYPED) or key.required):
            key = replace(key, question=questions.in_a_sentence(case))
            foreign = case.things[0 if self.release.name >= case.new.name else -1].value
            key = replace(key, doubtful=[foreign.value]) if foreign else key
        if self._unified.history.is_computed(subject, self.release):
            return key
        if not own.required and own.name == conventions.META_KEY and self._offers(own.type):
            key = replace(key, offered=True)
        if not covers(Version(self._own, own.type), Version(self._merged, field.type)):
            value = cases.only_value(self._own, own)
            only = None if value else _sure_types(self._own, own.type) or []
            key = replace(key, equals=value.value if value else None, only=only)
            is_absent = not own.required and not _takes_null(self._own, own.type)
            key = replace(key, no_null=is_absent and _takes_null(self._merged, field.type))
        if self._is_adjusted(subject, own):
            key = replace(key, only=[])
        # A call that has no class of its own still gets the `_meta` that all calls have.
        is_any_call = own.name == "params" and takes_any_object(self._own, own.type)
        return key if is_any_call else self._with_classes(key, own.type, field.type)

    def _is_adjusted(self, subject: Subject, own: Field) -> bool:
        """Tell whether an override makes the release's own class the only judge of a key."""
        actual = self._unified.releases[self._position].schema
        member = actual.members(subject.name).get(own.name) or own
        if classes_at(self._own, own.type) and member != own:
            return True
        if any(
            name in actual.declarations and not actual.object(name)
            for name in classes_at(self._own, own.type)
        ):
            return True
        return subject in self._rewrites and any(p.startswith(own.path) for p in actual.overrides)

    def _demands(self, subject: Subject, own: Field) -> Key:
        if value := cases.only_value(self._own, own):
            return Key(required=True, equals=value.value)
        if answer := self._unified.decisions.fills.get(subject):
            changes = self._unified.history.changes.get(subject, ())
            earlier = (c.was for c in changes if c.was and answer.names[0].endswith(f".{c.was}"))
            return Key(required=True, fill=answer.fill, fill_as=next(earlier, None))
        return Key(required=True, fill={} if cases.starts_empty(self._own, own) else None)

    def _with_classes(self, key: Key, own: Type, merged: Type) -> Key:
        accepted = classes_at(self._own, own)
        others = [name for name in classes_at(self._merged, merged) if name not in accepted]
        if others and not accepted and takes_any_object(self._own, own):
            return replace(key, as_map=True)
        stand_ins: dict[str, str | None] = {}
        for name in others:
            other = cases.stand_in(name, self._merged, self._own, accepted)
            if other or name in self._own.declarations:
                stand_ins[self._naming.of(name)] = other and self._naming.of(other)
        return replace(key, stand_ins=stand_ins)

    def _is_offered(self, field: Field) -> bool:
        """A subscription's id goes only to the notifications that travel on one."""
        return (
            "/" in field.name and not field.required and field.name != conventions.SUBSCRIPTION_KEY
        )

    def _offers(self, meta: Type) -> bool:
        shapes = map(self._own.members, classes_at(self._own, meta))
        return any(self._is_offered(field) for shape in shapes for field in shape.fields)

    def _reserved(self, name: str) -> dict[str, Key]:
        """Treat a reserved key alike in every `_meta`, also where no release declares it."""
        declared = {f.name for each in self._metas for f in self._own.members(each).fields}
        found = {}
        for holder in sorted(self._metas):
            for field in self._merged.members(holder).fields:
                own = self._own.members(name).get(field.name)
                if field.name in self._unified.version_keys and field.name in declared:
                    rewrite, is_required = mcp_rules.name_the_target, bool(own and own.required)
                    version = Key(required=is_required, equals=self.release.name, rewrite=rewrite)
                    found[field.name] = version
                elif own and self._is_offered(own):
                    found[field.name] = Key(offered=True)
                elif "/" in field.name and field.name not in declared:
                    found[field.name] = self._absent(Subject(holder, field.name), field)
        return found

    def has_other_indexes(self, name: str) -> bool:
        """Tell whether the release takes fewer values under a class's undeclared keys."""
        own, merged = Map(self._own.members(name).indexes), Map(self._merged.members(name).indexes)
        return not covers(Version(self._own, own), Version(self._merged, merged))


def _entries(
    comparison: _Comparison, unified: Unified, naming: Naming
) -> Mapping[str, dict[str, Key]]:
    """Return the entries of the classes that a conversion can meet, and of their bases."""
    own, merged = comparison.release.schema, unified.guide.schema
    entries = {name: comparison.keys(name) for name in own.declarations if own.object(name)}
    for name, keys in list(entries.items()):
        for key in (key for key, entry in keys.items() if entry.as_map):
            field = merged.members(name).get(key)
            for other in classes_at(merged, field.type) if field else ():
                entries.setdefault(other, comparison.keys(other))
    # What all heirs of a base say is said once, also where the release lacks that base.
    for name in list(entries):
        for base in naming.ancestors.get(name, ()):
            shared = {k: e for k, e in entries[name].items() if merged.members(base).get(k)}
            entries.setdefault(base, shared)
    return entries


def _not_in_results(unified: Unified, release: Release) -> list[str]:
    """Return the keys that the bases of results add, where a release lacks those bases."""
    merged, result = unified.guide.schema, release.carried("result", "result") or ""
    bases = {base: None for name in merged.declarations for base in merged.members(name).bases}
    lacking = [
        b for b in bases if result in merged.ancestors(b) and b not in release.schema.declarations
    ]
    keys = (field.name for base in lacking for field in merged.members(base).fields)
    return [key for key in dict.fromkeys(keys) if merged.members(result).get(key) is None]


def table(unified: Unified, position: int, naming: Naming) -> Table:
    """Return the table of the release at a position."""
    comparison = _Comparison(unified, position, naming)
    release, found = unified.releases[position], comparison.contract
    kept = naming.uninherited(_entries(comparison, unified, naming), SAME)
    classes = sorted(
        (n for n in release.schema.declarations if release.schema.object(n)), key=naming.of
    )
    deferred = found.deferred_result
    return Table(
        keys={naming.of(name): kept[name] for name in sorted(kept, key=naming.of) if kept[name]},
        names={
            naming.of(n): own for n in classes if (own := release.python_name(n)) != naming.of(n)
        },
        other_indexes=[naming.of(name) for name in classes if comparison.has_other_indexes(name)],
        not_in_results=_not_in_results(unified, release),
        extensions={
            api.extension.identifier: m for m, api in release.extensions.items() if api.extension
        },
        result_tag=found.result_tags.key if found.result_tags else None,
        deferred=(deferred.key, naming.of(release.merged_names[deferred.result]))
        if deferred
        else None,
    )
