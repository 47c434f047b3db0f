"""An edit at one of the places where it shows."""

from dataclasses import dataclass

from codegen.align.positions import Position
from codegen.diff.edits.fields import FieldEdit
from codegen.diff.edits.types import TypeEdit
from codegen.diff.side import Label
from codegen.model.types import Json


@dataclass(frozen=True, slots=True)
class Proof:
    """What one side allows at a position and the other does not."""

    valid_in: Label
    held: tuple[Json, ...] = ()
    """The one value there, or none where the point is that the key is missing."""


@dataclass(frozen=True, slots=True)
class Occurrence:
    """An edit at one position."""

    edit: FieldEdit | TypeEdit
    at: Position
    proofs: tuple[Proof, ...] = ()

    @property
    def is_inherited(self) -> bool:
        """Whether the edit was made elsewhere, in a base of the type where it shows here."""
        field = self.at.old_field or self.at.new_field
        own_path = self.at.pair.path
        return self.at.path not in (own_path, f"{own_path}.{field.name}" if field else own_path)
