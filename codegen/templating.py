"""Finds the templates, and renders those that need no model objects."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import jinja2

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the templates inside the package; a checkout has them beside it.
TEMPLATES = (
    PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
)


def literal(value: object) -> str:
    """Write a value as Python source, a plain string in the quotes that black prefers."""
    if isinstance(value, tuple):
        items = ", ".join(map(literal, value))
        return f"({items},)" if len(value) == 1 else f"({items})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        pairs = (f"{literal(key)}: {literal(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    text = repr(value)
    return f'"{text[1:-1]}"' if isinstance(value, str) and '"' not in value else text


@cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.jinja2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        # A template is rendered a few times at most, so folding its constants costs time.
        optimized=False,
    )
    environment.filters["literal"] = literal
    return environment


def render(template: str, /, **values: object) -> str:
    """Render a template. Those of HTML pages escape every value."""
    return _environment().get_template(f"{template}.jinja2").render(values)
