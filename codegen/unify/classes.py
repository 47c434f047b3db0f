"""Works out `unified/_classes.py`: which release has which class, and under which name."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codegen.api.module import Attribute
from codegen.model.values import tags
from codegen.protocol import conversions
from codegen.protocol.contract import contract
from codegen.protocol.lifecycle import Subject
from codegen.runtime.unified.history import Change
from codegen.runtime.unified.tables import Class, Table
from codegen.runtime.unified.translation import History
from codegen.unify.fitting import classes_at
from codegen.unify.releases import Release, module_of
from codegen.unify.run import Unified


@dataclass(frozen=True, slots=True)
class Naming:
    """The unified classes as Python has them, by their merged names."""

    names: Mapping[str, str]
    ancestors: Mapping[str, Sequence[str]]
    """The bases of each class and theirs, in the order in which Python looks at them."""
    attributes: Mapping[str, Mapping[str, Attribute]]
    """The fields of each class, by wire name. A class that overrides have removed is absent."""

    def of(self, name: str) -> str:
        """Return what the tables call a class. One that overrides have removed keeps its name."""
        return self.names.get(name, name)


def span(having: Sequence[str], releases: Sequence[str]) -> dict[str, Any]:
    """Describe some of the releases so that a later release changes nothing."""
    without = [each for each in releases if having[0] < each < having[-1] and each not in having]
    return {
        **({"since": having[0]} if having[0] != releases[0] else {}),
        **({"until": having[-1]} if having[-1] != releases[-1] else {}),
        **({"without": without} if without else {}),
    }


def classes(unified: Unified, naming: Naming) -> dict[str, Class]:
    """Return the releases that have each class, unless all of them do."""
    schema, found = unified.restored_merge.schema, {}
    for name in sorted(filter(schema.object, schema.declarations), key=naming.of):
        module = module_of(name)
        releases = [r.name for r in unified.restored_releases if not module or module in r.modules]
        if limits := span(unified.restored_merge.releases_of[Subject(name)], releases):
            found[naming.of(name)] = Class(**limits)
    return found


def wire_names(unified: Unified) -> list[str]:
    """Return the keys of all classes, also under their earlier names."""
    shapes = map(unified.restored_merge.schema.members, unified.restored_merge.schema.declarations)
    earlier = {each.was for changes in unified.history.changes.values() for each in changes}
    return sorted(
        {field.name for shape in shapes for field in shape.fields} | set(filter(None, earlier))
    )


def history(unified: Unified, naming: Naming) -> History:
    """Return what the answers have renamed and reshaped, by the names of the classes."""
    changes: dict[str, dict[str, list[Change]]] = {}
    for (name, key), each in sorted(unified.history.changes.items()):
        changes.setdefault(naming.of(name), {})[str(key)] = each
    return History(changes, {naming.of(name): each for name, each in unified.reshapes.items()})


def _has_lookalikes(unified: Unified, release: Release) -> bool:
    """Tell whether a union has a class that the release lacks there, and that no tag rules out."""
    own, merged = release.schema, unified.restored_merge.schema

    def is_settled(name: str) -> bool:
        first = unified.restored_merge.releases_of[Subject(name)][0]
        return unified.is_mcp and max(first, release.name) <= conversions.NAMES_SETTLED_IN

    for name in own.declarations:
        for field in own.members(name).fields:
            taken = classes_at(own, field.type)
            given = classes_at(merged, (merged.members(name).get(field.name) or field).type)
            others = (each for each in given if each not in taken and not is_settled(each))
            for pair in itertools.product(taken, others):
                first, second = (tags(merged, merged.members(each)) for each in pair)
                if all(first[key] & second[key] for key in first.keys() & second):
                    return True
    return False


def table(unified: Unified, release: Release, naming: Naming) -> Table:
    """Return what the parsers and the builders need to know of a release."""
    found, schema = contract(release.api.schema), release.schema
    objects = sorted((name for name in schema.declarations if schema.object(name)), key=naming.of)
    own_names = {naming.of(name): release.python_name(name) for name in objects}
    deferred = found.deferred_result
    error_id = schema.members(release.roles.get("error", "")).get("id")
    return Table(
        names={name: own for name, own in own_names.items() if own != name},
        extensions={
            api.extension.identifier: m for m, api in release.extensions.items() if api.extension
        },
        in_core=list(release.joined),
        has_lookalikes=_has_lookalikes(unified, release),
        errors_need_an_id=bool(error_id and error_id.required),
        result_tag=found.result_tags.key if found.result_tags else None,
        deferred=(deferred.key, naming.of(release.merged_names[deferred.result]))
        if deferred
        else None,
    )
