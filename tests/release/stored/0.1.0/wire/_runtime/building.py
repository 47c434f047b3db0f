"""How models are built: on first use, from any thread, and to stop at the first fault."""

import contextlib
import threading
from collections.abc import Generator
from contextvars import ContextVar
from typing import Any, cast, get_args

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

# Older Pydantic releases build a deferred model without a lock.
_LOCK = threading.RLock()
_LEVELS_AT_ONCE = 16
_POLYMORPHIC = "polymorphic_serialization" in ConfigDict.__annotations__
_INNER = ("schema", "choices", "items_schema", "values_schema", "extras_schema")
_current: ContextVar[type[BaseModel] | None] = ContextVar("current", default=None)


class SerializerOnDemand:
    """Builds a class whose instances came from another model's validator.

    Pydantic's placeholder cannot serve when such an instance is dumped by its own type.
    """

    def __init__(self, placeholder: object) -> None:
        self._placeholder = placeholder

    def __get__(self, instance: object, owner: type[BaseModel]) -> object:
        if instance is None:
            return self._placeholder
        owner.model_rebuild()
        return owner.__pydantic_serializer__


def _unbuilt(model: type[BaseModel]) -> set[type[BaseModel]]:
    """Return the models in a model's fields that have not been built yet."""
    found: set[type[BaseModel]] = set()
    hints: list[Any] = [info.annotation for info in model.__pydantic_fields__.values()]
    for hint in hints:
        if not isinstance(hint, type(BaseModel)):
            hints += get_args(hint)
        elif issubclass(hint, BaseModel) and not hint.__pydantic_complete__:
            found.add(hint)
    return found


def _build_distant(model: type[BaseModel]) -> None:
    """Build a long chain of models from its far end. Pydantic would recurse down it."""
    levels, seen = [{model}], {model}
    while fresh := {inner for each in levels[-1] for inner in _unbuilt(each)} - seen:
        levels.append(fresh)
        seen |= fresh
    for level in reversed(levels[_LEVELS_AT_ONCE::_LEVELS_AT_ONCE]):
        for each in level:
            each.model_rebuild(raise_errors=False)


@contextlib.contextmanager
def turn(model: type[BaseModel]) -> Generator[None, None, None]:
    """Get ready to build a model, and keep other threads from building meanwhile."""
    with _LOCK:
        if not model.__pydantic_complete__:
            _build_distant(model)
        token = _current.set(model)
        try:
            yield
        finally:
            _current.reset(token)


def _fail_fast(schema: Any, handler: GetCoreSchemaHandler, own: object) -> None:
    """Stop each list and map at its first bad item, whose errors could fill the memory."""
    pending, seen = [schema], set[str]()
    for node in pending:
        if not isinstance(node, dict):
            pending += node if isinstance(node, list | tuple) else ()
            continue
        part = cast("dict[str, Any]", node)
        if part["type"] == "definition-ref" and part["schema_ref"] not in seen:
            seen.add(part["schema_ref"])
            # What is still being built is left to the model that is waiting for it.
            with contextlib.suppress(LookupError):
                pending.append(handler.resolve_ref_schema(cast(CoreSchema, part)))
        elif part["type"] in ("list", "dict", "tuple"):
            part["fail_fast"] = True
        if part.get("cls", own) is own:
            for inner in (part.get(key) for key in (*_INNER, "fields")):
                is_table = isinstance(inner, dict) and not _is_schema(inner)
                pending += cast(Any, inner).values() if is_table else [inner]


def _is_schema(table: Any) -> bool:
    return isinstance(table.get("type"), str)


class FailFast:
    """Does for a bare type what a model does for its fields."""

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> CoreSchema:
        schema = handler(source)
        _fail_fast(schema, handler, None)
        return schema


def schema_of(model: type[BaseModel], handler: GetCoreSchemaHandler) -> CoreSchema:
    """Return a model's schema, for itself or for what holds it."""
    schema = handler(model)
    _fail_fast(schema, handler, model)
    is_own = _current.get() is model or not model.model_config.get("defer_build")
    if _POLYMORPHIC or (is_own and handler.field_name is None):
        return schema
    # Pydantic 2.12 would dump a subclass with its base's fields only.
    by_own_class = core_schema.simple_ser_schema("any")
    return cast(CoreSchema, {**schema, "serialization": by_own_class})
