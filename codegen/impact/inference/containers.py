"""How values go into and come out of the standard library's containers and wrappers."""

from collections.abc import Sequence

from codegen.impact.inference.values import (
    UNRELATED,
    Container,
    Helper,
    Returning,
    Row,
    Value,
    Values,
    joined,
)
from codegen.impact.source.scopes import Step

_ANY_OF_THE_ARGUMENTS = frozenset(["Optional", "Union"])
_THE_FIRST_ARGUMENT = frozenset(
    ["Annotated", "ClassVar", "Final", "NotRequired", "Required", "Awaitable", "Future", "Task"]
)
_COLLECTIONS = frozenset(
    [
        *("list", "List", "set", "Set", "frozenset", "deque", "Sequence", "Collection", "WeakSet"),
        *("Iterable", "Iterator", "Generator", "AsyncIterable", "AsyncIterator", "AsyncGenerator"),
        *("ContextManager", "AbstractContextManager", "ContextVar", "Queue"),
        *("AsyncContextManager", "AbstractAsyncContextManager"),
    ]
)
_MAPPINGS = frozenset(
    [
        "dict",
        "Dict",
        "Mapping",
        "MutableMapping",
        "defaultdict",
        "OrderedDict",
        "WeakValueDictionary",
    ]
)
_GIVE_AN_ITEM = frozenset(["get", "get_nowait", "pop", "popleft", "setdefault"])


def generic(name: str, arguments: Sequence[Values]) -> Values | None:
    """Return the instances of a standard generic type, given the instances of its arguments."""
    if not arguments:
        return None
    if name in _ANY_OF_THE_ARGUMENTS:
        return joined(arguments)
    if name in _THE_FIRST_ARGUMENT:
        return arguments[0]
    if name in _COLLECTIONS:
        return (Container(arguments[0]),)
    if name in _MAPPINGS:
        return (Container(arguments[-1], is_mapping=True),)
    if name in ("tuple", "Tuple"):
        return (Row(tuple(arguments)),)
    if name == "Callable":
        return (Returning(arguments[-1]),)
    return arguments[-1] if name == "Coroutine" else None


def member(container: Container, name: str) -> Values:
    """Return a method of a container."""
    if name in _GIVE_AN_ITEM:
        return (Returning(container.items),)
    if name == "values":
        return (Returning((Container(container.items),)),)
    if name == "items":
        pair = Row((UNRELATED, container.items))
        return (Returning((Container((pair,)),)),)
    return ()


def after(step: Step | int, values: Values) -> Values:
    """Return what iterating over, entering or unpacking any of the values gives."""
    return joined(_after(step, value) for value in values if not isinstance(value, Helper))


def _after(step: Step | int, value: Value) -> Values:
    if isinstance(value, Container):
        return () if value.is_mapping else value.items
    if step is Step.ENTER:
        return (value,)
    if isinstance(value, Row):
        return joined(value.places if isinstance(step, Step) else value.places[step : step + 1])
    return ()


def items(values: Values) -> Values:
    """Return what indexing any of the values gives."""
    return joined(value.items for value in values if isinstance(value, Container))
