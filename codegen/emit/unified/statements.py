"""Small pieces of Python source, of which the printed writers are made."""

from collections.abc import Sequence

from codegen.templating import literal

Lines = list[str]


def block(head: str, body: Sequence[str]) -> Lines:
    """Return a statement such as `if` or `try`, with its body indented."""
    return [f"{head}:", *(f"    {line}" for line in body)]


def keywords(**values: object) -> str:
    """Return those keyword arguments that have a value, each after a comma."""
    return "".join(f", {key}={literal(each)}" for key, each in values.items() if each is not None)
