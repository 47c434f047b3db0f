"""What an import means: a module of the project, an SDK, or a generated package."""

from pathlib import Path

from codegen import text
from codegen.api import names
from codegen.errors import InputError
from codegen.impact import sdk
from codegen.impact.inference.values import (
    UNRELATED,
    Container,
    External,
    GeneratedRoot,
    Helper,
    Library,
    Model,
    ProjectModule,
    ProtocolFunction,
    ProtocolName,
    Returning,
    SdkObject,
    SdkType,
    TypeModule,
    Value,
    Values,
    joined,
)
from codegen.impact.protocol import Protocol
from codegen.impact.source.files import is_generated
from codegen.impact.source.modules import Project
from codegen.model import snapshot
from codegen.model.schema import Schema
from codegen.model.types import Array, Map, Ref, Type
from codegen.protocol import conventions
from codegen.protocol.methods import methods

_UNIFIED = "unified"
_USUAL_PACKAGE = "mcp_models"


class Libraries:
    """Knows the SDKs and the generated packages, and what their names stand for."""

    def __init__(self, protocol: Protocol, project: Project) -> None:
        self.protocol, self._project = protocol, project
        self._old, self._new = protocol.old.schema, protocol.new.schema
        is_mcp = conventions.is_mcp(self._old) or conventions.is_mcp(self._new)
        self.sdk = sdk.table() if is_mcp else sdk.Sdk()
        self._is_mcp = is_mcp
        self._same_protocol: dict[Path, bool] = {}
        self._sdks: dict[Path, str] = {}

    def top_level(self, name: str, importer: Path) -> Value:
        """Return what `import name` gives in a file."""
        if name in self.sdk.type_modules:
            return TypeModule(Library.SDK)
        location = self._project.top_level(name, importer)
        # An installed SDK wins over a folder or a file that merely has its name.
        if location is None or (name in self.sdk.packages and not self.sdk_holding(location)):
            return External(name)
        return self.at(location)

    def sdk_holding(self, location: Path) -> str:
        """Return the name of the SDK whose own source a place is in, or an empty string."""
        if location not in self._sdks:
            folders = (
                each for each in (location, *location.parents) if each.name in self.sdk.marks
            )
            names = (each.name for each in folders if (each / self.sdk.marks[each.name]).exists())
            self._sdks[location] = next(names, "")
        return self._sdks[location]

    def at(self, location: Path) -> Value:
        """Return the module at a place on disk."""
        if is_generated(location):
            return GeneratedRoot(location)
        is_named_so = f"{location.parent.name}.{location.stem}" in self.sdk.type_modules
        if is_named_so and self.sdk_holding(location):
            return TypeModule(Library.SDK)
        return ProjectModule(location)

    def in_generated(self, root: GeneratedRoot, name: str) -> Values:
        """Return a name in the root of a generated package."""
        if name == "revision":
            return (External(f"{root.folder.name}.{name}"),)
        if not self._is_same_protocol(root.folder):
            return UNRELATED
        if not (root.folder / name).is_dir() and not self._sub_package(name):
            return UNRELATED
        return (TypeModule(self._sub_package(name) or Library.OLD_PACKAGE),)

    def _sub_package(self, name: str) -> Library | None:
        known = {
            _UNIFIED: Library.UNIFIED,
            names.module_name(self._new.name): Library.NEW_PACKAGE,
            names.module_name(self._old.name): Library.OLD_PACKAGE,
        }
        return known.get(name)

    def _is_same_protocol(self, folder: Path) -> bool:
        if folder not in self._same_protocol:
            files = sorted(folder.glob("*/snapshot.json"), reverse=True)
            self._same_protocol[folder] = any(map(self._is_revision, files))
        return self._same_protocol[folder]

    def _is_revision(self, file: Path) -> bool:
        try:
            schema = snapshot.loads(text.read(file), file.parent.name)
        except InputError:
            return False
        if self.protocol.methods:
            return not self.protocol.methods.keys().isdisjoint(methods(schema))
        return not self._old.declarations.keys().isdisjoint(schema.declarations)

    def revision_named(self, function: External, revision: str) -> Values:
        """Return what a generated package's `revision(name)` gives."""
        package = External(function.name.rpartition(".")[0])
        found = self.in_external(package, names.module_name(revision))
        return tuple(each for each in found if isinstance(each, TypeModule)) or UNRELATED

    def in_external(self, outer: External, name: str) -> Values:
        """Return a name in a module that is not on disk here."""
        whole = f"{outer.name}.{name}"
        if whole in self.sdk.type_modules:
            return (TypeModule(Library.SDK),)
        package = outer.name.partition(".")[0]
        if package in self.sdk.packages:
            if found := self.sdk_name(package, name):
                return found
            # `mcp` exports types at its top, and has other classes of the same names further down.
            is_type = self.protocol.export(name) or name in self.sdk.types
            if is_type and f"{outer.name}.types" in self.sdk.type_modules:
                return self.in_types(TypeModule(Library.SDK), name)
        elif library := self._installed_sub_package(outer.name, name):
            return (TypeModule(library),)
        return (External(whole),)

    def _installed_sub_package(self, package: str, name: str) -> Library | None:
        """Recognise a generated package by its names alone. Any package may have a `draft`."""
        if self._is_mcp and package.rpartition(".")[2] == _USUAL_PACKAGE:
            is_release = name.startswith("v") and name[1:].replace("_", "").isdigit()
            return self._sub_package(name) or (Library.OLD_PACKAGE if is_release else None)
        dated = [names.module_name(each.name) for each in (self._old, self._new) if each.date]
        return self._sub_package(name) if name in dated else None

    def sdk_name(self, package: str, name: str) -> Values:
        """Return a class, a function or a variable of an SDK, if the table has it."""
        whole = f"{package}.{name}"
        if whole in self.sdk.stand_ins:
            return (ProtocolName(self.sdk.stand_ins[whole], Library.SDK),)
        if whole in self.sdk.globals:
            given = self.described(self.sdk.globals[whole])
            return (*given, Returning(given))
        return tuple(SdkType(entry) for entry in self.sdk.classes_named(whole))

    def in_types(self, module: TypeModule, name: str) -> Values:
        """Return a name in a module of the protocol's types."""
        export = self.protocol.export(name)
        if export and export.source:
            return (ProtocolName(export.source, module.library),)
        if export:
            return (ProtocolFunction(name, module.library),)
        if module.library is Library.SDK and name in self.sdk.types:
            return (ProtocolName(self.sdk.types[name], module.library),)
        return ()

    def described(self, description: str, argument: Values = ()) -> Values:
        """Return the values that an entry under `gives` describes."""
        if description == "argument":
            return argument
        if description.startswith("list["):
            return (Container(self.described(description.removeprefix("list[")[:-1])),)
        entries = self.sdk.classes_named(description)
        return tuple(map(SdkObject, entries)) or self.models(Ref(description), Library.SDK)

    def in_sdk_object(self, owner: SdkObject, name: str) -> Values:
        """Return a member of an SDK's object. The table does not tell attributes from methods."""
        description = owner.entry.gives.get(name)
        held = self.described(description, owner.argument) if description else ()
        if name in owner.entry.holds:
            held = self.results(owner.entry.holds[name], Library.SDK)
        return (Helper(owner.entry, name), *held)

    def result_of(self, helper: Helper) -> Values:
        """Return what a call of an SDK's helper gives."""
        entry = helper.entry
        if helper.name in entry.gives:
            return self.described(entry.gives[helper.name])
        if entry.returns_results and helper.name in entry.sends:
            return self.results(entry.sends[helper.name], Library.SDK)
        return ()

    def results(self, method: str, library: Library) -> Values:
        """Return the models that a method's result can be."""
        return tuple(Model(each, library) for each in self.protocol.results_of(method))

    def instances(self, name: ProtocolName) -> Values:
        """Return the instances of one of the protocol's types."""
        if "." in name.path:
            return tuple(Model(each, name.library) for each in self.protocol.objects_at(name.path))
        return self.models(Ref(name.path), name.library)

    def in_model(self, model: Model, name: str) -> Values:
        """Return an attribute of a model."""
        if found := self.protocol.attribute(model.declaration, name):
            attribute, schema = found
            return self.models(attribute.field.type, model.library, schema)
        if name == "root":
            # `mcp` 1.x wraps each union of messages in a root model.
            return (model,)
        return (Returning((model,)),) if name == "model_copy" else ()

    def models(
        self, type_: Type, library: Library, schema: Schema | None = None, depth: int = 2
    ) -> Values:
        """Return the models that a value of a type can be, or can hold up to a depth."""
        found: list[Value] = []
        for arm in self.protocol.arms(type_, schema):
            if isinstance(arm, Ref):
                found.append(Model(arm.name, library))
            elif isinstance(arm, Array | Map) and depth:
                home = schema or self.protocol.home(type_.name if isinstance(type_, Ref) else "")
                inner = [arm.item] if isinstance(arm, Array) else [i.value for i in arm.indexes]
                items = joined(self.models(each, library, home, depth - 1) for each in inner)
                found.append(Container(items, is_mapping=isinstance(arm, Map)))
        return tuple(found)
