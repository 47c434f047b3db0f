"""What an attribute of a value is, and so what an import gives."""

from pathlib import Path

from codegen.impact.inference import annotations, calls, containers
from codegen.impact.inference.evaluation import Evaluation
from codegen.impact.inference.values import (
    UNRELATED,
    Constant,
    Container,
    Definition,
    External,
    GeneratedRoot,
    Instance,
    Model,
    ProjectModule,
    ProtocolName,
    Returning,
    SdkObject,
    SdkType,
    TypeModule,
    TypeVariable,
    Unrelated,
    Value,
    Values,
    joined,
)
from codegen.impact.source.scopes import Imported, Scope

MAKE_A_MODEL = frozenset(["model_construct", "model_validate", "model_validate_json"])


def member(evaluator: Evaluation, owner: Value, name: str) -> Values:
    """Return an attribute of a value."""
    libraries = evaluator.libraries
    match owner:
        case ProjectModule(location):
            return evaluator.once((location, name), lambda: _in_module(evaluator, location, name))
        case External():
            return libraries.in_external(owner, name)
        case GeneratedRoot():
            return libraries.in_generated(owner, name)
        case TypeModule():
            return libraries.in_types(owner, name)
        case ProtocolName() if name in MAKE_A_MODEL:
            return (Returning(libraries.instances(owner)),)
        case Model():
            return libraries.in_model(owner, name)
        case SdkObject():
            return libraries.in_sdk_object(owner, name)
        case SdkType(entry):
            return libraries.in_sdk_object(SdkObject(entry), name)
        case Container():
            return containers.member(owner, name)
        case Definition(body) if body.kind == "class":
            return _in_instance(evaluator, Instance(body), name)
        case Instance():
            return _in_instance(evaluator, owner, name)
        case Constant() if name == "value":
            # A member of an enum.
            return (owner,)
        case Unrelated():
            return UNRELATED
    return ()


def imported(evaluator: Evaluation, origin: Imported, importer: Path) -> Values:
    """Return what an import statement in a file binds."""
    return evaluator.once((origin, importer), lambda: _imported(evaluator, origin, importer))


def _imported(evaluator: Evaluation, origin: Imported, importer: Path) -> Values:
    parts = origin.module.split(".") if origin.module else []
    if origin.level > len(importer.parents):
        return ()

    def under(package: Value, path: list[str]) -> Values:
        values: Values = (package,)
        for part in path:
            values = joined(_submodule(evaluator, each, part) for each in values)
        return evaluator.member(values, origin.name) if origin.name else values

    if origin.level:
        return under(evaluator.libraries.at(importer.parents[origin.level - 1]), parts)
    found = under(evaluator.libraries.top_level(parts[0], importer), parts[1:])
    # What the SDK is not known to have may come from the project's own package of that name.
    if origin.name and all(isinstance(each, External) for each in found):
        if namesake := evaluator.project.top_level(parts[0], importer):
            return under(evaluator.libraries.at(namesake), parts[1:]) or found
    return found


def _submodule(evaluator: Evaluation, package: Value, name: str) -> Values:
    """In `from a.b import c`, `b` is the module, even if `a` binds that name to something else."""
    if isinstance(package, ProjectModule):
        if location := evaluator.project.child(package.location, name):
            return (evaluator.libraries.at(location),)
    return member(evaluator, package, name)


def from_star_imports(evaluator: Evaluation, module: Scope, name: str) -> Values:
    """Return a name that a module may have from `import *`."""
    for origin in reversed(module.star_imports):
        values = evaluator.member(imported(evaluator, origin, module.file), name)
        # A module that cannot be seen would seem to have every name.
        if known := tuple(each for each in values if not isinstance(each, External | Unrelated)):
            return known
    return ()


def _in_module(evaluator: Evaluation, location: Path, name: str) -> Values:
    # In an SDK's own source, the table knows more of a type alias than its definition shows.
    package = evaluator.libraries.sdk_holding(location)
    if f"{package}.{name}" in evaluator.libraries.sdk.stand_ins:
        return evaluator.libraries.sdk_name(package, name)
    scope = evaluator.project.scope(location)
    if scope and name in scope.bindings:
        if values := evaluator.bound(scope.bindings[name]):
            return values
    if child := evaluator.project.child(location, name):
        return (evaluator.libraries.at(child),)
    if scope:
        return from_star_imports(evaluator, scope, name)
    # The rest of a namespace package may be installed elsewhere.
    return evaluator.libraries.in_external(External(location.name), name)


def as_sdk_types(evaluator: Evaluation, body: Scope) -> Values:
    """Return what the table knows of a definition, when the source being read is an SDK's own."""
    if body.parent is None or body.parent.kind != "module":
        return ()
    return evaluator.libraries.sdk_name(evaluator.libraries.sdk_holding(body.file), body.name)


def ancestry(evaluator: Evaluation, body: Scope) -> Values:
    """Return an instance of a class, and one of each class that it derives from, nearest first."""

    def work() -> Values:
        own = [each for each in as_sdk_types(evaluator, body) if isinstance(each, SdkType)]
        found: list[Value] = [Instance(body), *(SdkObject(each.entry) for each in own)]
        for base in body.bases:
            for each in annotations.instances(evaluator, base, body.parent or body):
                found += ancestry(evaluator, each.body) if isinstance(each, Instance) else [each]
        return joined([found])

    return evaluator.once(("ancestry", body), work)


def with_ancestors(evaluator: Evaluation, values: Values) -> Values:
    """Put in place of each instance of a user's class the library classes that it derives from."""
    found: list[Value] = []
    for value in values:
        if isinstance(value, Instance):
            above = ancestry(evaluator, value.body)
            found += [each for each in above if isinstance(each, Model | SdkObject)] or UNRELATED
        else:
            found.append(value)
    return joined([found])


def _in_instance(evaluator: Evaluation, instance: Instance, name: str) -> Values:
    """Return the user's own member, and the library's which it may override."""
    own: Values = ()
    inherited: list[Value] = []
    for each in ancestry(evaluator, instance.body):
        if isinstance(each, Instance):
            own = own or _in_class(evaluator, each.body, name)
        elif isinstance(each, SdkObject):
            given = SdkObject(each.entry, instance.argument or each.argument)
            inherited += member(evaluator, given, name)
        elif isinstance(each, Model):
            inherited += member(evaluator, each, name)
    own = joined(instance.argument if each == TypeVariable() else (each,) for each in own)
    return joined([own, inherited])


def _in_class(evaluator: Evaluation, body: Scope, name: str) -> Values:
    bindings = [*body.bindings.get(name, ()), *body.instance_attributes.get(name, ())]
    found: list[Value] = []
    for value in evaluator.bound(bindings):
        if isinstance(value, Definition) and value.body.is_decorated("property", "cached_property"):
            found += calls.returned_by(evaluator, value.body)
        elif not (isinstance(value, Definition) and value.body.is_decorated("setter")):
            found.append(value)
    return tuple(found)
