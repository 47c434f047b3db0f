"""Orders declarations so that each follows what it needs, wherever that is possible."""

from collections.abc import Callable, Collection, Iterable, Iterator

from codegen.model.schema import Schema
from codegen.model.types import Union


def components(
    nodes: Collection[str], edges: Callable[[str], Iterable[str]]
) -> Iterator[list[str]]:
    """Yield the strongly connected components, each after those that it points to (Tarjan)."""
    number: dict[str, int] = {}
    low: dict[str, int] = {}
    unfinished: list[str] = []
    for root in nodes:
        path = [] if root in number else [(root, iter(edges(root)))]
        while path:
            node, targets = path[-1]
            if node not in number:
                number[node] = low[node] = len(number)
                unfinished.append(node)
            for target in targets:
                if target in nodes and target not in number:
                    path.append((target, iter(edges(target))))
                    break
                low[node] = min(low[node], low.get(target, low[node]))
            else:
                path.pop()
                if low[node] < number[node]:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
                    continue
                found = []
                while node in low:
                    found.append(unfinished.pop())
                    del low[found[-1]]
                yield found


def ordered(schema: Schema) -> tuple[list[str], set[str]]:
    """Return a schema's own declarations in order, and the aliases that must be deferred.

    In a cycle the classes come first, because a class can name what follows it.
    """
    own = {declaration.name: declaration for declaration in schema.own()}

    def bases(name: str) -> tuple[str, ...]:
        return schema.members(name).bases

    def needs(name: str) -> list[str]:
        return [*bases(name), *own[name].references()]

    order: list[str] = []
    recursive: set[str] = set()
    for group in components(own, needs):
        classes = dict.fromkeys(name for name in group if schema.object(name))
        aliases = dict.fromkeys(name for name in group if name not in classes)
        for cycle in components(classes, bases):
            order += cycle
        # This is a stack, so the cycle that has to come first stands last.
        pending = list(components(aliases, needs))[::-1]
        while pending:
            cycle = pending.pop()
            # Defer one alias, a union if there is one, and order what that frees.
            first = min(cycle, key=lambda name: (not isinstance(own[name].body, Union), name))
            order.append(first)
            if len(cycle) > 1 or first in needs(first):
                recursive.add(first)
                freed = dict.fromkeys(name for name in cycle if name != first)
                pending += reversed(list(components(freed, needs)))
    return order, recursive
