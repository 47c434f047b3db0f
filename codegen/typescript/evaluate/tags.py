"""JSDoc tags that change a type: bounds, lengths, patterns, `@nullable` and the like.

The tags are those of typescript-json-schema, from which MCP makes its own `schema.json`. Each is
either applied, or named in a notice.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from codegen.model import constraints, patterns
from codegen.model.constraints import Constrained, Constraint
from codegen.model.types import (
    NULL,
    UNKNOWN,
    Array,
    Boolean,
    Literal,
    Map,
    Null,
    Number,
    Ref,
    String,
    Tuple,
    Type,
)
from codegen.model.values import scalar_accepts
from codegen.typescript.evaluate.compiler_types import has_unknown, union
from codegen.typescript.evaluate.origins import Origin
from codegen.typescript.evaluate.store import BROKEN, UNDEFINED, Store
from codegen.typescript.source import At
from codegen.typescript.syntax import literals
from codegen.typescript.syntax.jsdoc import Comment, Tag

_APPLIED = {*constraints.BY_KEYWORD, "pattern", "format", "type", "asType", "nullable", "items"}
_NOT_ENFORCED = {
    "$ref",
    "additionalProperties",
    "contains",
    "enum",
    "ignore",
    "maxProperties",
    "minProperties",
    "multipleOf",
    "uniqueItems",
}
_DOCUMENTATION = {"$comment", "$id", "default", "description", "examples", "id", "title"}
_INTEGER = re.compile(r"integer|u?int(8|16|32|64)?")
_JSON_TYPES: dict[str, tuple[type[Type], ...]] = {
    "string": (String,),
    "number": (Number,),
    "boolean": (Boolean,),
    "null": (Null,),
    "array": (Array, Tuple),
    "object": (Map, Ref),
}


def apply(store: Store, type_: Type, comment: Comment, origin: Origin, at: At) -> Type:
    """Apply a comment's tags to each arm of a type that they fit."""
    tags = list(_about_values(comment))
    return _Tagger(store, origin, at).deferred(type_, tags) if tags else type_


def notice_unapplied(store: Store, comment: Comment, origin: Origin, at: At) -> None:
    """Say that tags have no effect on a declaration that takes none, such as an interface."""
    for tag in _about_values(comment):
        if not (tag.name == "type" and _first_word(tag) == "object"):
            _Tagger(store, origin, at).not_enforced(tag)


def _about_values(comment: Comment) -> Iterator[Tag]:
    """Yield the tags that are meant to change which values are valid."""
    for tag in comment.tags:
        keyword = tag.name.partition(".")[0]
        # `@type {string}` and `@enum {number}` are JSDoc's own tags, which only document.
        is_jsdoc = tag.written_name in ("type", "enum") and tag.text[:1] in ("{", "")
        is_for_generator = tag.name != tag.written_name and keyword not in _DOCUMENTATION
        if not is_jsdoc and (keyword in _APPLIED | _NOT_ENFORCED or is_for_generator):
            yield tag


def _first_word(tag: Tag) -> str:
    words = tag.text.split()
    return words[0].strip("\"'") if words else ""


def _for_items(tag: Tag) -> list[Tag]:
    """Read `@items.minimum 0`, `@items minimum 0` or `@items {"minimum": 0}` as plain tags."""
    if inner_name := tag.name.partition(".")[2]:
        return [Tag(inner_name, tag.text)]
    if named := re.fullmatch(r"([A-Za-z]+)\s+(.*)", tag.text, re.DOTALL):
        return [Tag(named[1], named[2])]
    try:
        keywords = json.loads(tag.text)
    except (ValueError, RecursionError):
        return []
    if not isinstance(keywords, dict):
        return []
    return [Tag(k, v if isinstance(v, str) else json.dumps(v)) for k, v in keywords.items()]


def _widened(arm: Type) -> Type:
    """Return the type of all values of a literal's kind. Any other arm stays."""
    match arm:
        case Literal(bool()):
            return Boolean()
        case Literal(str()):
            return String()
        case Literal():
            return Number()
        case _:
            return arm


def _formats(arms: Iterable[Type]) -> list[str | None]:
    return [arm.format for arm in arms if isinstance(arm, String)]


