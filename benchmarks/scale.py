"""What ten times the declarations costs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import commands
from benchmarks.measure import Row, alternate, longer, memory

_SMALL = 100
# Four declarations, of the kinds that real schemas are made of.
_GROUP = """
/** Level {n}. */
export type Level{n} = "low" | "high"{more};
/** Part {n}. It MUST have a name. */
export interface Part{n} extends Base {{
  kind: "part{n}";
  /** @minimum 0 */
  size{mark}: number;
  level?: Level{n};
  options?: {{ tags: string[]; parent?: Part{parent} }};
}}
export interface Do{n}Request {{ method: "do/{n}"; params: {{ part: Part{n} | Part{parent} }} }}
export interface Do{n}Result {{ parts: Record<string, Omit<Part{n}, "options">> }}
"""


def _schema(folder: Path, groups: int, *, edited: bool) -> Path:
    """Write a protocol. An edited one has two breaks in every tenth group."""
    text = "export interface Base { name: string; _meta?: { [key: string]: unknown } }\n"
    for n in range(groups):
        more, mark = (' | "off"', "") if edited and n % 10 == 9 else ("", "?")
        text += _GROUP.format(n=n, parent=n // 2, more=more, mark=mark)
    text += f"export type ClientRequest = {' | '.join(f'Do{n}Request' for n in range(groups))};\n"
    path = folder / f"{'new' if edited else 'old'}{groups}.ts"
    path.write_text(text, encoding="utf-8")
    return path


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure each command on a schema, and on one ten times its size."""
    sizes = [[_schema(folder, n, edited=e) for e in (False, True)] for n in (10 * _SMALL, _SMALL)]
    works = {
        "generate": [partial(commands.generate, [old], folder / "scaled") for old, _ in sizes],
        "diff": [partial(commands.diff, old, new) for old, new in sizes],
    }
    for name, pair in works.items():
        large, small = alternate((rounds + 1) // 2, *pair)
        work = f"`{name}` of {40 * _SMALL:,} declarations against {4 * _SMALL}"
        yield longer(f"{work}, time", large, small)
        yield memory(f"{work}, memory", large, small)
