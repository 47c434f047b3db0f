"""What the unified classes and their method table add to those of one release."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..base import Model, wire_names
from ..methods import Method


def _is_optional(model: type[Model], name: str) -> bool:
    return name in wire_names(model) and not model.model_fields[name].is_required()


class UnifiedModel(Model):
    """A JSON object of any release. Giving `None` for an optional field means absent."""

    # Hidden from type checkers, which would take these to allow any attribute or argument.
    if not TYPE_CHECKING:

        def __init__(self, /, **fields: Any) -> None:
            given = {
                name: value
                for name, value in fields.items()
                if value is not None or not _is_optional(type(self), name)
            }
            super().__init__(**given)

        def __setattr__(self, name: str, value: Any) -> None:
            if value is None and _is_optional(type(self), name):
                delattr(self, name)
            else:
                super().__setattr__(name, value)


@dataclass(frozen=True)
class UnifiedMethod(Method):
    """A request or notification of any release."""

    revisions: tuple[str, ...] = ()
    """The releases that have it, oldest first."""
    embedded_in: tuple[str, ...] = ()
    """Those of them in which it travels only inside a result."""