class _Tagger:
    """Applies the tags of one comment."""

    def __init__(self, store: Store, origin: Origin, at: At, subject: str | None = None) -> None:
        self._store, self._origin, self._at = store, origin, at
        self._subject = subject or origin.path

    def deferred(self, type_: Type, tags: Sequence[Tag]) -> Type:
        def compute() -> Type:
            before = arms = self._store.flatten(type_)
            for tag in tags:
                arms = self._apply(tag, arms)
            # A type that no tag changes keeps its name. Equality overlooks a string's format.
            if arms == before and _formats(arms) == _formats(before):
                return type_
            if arms == [*before, NULL]:
                return union([type_, NULL])
            return union(arms)

        return self._store.defer(self._origin, self._at, compute)

    def not_enforced(self, tag: Tag) -> None:
        self._store.notice(self._at, f"@{tag.written_name} on {self._subject} is not enforced")

    def _does_not_apply(self, tag: Tag, arms: Sequence[Type]) -> None:
        if BROKEN not in arms:
            message = f"@{tag.written_name} does not apply to the type of {self._subject}"
            self._store.notice(self._at, message)

    def _apply(self, tag: Tag, arms: list[Type]) -> list[Type]:
        word = _first_word(tag)
        match tag.name.partition(".")[0]:
            case keyword if keyword in constraints.BY_KEYWORD:
                return self._narrow(tag, arms, self._bounded(constraints.BY_KEYWORD[keyword], word))
            case "pattern":
                return self._narrow(tag, arms, self._matching(tag))
            case "type" | "asType" | "format" if _INTEGER.fullmatch(word):
                return self._narrow(tag, arms, Number(integer=True))
            case "format":
                hint = String(format=word)
                return [constraints.combine(a, hint) if isinstance(a, String) else a for a in arms]
            case "type" | "asType" if self._is_already(word, arms):
                return arms
            case "nullable":
                is_needless = word == "false" or NULL in arms or has_unknown(arms)
                return arms if is_needless else [*arms, NULL]
            case "items" if inner := _for_items(tag):
                return self._apply_to_items(tag, inner, arms)
            case keyword if keyword not in _DOCUMENTATION:
                self.not_enforced(tag)
        return arms

    def _is_already(self, json_type: str, arms: Sequence[Type]) -> bool:
        """Tell whether `@type` only repeats what the TypeScript says."""
        kinds = _JSON_TYPES.get(json_type, ())
        values = [arm for arm in arms if arm not in (NULL, UNDEFINED, BROKEN)]
        return all(isinstance(_widened(arm), kinds) for arm in values)

    def _bounded(self, constraint: Constraint, word: str) -> Constrained:
        """Return the widest type that meets a constraint."""
        kind = constraint.applies_to
        if kind == Number:
            syntax, wanted = r"[-+]?[0-9.][0-9.eE+_-]*", "a number"
        else:
            syntax, wanted = r"[0-9]{1,15}", "a whole number of 0 or more"
        if not re.fullmatch(syntax, word):
            raise self._at.error(f"@{constraint.keyword} needs {wanted}, not {word[:40]!r}")
        widest: list[Constrained] = [Number(), String(), Array(UNKNOWN)]
        unbounded = next(each for each in widest if isinstance(each, kind))
        return constraints.with_bound(unbounded, constraint, literals.number(word, self._at))

    def _matching(self, tag: Tag) -> String:
        pattern = tag.text.partition("\n")[0].strip()
        try:
            patterns.check(pattern)
        except ValueError as error:
            raise self._at.error(f"@pattern {pattern[:60]!r} cannot be used: {error}") from None
        return String(patterns=(pattern,))

    def _narrow(self, tag: Tag, arms: list[Type], limit: Constrained) -> list[Type]:
        """Narrow the arms of the limit's kind, and drop the literals that it refuses."""
        if not any(isinstance(_widened(arm), type(limit)) for arm in arms):
            self._does_not_apply(tag, arms)
        narrowed: list[Type] = []
        for arm in arms:
            if not isinstance(_widened(arm), type(limit)):
                narrowed.append(arm)
            elif isinstance(arm, Number | String | Array):
                narrowed.append(constraints.combine(arm, limit))
            elif isinstance(arm, Literal) and scalar_accepts(limit, arm.value):
                narrowed.append(arm)
        return narrowed

    def _apply_to_items(self, tag: Tag, inner: Sequence[Tag], arms: list[Type]) -> list[Type]:
        if not any(isinstance(arm, Array) for arm in arms):
            self._does_not_apply(tag, arms)
        origin, subject = self._origin.part("Item"), f"the items of {self._subject}"
        tagger = _Tagger(self._store, origin, self._at, subject)
        return [
            replace(arm, item=tagger.deferred(arm.item, inner)) if isinstance(arm, Array) else arm
            for arm in arms
        ]
