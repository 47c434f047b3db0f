"""Compares the Python APIs of two schemas, as code that imports their models meets them.

Code knows a class only by its name, so names are compared with the same names. The alignment
only serves to say where a name went.
"""

import json
from collections.abc import Iterator, Mapping

from codegen.api.module import Class, PythonApi
from codegen.diff.edits import python as edits
from codegen.diff.edits.python import PythonEdit
from codegen.model.types import Map, Ref, Type
from codegen.protocol import conventions


def compare(old: PythonApi, new: PythonApi, renames: Mapping[str, str]) -> list[PythonEdit]:
    """Return the edits to types and functions that can break a caller, and the new types.

    `renames` gives the schema's new name for each declaration that has one.
    """
    successors = {**_envelope_successors(old, new, renames), **renames}
    found: list[PythonEdit] = []
    old_types = {old.python_names[name] for name in old.order}
    for name in old.order:
        found += _compare_type(old, new, name, successors)
    new_names = {edit.new for edit in found if isinstance(edit, edits.TypeRenamed)}
    for name in new.order:
        is_known = new.python_names[name] in old_types or name in new_names
        if not is_known and not new.is_added(name):
            found.append(edits.TypeAdded(name))
    provided = [name for name, export in old.exports.items() if export.source is None]
    gone = tuple(name for name in provided if name not in new.exports)
    if gone and not new.methods:
        found.append(edits.FunctionsRemoved(gone))
    return found


def _envelope_successors(
    old: PythonApi, new: PythonApi, renames: Mapping[str, str]
) -> dict[str, str]:
    """Find what takes the place of each envelope type that the old schema did not write itself."""
    if old.envelopes is None or new.envelopes is None:
        return {}
    found = {}
    for role, name in old.envelopes.roles.items():
        if old.is_added(name):
            found[name] = new.envelopes.roles[role]
    sent_whole = {name for m in new.methods.values() if not m.embedded for name in m.messages}
    for message, whole in old.envelopes.whole_messages.items():
        successor = renames.get(message, message)
        if successor in sent_whole:
            found[whole] = new.envelopes.whole_messages.get(successor, successor)
    return found


def _compare_type(
    old: PythonApi, new: PythonApi, name: str, successors: Mapping[str, str]
) -> Iterator[PythonEdit]:
    was, now = old.schema.follow(Ref(name)), new.type_named(old.python_names[name])
    successor = successors.get(name, name)
    is_continued = successor in new.python_names and successor in new.schema.declarations
    # An old name that stays as an alias of the new one breaks nobody.
    if is_continued and new.schema.follow(Ref(successor)) != now:
        yield edits.TypeRenamed(name, successor, old.python_names[name] in new.exports)
    elif now is None:
        yield edits.TypeRemoved(name)
    elif isinstance(was, Ref) and isinstance(now, Ref):
        yield from _compare_attributes(name, old.class_of(was.name), new.class_of(now.name))
        lineage = {Ref(each) for each in new.lineage(now.name)}
        bases = old.lineage(was.name)[1:]
        if lost := [base for base in bases if not _stands_for(new, base, successors) & lineage]:
            yield edits.BasesRemoved(name, tuple(lost))
    elif isinstance(was, Ref):
        yield edits.TypeKindChanged(name, is_now_class=False)
    elif isinstance(was, Map) and isinstance(now, Ref):
        yield edits.TypeKindChanged(name, is_now_class=True)


def _stands_for(new: PythonApi, name: str, successors: Mapping[str, str]) -> set[Type]:
    """Return the new types that an old name, or the name that replaces it, leads to."""
    names = {name, successors.get(name, name)} & new.schema.declarations.keys()
    return {new.schema.follow(Ref(each)) for each in names}


def _compare_attributes(owner: str, old: Class, new: Class) -> Iterator[PythonEdit]:
    new_names = {attribute.name for attribute in new.attributes.values()}
    was_required = set()
    for key, before in old.attributes.items():
        after = new.attributes.get(key)
        if after and after.name != before.name:
            is_taken = before.name in new_names
            yield edits.AttributeRenamed(owner, before.name, key, after.name, is_taken)
        elif before.name not in new_names:
            yield edits.AttributeRemoved(owner, before.name, key)
        if before.required:
            was_required.add(after.name if after else before.name)
    for key, after in new.attributes.items():
        if after.required and after.name not in was_required:
            yield edits.KeywordNowRequired(owner, after.name, key)


def compare_constants(old: PythonApi, new: PythonApi) -> Iterator[PythonEdit]:
    """Yield the constants that came, went or changed, but for the protocol's own version."""
    before = {old.python_names[constant.name]: constant for constant in old.schema.constants}
    after = {new.python_names[constant.name]: constant for constant in new.schema.constants}
    for name in sorted(before.keys() | after.keys()):
        if name not in after:
            yield edits.ConstantRemoved(before[name])
        elif name not in before:
            yield edits.ConstantAdded(after[name])
        elif name != conventions.VERSION_CONSTANT:
            # As JSON, because Python takes `True` and `1` for equal.
            was, now = (json.dumps(side[name].value, sort_keys=True) for side in (before, after))
            if was != now:
                yield edits.ConstantChanged(before[name], after[name])
