"""Words that tell a type from its siblings in a name: the `Gas` of `PotHeatGas`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from codegen.model.types import Array, Literal, Ref, Tuple, Type, Union
from codegen.typescript.evaluate.compiler_types import ANY, EMPTY_OBJECT, on_the_wire
from codegen.typescript.evaluate.origins import Origin, pascal, shorten
from codegen.typescript.evaluate.store import Store
from codegen.typescript.syntax import literals
from codegen.typescript.syntax import nodes as ts


def of_type(store: Store, type_: Type, *, exact: bool = False) -> str:
    """Describe a type. Only with `exact` do `any` and `{}` get words of their own."""
    if exact and type_ in (ANY, EMPTY_OBJECT):
        return "Any" if type_ == ANY else "Empty"
    match type_:
        case Ref(key):
            entry = store.entries[key]
            return (entry.exact_origin if exact and entry.exact_origin else entry.origin).name
        case Literal(value):
            text = literals.as_text(value)
            return pascal(text if isinstance(value, str) else text.replace("-", "minus ", 1))
        case Array(item):
            return f"{of_type(store, item, exact=exact)}List"
        case Tuple(items):
            return shorten("".join(of_type(store, item, exact=exact) for item in items) + "Tuple")
        case Union(arms):
            return shorten("Or".join(of_type(store, arm, exact=exact) for arm in arms) or "Never")
        case _:
            return type(on_the_wire(type_)).__name__


def of_arm(store: Store, arm: Type, origin: Origin) -> str:
    """Describe an arm, without repeating the name that the word will be added to."""
    return of_type(store, arm).removeprefix(origin.name)


def of_written(nodes: Iterable[ts.TypeNode], *, always: bool) -> list[str]:
    """Label the arms of a union or the items of a tuple. A lone inline one may go without."""
    candidates = [_words(node) if _needs_name(node) else None for node in nodes]
    inline = [words for words in candidates if words is not None]
    if len(inline) < 2 and not always:
        return [""] * len(candidates)
    uses = Counter(word for words in inline for word in set(words))
    return [_most_telling(words or [], uses, len(inline)) for words in candidates]


def _most_telling(words: Sequence[str], uses: Counter[str], siblings: int) -> str:
    """Take a word that no sibling has, or else all the words that some sibling lacks."""
    rarest = min(words, key=lambda word: uses[word], default="")
    if uses[rarest] == 1:
        return rarest
    telling = dict.fromkeys(word for word in words if uses[word] < siblings)
    return "".join(telling) or rarest or "Arm"


def _needs_name(node: ts.TypeNode) -> bool:
    match node:
        case ts.Operation(operator=operator, operands=operands):
            return operator == "&" or any(map(_needs_name, operands))
        case ts.Name(arguments=arguments):
            return bool(arguments)
        case ts.ObjectNode(properties=properties, indexes=indexes):
            return bool(properties) or any(_needs_name(value) for _, value in indexes)
        case _:
            return isinstance(node, ts.Mapped | ts.TupleNode)


def _words(node: ts.TypeNode) -> list[str]:
    """List the words that could tell an arm from its siblings, best first."""
    match node:
        case ts.ObjectNode(properties=properties):
            return [word for word in map(pascal, _phrases(properties)) if word]
        case ts.Operation(operands=operands):
            return [word for part in reversed(operands) for word in _words(part)]
        case ts.Name(parts=parts, arguments=arguments):
            return [parts[-1], *(word for part in arguments for word in _words(part))]
        case _:
            return []


def _phrases(members: Sequence[ts.Property]) -> list[str]:
    """Describe an object by its string tags, then by its keys, then by its keys' types."""
    tags, keys, typed_keys = [], [], []
    for member in members:
        if isinstance(member.type, ts.Value) and isinstance(member.type.value, str):
            tags.append(member.type.value)
        elif isinstance(member.type, ts.Keyword) and not isinstance(member.name, ts.Node):
            typed_keys.append(f"{member.name} {member.type.name}")
    # Required keys come first, and among them those that hold a literal.
    for member in sorted(members, key=lambda m: (m.optional, not isinstance(m.type, ts.Value))):
        if isinstance(member.name, str):
            value = literals.as_text(member.type.value) if isinstance(member.type, ts.Value) else ""
            keys.append(f"{member.name} {value.replace('-', 'minus ')}")
    return tags + keys + typed_keys
