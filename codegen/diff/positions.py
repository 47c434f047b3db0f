"""Where a difference was found, and which edit it comes from."""

from dataclasses import dataclass, field, replace

from codegen.diff.changes import Site
from codegen.diff.side import Side
from codegen.model.schema import Declaration, Field, Object
from codegen.model.types import Json, Scalar, Type


@dataclass(frozen=True, slots=True)
class Step:
    """A way into a pair of containers: a key of two objects, or an index of two arrays."""

    old: Type
    new: Type
    key: str | int


@dataclass(eq=False, slots=True)
class Pair:
    """Two types that stand at the same position, and the positions where they do."""

    old: Type
    new: Type
    path: str
    parents: "list[Position]" = field(default_factory=list)
    method: str | None = None
    """Set where the pair is a method's whole result, which no declaration names."""


@dataclass(frozen=True, slots=True)
class Position:
    """A place inside a pair, and the path of the edit that would change it."""

    pair: Pair
    path: str
    steps: tuple[Step, ...] = ()
    old_field: Field | None = None
    new_field: Field | None = None

    def into(self, step: Step) -> "Position":
        """Return a position further in."""
        return replace(self, steps=(*self.steps, step))

    def site(self, side: Side) -> Site | None:
        """Return the declaration and the line of this position on one side."""
        is_old = side.label == "old"
        member = self.old_field if is_old else self.new_field
        declaration = side.declaration(self.pair.old if is_old else self.pair.new)
        if declaration is None:
            # A map has no declaration of its own; the field that holds it has.
            return self.pair.parents[0].site(side) if self.pair.parents else None
        return Site(declaration.name, member.doc if member else declaration.doc)


@dataclass(frozen=True, slots=True)
class Proof:
    """What one side allows at a position and the other does not. No value means no key."""

    side: str
    value: tuple[Json, ...] = ()


@dataclass(frozen=True, slots=True)
class Removal:
    """Something that is gone, and the wire paths of which any one may have deprecated it."""

    paths: tuple[str, ...]
    value: Scalar | None = None


@dataclass(frozen=True, slots=True)
class Difference:
    """A difference at one position. It carries no verdict."""

    rule: str
    at: Position
    message: str
    proofs: tuple[Proof, ...] = ()
    removals: tuple[Removal, ...] = ()
    details: tuple[str, ...] = ()
    subject: Type | None = None
    """The type that came or went with it."""


def _member(declaration: Declaration, name: str) -> Field | None:
    return declaration.body.get(name) if isinstance(declaration.body, Object) else None


def is_other_instance(old: Declaration | None, new: Declaration | None) -> bool:
    """Tell whether one generic was given other arguments. That edit is where it is used."""
    if old is None or new is None or old.name == new.name:
        return False
    return old.path == new.path and "." not in new.path and not (old.inline or new.inline)


def edit_path(
    old: Side, new: Side, pair: Pair, before: Field | None, after: Field | None, aspect: str
) -> str:
    """Find where a field was edited: in the topmost base that shows the same change.

    `aspect` is the attribute of the field that changed, as `Partial` alters only one.
    """

    def seen(*members: Field | None) -> list[object]:
        return [each and getattr(each, aspect) for each in members]

    member = after or before
    assert member is not None
    here, was = new.declaration(pair.new), old.declaration(pair.old)
    if is_other_instance(was, here):
        return f"{pair.path}.{member.name}"
    owners = [each.owner for each in (after, before) if each]
    inherited = (
        before is None or after is None or any(here is None or o != here.path for o in owners)
    )
    above = (
        reversed(new.schema.ancestors(here.name)) if here and inherited and before != after else ()
    )
    for path in (*owners, *(new.declarations[name].path for name in above)):
        a, b = old.by_path.get(path), new.by_path.get(path)
        if a and b:
            if seen(_member(a, member.name), _member(b, member.name)) == seen(before, after):
                return f"{path}.{member.name}"
        elif (b and after and path == after.owner) or (a and a is not was and after is None):
            return f"{path}.{member.name}"
    return f"{pair.path}.{member.name}"
