"""The vocabulary that every module of models is written in."""

from .base import Model, refuse_python_names
from .containers import FailFast, ShortError
from .deprecation import Deprecated
from .dicts import AsDict, Keyed
from .fields import Defaulted, optional, optional_or_null, renamed, tag
from .identifiers import ExtensionKeys
from .internals import union_of_classes
from .scalars import Exactly, Integer, Never, Number, Numeric

__all__ = [
    "AsDict",
    "Defaulted",
    "Deprecated",
    "Exactly",
    "ExtensionKeys",
    "FailFast",
    "Integer",
    "Keyed",
    "Model",
    "Never",
    "Number",
    "Numeric",
    "ShortError",
    "optional",
    "optional_or_null",
    "refuse_python_names",
    "renamed",
    "tag",
    "union_of_classes",
]
