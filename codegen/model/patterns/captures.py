"""Relates each backreference to the group that it refers to."""

from dataclasses import dataclass

from codegen.model.patterns.syntax import Backreference, Group, Node, Repeat, walk


@dataclass(frozen=True, slots=True)
class Capture:
    """A group, as one backreference sees it."""

    shared: tuple[Node, ...]
    """The nodes around both the group and the backreference, outermost first."""
    own: tuple[Node, ...]
    """The nodes that are around the group only."""

    @property
    def may_be_unset(self) -> bool:
        """Whether a match can reach the backreference without passing through the group."""
        return can_skip(self.shared[-1]) or any(map(can_skip, self.own))


def can_skip(node: Node) -> bool:
    """Tell whether a match can pass a node without passing through all that is inside it."""
    if isinstance(node, Repeat):
        return node.may_skip
    return isinstance(node, Group) and len(node.branches) > 1


def captures(whole: Group) -> dict[Backreference, Capture | None]:
    """Find each backreference's group. It is None unless the group has closed by then."""
    groups: dict[int | str | None, tuple[Group, tuple[Node, ...]]] = {}
    found: dict[Backreference, Capture | None] = {}
    for node, around in walk(whole):
        if isinstance(node, Group):
            groups[node.number] = groups[node.name] = node, around
        elif isinstance(node, Backreference):
            found[node] = None
            if node.target in groups and groups[node.target][0] not in around:
                _, around_group = groups[node.target]
                shared = tuple(each for each in around_group if each in around)
                found[node] = Capture(shared, around_group[len(shared) :])
    return found
