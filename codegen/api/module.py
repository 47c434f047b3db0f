"""What a generated sub-package offers to the code that imports it."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, field

from codegen.model.schema import Field, Schema, core_key
from codegen.model.types import Index, Literal, Ref, Scalar, Type
from codegen.protocol.envelope import Envelopes
from codegen.protocol.extensions import Extension
from codegen.protocol.lifecycle import Deprecation, Records, Subject
from codegen.protocol.methods import Method

if typing.TYPE_CHECKING:
    # It imports Pydantic, which commands that emit no models can do without.
    from codegen.runtime.unified.history import Change

ExportKind: typing.TypeAlias = typing.Literal["class", "alias", "constant", "function", "table"]


@dataclass(frozen=True, slots=True)
class Export:
    """A name that can be imported."""

    name: str
    kind: ExportKind
    source: str | None = None
    """The schema's name for the declaration or constant. Functions and tables have none."""
    deprecation: Deprecation | None = None


@dataclass(frozen=True, slots=True)
class Attribute:
    """A field as Python sees it. Its name is also the constructor's keyword."""

    name: str
    field: Field
    tag: Literal | None
    """The only value of a required field, which the constructor fills in."""
    deprecation: Deprecation | None
    holds_extensions: bool
    """Whether the value's keys are extension identifiers."""
    as_dict: bool = False
    """Whether it holds a plain dict, which is checked as its type says."""
    default: Scalar | None = None
    """What it reads as while its key is absent."""
    is_never_none: bool = False
    """Whether it is computed from another form of the object while its key is absent."""
    earlier_tags: tuple[Scalar, ...] = ()
    """What earlier releases had for `tag`, which the constructor takes too."""

    @property
    def required(self) -> bool:
        """Whether a call of the constructor must give this keyword."""
        return self.field.required and self.tag is None


@dataclass(frozen=True, slots=True)
class EarlierName:
    """A name that a field had until the first of `changes`. `key` is its wire name now."""

    key: str
    changes: "tuple[Change, ...]"


@dataclass(frozen=True, slots=True)
class Class:
    """An object as Python sees it. Other classes are given by their names in the schema."""

    declaration: str
    bases: tuple[str, ...]
    """Those of the object's bases that Python can have together."""
    ancestors: tuple[str, ...]
    """The bases and theirs, in method resolution order."""
    attributes: Mapping[str, Attribute]
    """All attributes, inherited ones included, by wire name."""
    own_attributes: tuple[Attribute, ...]
    """The attributes that the class's body has to declare, because no base has them so."""
    indexes: tuple[Index, ...]
    own_indexes: tuple[Index, ...]
    mixins: tuple[str, ...] = ()
    """The import paths of the user's classes that stand before its bases."""
    earlier_names: Mapping[str, EarlierName] = field(default_factory=dict)
    """By Python name, inherited ones included."""

    def attribute(self, python_name: str) -> Attribute | None:
        """Return the attribute, and so the constructor keyword, with this Python name."""
        return next((each for each in self.attributes.values() if each.name == python_name), None)


@dataclass(frozen=True, slots=True)
class PythonApi:
    """The sub-package of a revision or of an extension."""

    schema: Schema
    """The schema, with the envelope types that were added to it."""
    exports: Mapping[str, Export]
    """Everything that can be imported, by Python name."""
    python_names: Mapping[str, str]
    """The Python name of each of the schema's own declarations and constants."""
    classes: Mapping[str, Class]
    """The class of each of the schema's own objects, by its name in the schema."""
    order: tuple[str, ...]
    """The schema's own declarations, each after those that it needs, where that is possible."""
    recursive_aliases: frozenset[str]
    records: Records
    deprecations: Mapping[Subject, Deprecation]
    """The records, by what they are about."""
    methods: Mapping[str, Method]
    added_types: Mapping[str, str | None]
    """The envelope types that were added, each with the message type that it wraps, if any."""
    envelopes: Envelopes | None = None
    extension: Extension | None = None
    core: "PythonApi | None" = None
    """The revision that an extension builds on."""
    former_names: Mapping[str, str] = field(default_factory=dict)
    """The generated name of each type that a setting renames, with its name in the schema."""

    def home(self, name: str) -> tuple["PythonApi", str]:
        """Return the API that defines a declaration, this or its core, and the name it has there."""
        declaration = self.schema.declarations.get(name)
        if self.core and declaration and declaration.core_name:
            return self.core, declaration.core_name
        return self, name

    def class_of(self, name: str) -> Class:
        """Return the class of an object, given its name in the schema."""
        home, name = self.home(name)
        return home.classes[name]

    def class_named(self, python_name: str) -> Class | None:
        """Return the class that an exported name stands for, directly or as an alias."""
        target = self.type_named(python_name)
        return self.class_of(target.name) if isinstance(target, Ref) else None

    def type_named(self, python_name: str) -> Type | None:
        """Return the type that an exported name stands for, past any aliases. A class is a `Ref`."""
        export = self.exports.get(python_name)
        if export is None or export.source is None or export.kind == "constant":
            return None
        return self.schema.follow(Ref(export.source))

    def lineage(self, name: str) -> tuple[str, ...]:
        """Return an object and its ancestors, by the names that they have in this API's schema."""
        ancestors = self.class_of(name).ancestors
        if self.schema.declarations[name].core_name is not None:
            ancestors = tuple(map(core_key, ancestors))
        return (name, *ancestors)

    def is_added(self, name: str) -> bool:
        """Tell whether a declaration is an envelope type that the schema did not write itself."""
        return name in self.added_types

    def message_in(self, name: str) -> str | None:
        """Return the message type that an added type wraps in its envelope, if it is such a type."""
        return self.added_types.get(name)

    def deprecation_of(self, name: str) -> Deprecation | None:
        """Return the deprecation of a declaration or a constant, given its name in the schema."""
        home, name = self.home(name)
        declaration = home.schema.declarations.get(name)
        if declaration and declaration.doc.deprecated:
            return home.records.get(declaration.path)
        return home.deprecations.get(Subject(name))
