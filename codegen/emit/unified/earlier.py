"""Gives the unified classes the names and tags that their fields had in earlier releases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from codegen.api import names
from codegen.api.module import Attribute, Class, EarlierName, PythonApi
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified import history
from codegen.unify.releases import qualified


def _with_earlier_tags(attribute: Attribute, changes: Sequence[history.Change]) -> Attribute:
    if attribute.tag is None:
        return attribute
    values = [attribute.tag.value]
    for change in reversed(changes):
        if change.values:
            values.append(change.backward(values[-1]))
    return replace(attribute, earlier_tags=tuple(dict.fromkeys(values))[1:])


def _earlier_names(
    api: PythonApi, owner: Class, changes: Mapping[str, Sequence[history.Change]]
) -> dict[str, EarlierName]:
    heirs = [each for each in api.classes.values() if owner.declaration in each.ancestors]
    taken = {field.name for each in (owner, *heirs) for field in each.attributes.values()}
    found = {}
    for key, steps in changes.items():
        for was in (each.was for each in steps if each.was):
            name = names.attribute_names([was], {}, api.python_names.values())[was]
            if name not in taken:
                found[name] = EarlierName(key, tuple(history.since_name(was, steps)))
    return found


def with_history(
    api: PythonApi, changes: Mapping[Subject, Sequence[history.Change]], module: str
) -> PythonApi:
    """Return the API of a module with its earlier names. `module` is empty for the core."""
    classes = dict(api.classes)
    for name, owner in api.classes.items():
        subjects = {key: Subject(qualified(module, name), key) for key in owner.attributes}
        own = {key: changes[subject] for key, subject in subjects.items() if subject in changes}
        if not own:
            continue
        attributes = {
            key: _with_earlier_tags(attribute, own.get(key, ()))
            for key, attribute in owner.attributes.items()
        }
        classes[name] = replace(
            owner,
            attributes=attributes,
            own_attributes=tuple(attributes[each.field.name] for each in owner.own_attributes),
            earlier_names=_earlier_names(api, owner, own),
        )
    return replace(api, classes=classes)
