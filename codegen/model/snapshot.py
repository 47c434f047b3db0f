"""A schema as JSON: all its facts, and none of its prose."""

import dataclasses
import json
import types
import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from codegen.errors import InputError, Problem, Span
from codegen.model import patterns
from codegen.model import schema as declarations
from codegen.model import types as shapes
from codegen.model.schema import Constant, Declaration, Object, Schema, core_key

FORMAT = 1
_NAMES = {**vars(shapes), **vars(declarations)}
# Readers of format 1 refuse a key inside a declaration that they do not know, but skip one at the
# top of the file. So `computed_from`, `musts` and `category` are stored there. `core_name` is
# stored as a part of the name, and `expedited` is for the accept file to say.
_NOT_STORED_IN_PLACE = ("prose", "core_name", "computed_from", "musts", "category", "expedited")


@cache
def _stored_fields(cls: Any) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(cls) if field.name not in _NOT_STORED_IN_PLACE]


def _encode(value: Any) -> Any:
    if isinstance(value, str | int):
        return value
    if isinstance(value, tuple):
        return [_encode(item) for item in value]
    if not dataclasses.is_dataclass(value):
        return value
    data = {"kind": type(value).__name__.lower()} if isinstance(value, declarations.Body) else {}
    for field in _stored_fields(value.__class__):
        held = getattr(value, field.name)
        if held != field.default:
            data[field.name] = _encode(held)
    return data


def _computed(schema: Schema) -> Iterator[tuple[str, str | None, tuple[str, ...]]]:
    """Yield each declaration or field whose type is computed, with what it is computed from."""
    for name, declaration in schema.declarations.items():
        if declaration.doc.computed_from:
            yield name, None, declaration.doc.computed_from
        for field in schema.members(name).fields:
            if field.doc.computed_from:
                yield name, field.name, field.doc.computed_from


def _musts(schema: Schema) -> list[str]:
    docs = [constant.doc for constant in schema.constants]
    for name, declaration in schema.declarations.items():
        docs.append(declaration.doc)
        docs += [field.doc for field in schema.members(name).fields]
    return sorted({digest for doc in docs for digest in doc.musts})


def _categories(schema: Schema) -> list[tuple[str, ...]]:
    """Return each category, followed by the names of its declarations."""
    found: dict[str, list[str]] = {}
    for name, declaration in schema.declarations.items():
        if declaration.doc.category:
            found.setdefault(declaration.doc.category, []).append(name)
    return [(category, *names) for category, names in found.items()]


def dumps(schema: Schema) -> str:
    """Write a snapshot, a declaration to a line, so that version control shows what moved."""

    def lines(items: Iterable[object]) -> str:
        return ",".join(f"\n  {json.dumps(_encode(item))}" for item in items)

    head = {
        "format": FORMAT,
        "name": schema.name,
        "sha256": schema.sha256,
        "overrides": dict(schema.overrides),
    }
    members = [
        ", ".join(f'"{key}": {json.dumps(value)}' for key, value in head.items()),
        f'"constants": [{lines(schema.constants)}\n ]',
        f'"declarations": [{lines(schema.declarations.values())}\n ]',
    ]
    if computed := list(_computed(schema)):
        members.append(f'"computed": [{lines(computed)}\n ]')
    if musts := _musts(schema):
        members.append(f'"musts": [{lines(musts)}\n ]')
    if categories := _categories(schema):
        members.append(f'"categories": [{lines(categories)}\n ]')
    return "{" + ",\n ".join(members) + "\n}\n"


@cache
def _hints(cls: type) -> Mapping[str, Any]:
    hints = typing.get_type_hints(cls, _NAMES)
    if cls is Constant:
        hints["value"] = Any
    return hints


@cache
def _options(hint: Any) -> dict[object, Any]:
    """Map a JSON value's `kind`, or else its Python type, to the hint that reads it."""
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    options: dict[object, Any] = {}
    for option in typing.get_args(hint) if is_union else [hint]:
        if typing.get_origin(option) is tuple:
            options[list] = typing.get_args(option)[0]
        elif option in typing.get_args(declarations.Body):
            options[option.__name__.lower()] = option
        else:
            options[dict if dataclasses.is_dataclass(option) else option] = option
    return options


def _decode(hint: Any, data: Any) -> Any:
    if hint is Any:
        return data
    key = data.get("kind", dict) if isinstance(data, dict) else type(data)
    reader = _options(hint)[key]
    if isinstance(data, list):
        return tuple(_decode(reader, item) for item in data)
    if not isinstance(data, dict):
        return data
    hints = _hints(reader)
    made = reader(**{k: _decode(hints[k], v) for k, v in data.items() if k != "kind"})
    for pattern in (*data.get("patterns", ()), data.get("pattern") or ""):
        patterns.compiled(pattern)
    return made


def _with_origin(declaration: Declaration) -> Declaration:
    """Restore `core_name`, which format 1 stores only as a part of the name."""
    _, _, short_name = declaration.name.partition(":")
    if declaration.name == core_key(short_name):
        return replace(declaration, core_name=short_name)
    return declaration


def _put_back_in_place(data: Any) -> None:
    """Copy what is stored at the top of the file into the docs that it belongs to."""
    docs = {}
    for declaration in data["declarations"]:
        docs[declaration["name"], None] = declaration.get("doc", {})
        for field in declaration["body"].get("fields", ()):
            docs[declaration["name"], field["name"]] = field.get("doc", {})
    for name, field_name, sources in data.get("computed", ()):
        docs[name, field_name]["computed_from"] = sources
    for category, *names in data.get("categories", ()):
        for name in names:
            docs[name, None]["category"] = category
    musts = set(data.get("musts", ()))
    for doc in [*docs.values(), *(constant.get("doc", {}) for constant in data["constants"])]:
        if own := [digest for digest in doc.get("requirements", ()) if digest in musts]:
            doc["musts"] = own


def _check_references(schema: Schema) -> None:
    """Raise `KeyError` for a missing name, a base that is no object, or an alias of itself."""
    schema.reach(schema.declarations)
    for name, declaration in schema.declarations.items():
        body, followed = declaration.body, {name}
        if isinstance(body, Object):
            if name in body.bases or not all(map(schema.object, body.bases)):
                raise KeyError(name)
        while isinstance(body, shapes.Ref):
            if body.name in followed:
                raise KeyError(name)
            followed.add(body.name)
            body = schema.declarations[body.name].body


def _read(data: Any) -> Schema:
    _put_back_in_place(data)
    listed = _decode(tuple[Declaration, ...], data["declarations"])
    found = {declaration.name: _with_origin(declaration) for declaration in listed}
    schema = Schema(
        _decode(str, data["name"]),
        found,
        _decode(tuple[Constant, ...], data["constants"]),
        _decode(str, data["sha256"]),
        {path: _decode(str, text) for path, text in data["overrides"].items()},
    )
    _check_references(schema)
    return schema


def loads(text: str, file: str) -> Schema:
    """Read a snapshot."""
    try:
        data = json.loads(text)
        if data["format"] > FORMAT:
            cause = (
                f"this snapshot has format {data['format']}, and this release reads "
                f"format {FORMAT} at most; upgrade mcp-typegen"
            )
        else:
            return _read(data)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = f"not a snapshot, or a damaged one ({error!r:.100}); generate it again"
    raise InputError(Problem(cause, Span(file, text=text.partition("\n")[0])))
