"""Judges the edits to the Python API: what they mean for code that imports the models."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from codegen.align.alignment import Alignment
from codegen.api import build
from codegen.api.module import PythonApi
from codegen.diff.changes import Change, Site
from codegen.diff.compare.python import compare, compare_constants
from codegen.diff.edits import python as edits
from codegen.diff.edits.python import PythonEdit
from codegen.diff.judge.findings import Finding, Removal, change
from codegen.diff.judge.python_causes import Causes
from codegen.model.schema import Constant, Schema
from codegen.protocol import conventions, extensions


def findings(alignment: Alignment, wire: Sequence[Finding], *, is_extension: bool) -> list[Finding]:
    """Compare the packages of two aligned schemas. What follows from `wire` is folded under it."""
    old, new = _apis(alignment.old, alignment.new, is_extension=is_extension)
    found = compare(old, new, alignment.renames)
    changes = {edit: _judge(old, new, edit) for edit in found}
    causes = Causes(old, new, changes, wire)
    features = _features(alignment, old)
    judged = []
    for edit, made in changes.items():
        cause = causes.of(edit)
        removals: tuple[Removal, ...] = ()
        if isinstance(edit, edits.TypeRemoved) and edit.name in features and cause is None:
            removals = (Removal((old.schema.declarations[edit.name].path,)),)
        judged.append(Finding(replace(made, cause=cause), removals))
    for edit in compare_constants(old, new):
        judged.append(Finding(replace(_judge(old, new, edit), cause=causes.of(edit))))
    return judged


def _apis(old: Schema, new: Schema, *, is_extension: bool) -> tuple[PythonApi, PythonApi]:
    """Work out both APIs. Deprecations change no name, so they are left out."""
    core = build.of_imported_core([old, new])
    if not is_extension and not core.order:
        return build.of_revision(old, {}), build.of_revision(new, {})
    # An entry's senders, results and settings change no name either.
    entry = extensions.Entry(new.name)
    return build.of_extension(old, {}, entry, core), build.of_extension(new, {}, entry, core)


def _features(alignment: Alignment, old: PythonApi) -> set[str]:
    """Return the old types whose removal is a matter for the lifecycle policy.

    A type that was written in place, or whose heirs keep its fields, was no feature.
    """
    exported = {each.name for each in old.schema.own() if each.exported}
    kept = (
        name
        for name in old.classes
        if name in alignment.new.declarations or name in alignment.renames
    )
    bases = {base for name in kept for base in old.schema.ancestors(name)}
    unions = {*conventions.MESSAGE_UNIONS, *conventions.RESULT_UNIONS}
    return exported - alignment.old_reached - bases - unions


def _judge(old: PythonApi, new: PythonApi, edit: PythonEdit) -> Change:
    """Give an edit its rule, its message and its place."""
    match edit:
        case edits.TypeAdded(name):
            return change("type-added", name, "new type", None, _site(new, name), edit=edit)
        case edits.TypeRemoved(name):
            return change("type-removed", name, "type removed", _site(old, name), edit=edit)
        case edits.TypeRenamed():
            message = f"renamed to {new.python_names[edit.new]}"
            if edit.is_taken:
                message += f"; {old.python_names[edit.old]} now names another type"
            sites = _site(old, edit.old), _site(new, edit.new)
            return change("type-renamed", edit.old, message, *sites, edit=edit)
        case edits.TypeKindChanged(name, is_now_class):
            message = "was a dict, now a class" if is_now_class else "no longer a class"
            sites = _site(old, name), _site(new, name)
            return change("type-kind-changed", name, message, *sites, edit=edit)
        case edits.BasesRemoved(owner, bases):
            names = " or ".join(old.schema.declarations[base].written_name for base in bases)
            sites = _site(old, owner), _site(new, owner)
            return change(
                "base-removed", owner, f"no longer a subclass of {names}", *sites, edit=edit
            )
        case edits.AttributeRemoved():
            return _of_attribute(
                old, new, edit, "attribute-removed", "attribute and keyword removed"
            )
        case edits.AttributeRenamed():
            message = f"renamed to {edit.new_name}"
            if edit.is_taken:
                message += f"; {edit.name} now stands for another field"
            return _of_attribute(old, new, edit, "attribute-renamed", message)
        case edits.KeywordNowRequired():
            return _of_attribute(
                old, new, edit, "keyword-now-required", "the constructor now needs it"
            )
        case edits.FunctionsRemoved(functions):
            message = f"removed, as are {', '.join(functions[1:])}"
            return change("function-removed", functions[0], message, edit=edit)
        case edits.ConstantAdded(constant):
            message, site = f"new constant ({_shown(constant)})", Site(None, constant.doc)
            return change("constant-added", constant.name, message, None, site, edit=edit)
        case edits.ConstantRemoved(constant):
            message, site = f"constant removed ({_shown(constant)})", Site(None, constant.doc)
            return change("constant-removed", constant.name, message, site, edit=edit)
        case edits.ConstantChanged(before, after):
            message = f"was {_shown(before)}, now {_shown(after)}"
            sites = Site(None, before.doc), Site(None, after.doc)
            return change("constant-changed", before.name, message, *sites, edit=edit)
        case _:
            assert_never(edit)


def _of_attribute(
    old: PythonApi, new: PythonApi, edit: edits.AttributeEdit, rule: str, message: str
) -> Change:
    sites = _site(old, edit.owner, edit.key), _site(new, edit.owner, edit.key)
    return change(rule, f"{edit.owner}.{edit.name}", message, *sites, edit=edit)


def _shown(constant: Constant) -> str:
    return json.dumps(constant.value, sort_keys=True)[:80]


def _site(api: PythonApi, name: str, key: str | None = None) -> Site | None:
    """Find a type or its field in the schema's text. A whole message stands where its message does."""
    name = api.message_in(name) or name
    if name not in api.schema.declarations or api.is_added(name):
        return None
    field = None if key is None else api.schema.members(name).get(key)
    # An inherited field's comment stands in a base, which may not have changed.
    is_own = field is not None and field.owner == api.schema.declarations[name].path
    return Site(name, field.doc if field and is_own else api.schema.declarations[name].doc)
