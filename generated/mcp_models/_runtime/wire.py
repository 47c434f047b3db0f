"""The vocabulary that every module of models is written in."""

from .base import Model, refuse_python_names
from .deprecation import Deprecated
from .dicts import Keyed
from .fields import Defaulted, optional, optional_or_null, tag
from .hints import LikeAField, union_of_classes
from .identifiers import ExtensionKeys
from .scalars import Exactly, Integer, Never, Number, Numeric

__all__ = [
    "Defaulted",
    "Deprecated",
    "Exactly",
    "ExtensionKeys",
    "Integer",
    "Keyed",
    "LikeAField",
    "Model",
    "Never",
    "Number",
    "Numeric",
    "optional",
    "optional_or_null",
    "refuse_python_names",
    "tag",
    "union_of_classes",
]
