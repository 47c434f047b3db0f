"""The user's overrides and exclusions, applied as each type is worked out."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from codegen.model.schema import Object
from codegen.model.types import Type
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import Entry, NotData, Result, object_or_map
from codegen.typescript.source import At, Source
from codegen.typescript.syntax import nodes as ts
from codegen.typescript.syntax import parser


def parse_override(path: str, text: str) -> ts.Alias:
    """Parse an override: a type, which a JSDoc comment with constraint tags may precede."""
    comment = re.match(r"\s*/\*\*.*?\*/", text, re.DOTALL)
    cut = comment.end() if comment else 0
    source = Source(f"{text[:cut]}type Override = {text[cut:]}", f"override of {path}")
    match parser.parse(source):
        case ts.Block(declarations=[ts.Alias() as alias], imports=[], exports=[]):
            return alias
    raise At(source).error("an override must be one TypeScript type")


class Adjustments:
    """Replaces or removes types and fields by their wire paths."""

    def __init__(
        self,
        overrides: Mapping[str, str],
        excluded: Collection[str],
        evaluate: Callable[[ts.Alias, Origin], Type],
    ) -> None:
        self.used: set[str] = set()
        self._overrides = {path: parse_override(path, text) for path, text in overrides.items()}
        self._excluded = excluded
        self._evaluate = evaluate
        self._excluded_fields: dict[str, dict[Type, Entry]] = {}
        """For a path, the type of each field that it took, with the object that had the field."""
        self._types: dict[str, Type] = {}

    def excludes(self, path: str) -> bool:
        """Tell whether the user asked to leave something out."""
        return path in self._excluded

    def notices(self) -> Iterator[str]:
        """Tell of each exclusion that took several fields, since the arms of a union share paths."""
        for path, taken in self._excluded_fields.items():
            places = sorted({(each.at.source.shown, each.at.line) for each in taken.values()})
            if len(taken) > 1:
                where = ", ".join(f"{file}:{line}" for file, line in places)
                yield (
                    f"excluding {path} takes that field from {len(taken)} arms of a union, also "
                    f"where it holds JSON ({where}); to keep it, override its type instead"
                )

    def _override(self, origin: Origin) -> Type:
        self.used.add(origin.path)
        if origin.path not in self._types:
            self._types[origin.path] = self._evaluate(self._overrides[origin.path], origin)
        return self._types[origin.path]

    def apply(self, entry: Entry) -> Result:
        """Work an entry out, with the user's changes."""
        origin = entry.origin
        if entry.core_name is not None or not (self._overrides or self._excluded):
            return entry.compute()
        if entry.declared and not entry.inline:
            for name in (origin.path, origin.name):
                if name in self._excluded:
                    self.used.add(name)
                    return NotData(f"{name}, an excluded type")
            if origin.path in self._overrides:
                return self._override(origin)
        result = entry.compute()
        if not isinstance(result, Object):
            return result
        fields = []
        for field in result.fields:
            member = origin.member(field.name)
            if member.path in self._excluded:
                self.used.add(member.path)
                self._excluded_fields.setdefault(member.path, {})[field.type] = entry
            elif member.path in self._overrides:
                fields.append(replace(field, type=self._override(member), owner=origin.path))
            else:
                fields.append(field)
        return object_or_map(fields, result.indexes, result.bases, named=True)
