"""The vocabulary that every module of models is written in."""

from .base import Model, refuse_python_names
from .containers import FailFast, ShortError
from .deprecation import Deprecated
from .fields import optional, optional_or_null, tag
from .identifiers import ExtensionKeys
from .scalars import Exactly, Integer, Never, Number, Numeric

__all__ = [
    "Deprecated",
    "Exactly",
    "ExtensionKeys",
    "FailFast",
    "Integer",
    "Model",
    "Never",
    "Number",
    "Numeric",
    "ShortError",
    "optional",
    "optional_or_null",
    "refuse_python_names",
    "tag",
]
