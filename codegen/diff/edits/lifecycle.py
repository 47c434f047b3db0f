"""Edits to what is deprecated."""

from dataclasses import dataclass
from typing import TypeAlias

from codegen.model.schema import DeprecatedTag
from codegen.protocol.lifecycle import Deprecation


@dataclass(frozen=True, slots=True)
class Deprecated:
    """A feature is newly deprecated, or its deprecation covers more or starts anew."""

    record: Deprecation
    early: DeprecatedTag | None = None
    """The tag, where the edit is that it gives a removal within the twelve months."""


@dataclass(frozen=True, slots=True)
class Restored:
    """A deprecated feature is active again. The record is the old side's."""

    record: Deprecation


LifecycleEdit: TypeAlias = Deprecated | Restored
