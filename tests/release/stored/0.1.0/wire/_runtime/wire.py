"""The vocabulary that generated models are written in."""

from .base import Model
from .containers import Items, Keys
from .deprecation import Deprecated
from .fields import optional, optional_or_null, tag
from .identifiers import ExtensionKeys
from .scalars import Exactly, Integer, Never, Number, Numeric, Pattern
from .unions import BestFit

__all__ = [
    "BestFit",
    "Deprecated",
    "Exactly",
    "ExtensionKeys",
    "Integer",
    "Items",
    "Keys",
    "Model",
    "Never",
    "Number",
    "Numeric",
    "Pattern",
    "optional",
    "optional_or_null",
    "tag",
]
