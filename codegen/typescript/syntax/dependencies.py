"""Finds the names that a written type computes something from."""

from collections.abc import Iterator

from codegen.typescript.syntax import nodes as ts


def computed_from(*nodes: ts.TypeNode) -> tuple[str, ...]:
    """List what types read through an operator, as against what they merely refer to."""
    names = (name for node in nodes for name in _names(node, in_operator=False))
    return tuple(dict.fromkeys(names))


def _names(node: ts.TypeNode, *, in_operator: bool) -> Iterator[str]:
    match node:
        case ts.Name(parts=parts, arguments=arguments, of_value=of_value):
            if in_operator or of_value:
                yield ".".join(parts)
            for argument in arguments:
                yield from _names(argument, in_operator=True)
        case ts.Operation(operator="lookup", operands=[ts.Name() as whole, ts.Value(value=key)]):
            yield ".".join([*whole.parts, str(key)])
            yield from _names(whole, in_operator=False)
        case ts.Operation(operator="|" | "[]") | ts.TupleNode() | ts.ObjectNode():
            for part in _parts(node):
                yield from _names(part, in_operator=in_operator)
        case _:
            for part in _parts(node):
                yield from _names(part, in_operator=True)


def _parts(node: ts.TypeNode) -> list[ts.TypeNode]:
    """Return the types directly inside a type. An object's fields speak for themselves."""
    match node:
        case ts.Operation(operands=operands) | ts.Arithmetic(operands=operands):
            return list(operands)
        case ts.Template(pieces=pieces):
            return [piece for piece in pieces if not isinstance(piece, str)]
        case ts.TupleNode(items=items):
            return [item for _, item in items]
        case ts.ObjectNode(indexes=indexes):
            return [part for index in indexes for part in index]
        case ts.Mapped(keys=keys, value=value):
            return [keys, value]
        case _:
            return []
