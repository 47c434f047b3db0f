"""What the SDK's classes have beyond the schema."""

from typing import Any, ClassVar, Generic, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    FileUrl,
    SerializationInfo,
    field_serializer,
    field_validator,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

_Params = TypeVar("_Params")
_Method = TypeVar("_Method")
_OPEN_CLASSES = ("ClientCapabilities", "ServerCapabilities", "SubscriptionFilter")
_MOST_CHOICES = 1000
_LAST_FIELDS = ("task", "execution", "output_schema", "icons", "annotations", "meta", "result_type")
_UNCHECKED_DICTS = ("meta", "requested_schema", "extensions")


class Base(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=False
    )


class AsInTheSdk:
    """Gives each generated class the habits of the SDK's own.

    Those ignore unknown keys, store their defaults, dump each `None`, and hold unchecked dicts.
    The SDK checks the wire in `methods.py`, with a release's own classes.
    """

    __repr_args__ = BaseModel.__repr_args__

    @classmethod
    def __pydantic_init_subclass__(cls: Any, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        # The classes of a form's schema judge what a server asks for, and so stay exact.
        if cls.__module__.startswith("mcp_types._wire.") and "Schema" not in cls.__name__:
            is_open = cls.__name__ in _OPEN_CLASSES or cls.__name__.endswith("MetaObject")
            cls.model_config.update(
                extra="allow" if is_open else "ignore",
                polymorphic_serialization=False,
                ser_json_inf_nan="null",
                validate_assignment=False,
            )
            for name, field in cls.model_fields.items():
                _adjust(name, field)
            if cls.__name__ == "ToolResultContent":
                cls.model_fields["content"].default = []
            if cls.__name__ != "InputRequiredResult":
                _put_in_order(cls.model_fields)


def _put_in_order(fields: dict[str, FieldInfo]) -> None:
    """Results and params start with `meta`. Any other class has it among its last fields."""
    first = next(iter(fields), None)
    for name in _LAST_FIELDS:
        if name in fields and not name == first == "meta":
            fields[name] = fields.pop(name)


def _adjust(name: str, field: FieldInfo) -> None:
    # This is the field's entry under `defaults`, or the only value that it can have.
    default = next((each.value for each in field.metadata if hasattr(each, "value")), None)
    if name in _UNCHECKED_DICTS:
        field.metadata = []
    if field.is_required():
        if default is not None:
            field.default = default
    elif name in ("jsonrpc", "id", "result_type") and default is None:
        # The SDK's requests have no envelope, and only some of its results have a tag.
        field.exclude = True
    else:
        field.default, field.exclude_if = default, None


class Request(Base, Generic[_Params, _Method]):
    method: _Method
    params: _Params
    name_param: ClassVar[str | None] = None


class Notification(Base, Generic[_Params, _Method]):
    method: _Method
    params: _Params


class AnyRequest(Request[Any, Any]):
    pass


class AnyNotification(Notification[Any, Any]):
    pass


class Subscriptable:
    def __class_getitem__(cls, method: Any) -> Any:
        return cls


class SnakeCaseToken:
    """The SDK's handlers know one key of a request's `_meta` by a Python name."""

    @field_validator("meta", check_fields=False)
    @classmethod
    def _read_token(cls, meta: Any) -> Any:
        for name in ("progressToken", "progress_token"):
            if meta and not isinstance(meta.get(name, ""), str | int | float):
                raise ValueError("a progress token is a string or a number")
        return meta and {"progress_token" if k == "progressToken" else k: meta[k] for k in meta}

    @field_serializer("meta", check_fields=False)
    def _write_token(self, meta: Any, info: SerializationInfo[Any]) -> Any:
        if not meta or not info.by_alias:
            return meta
        return {"progressToken" if k == "progress_token" else k: meta[k] for k in meta}


class ContentAsList:
    @property
    def content_as_list(self: Any) -> list[Any]:
        return self.content if isinstance(self.content, list) else [self.content]


class NullIsAValue:
    """The SDK sends a `null` for a `structured_content` that is `None` and has been set."""

    def __init__(self: Any, **fields: Any) -> None:
        super().__init__(**fields)
        if "structured_content" in fields or "structuredContent" in fields:
            self.model_fields_set.add("structured_content")


class FileUri:
    @field_validator("uri", check_fields=False)
    @classmethod
    def _read_uri(cls, uri: str) -> FileUrl:
        return FileUrl(uri)

    @field_serializer("uri", check_fields=False)
    def _write_uri(self, uri: FileUrl) -> Any:
        return uri


class LimitsChoices:
    @field_validator("content", check_fields=False)
    @classmethod
    def _has_few_choices(cls, content: Any) -> Any:
        answers = content.values() if isinstance(content, dict) else ()
        if any(isinstance(each, list) and len(each) > _MOST_CHOICES for each in answers):
            raise ValueError(f"a multiple choice has at most {_MOST_CHOICES} items")
        return content


class AsksForSomething:
    @model_validator(mode="after")
    def _has_requests_or_state(self: Any) -> Any:
        if not self.input_requests and self.request_state is None:
            raise ValueError("give input_requests or request_state")
        return self
