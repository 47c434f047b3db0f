"""Gives the unified classes the names, tags and forms that their fields had in earlier releases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from codegen.api import names
from codegen.api.module import Attribute, Class, EarlierName, PythonApi
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified import history
from codegen.unify.releases import qualified

_TWO_FORMS = "._runtime.unified.two_forms.TwoForms"


class Past(NamedTuple):
    """What the answers say about the fields of the unified classes."""

    changes: Mapping[Subject, Sequence[history.Change]]
    """The changes to each key that was renamed, or that is a tag whose value was."""
    in_any_form: Mapping[Subject, bool]
    """The keys that can be read from another form, each with whether its own form requires it."""


def _with_forms(owner: Class, required: Mapping[str, bool], is_inherited: bool) -> Class:
    def marked(attribute: Attribute) -> Attribute:
        return replace(attribute, is_never_none=required.get(attribute.field.name, False))

    return replace(
        owner,
        attributes={key: marked(each) for key, each in owner.attributes.items()},
        own_attributes=tuple(map(marked, owner.own_attributes)),
        mixins=() if is_inherited else (_TWO_FORMS,),
    )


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


def with_history(api: PythonApi, past: Past, module: str) -> PythonApi:
    """Return the API of a module with its earlier names. `module` is empty for the core."""
    classes, changes = dict(api.classes), past.changes
    reshaped = {each.name for each in past.in_any_form}
    for name, owner in api.classes.items():
        subjects = {key: Subject(qualified(module, name), key) for key in owner.attributes}
        if qualified(module, name) in reshaped:
            required = {key: past.in_any_form.get(each, False) for key, each in subjects.items()}
            bases = (api.schema.declarations[each] for each in owner.ancestors)
            merged_names = (each.core_name or qualified(module, each.name) for each in bases)
            is_inherited = not reshaped.isdisjoint(merged_names)
            owner = classes[name] = _with_forms(owner, required, is_inherited)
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
