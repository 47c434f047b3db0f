"""What the SDK's classes have beyond the schema."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, field_serializer, field_validator
from pydantic.alias_generators import to_camel


class Base(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class DumpsDefaults:
    """The SDK writes its defaults, and uses Python names unless it is asked for aliases."""

    def model_dump(self, *, by_alias: bool = False, **options: Any) -> dict[str, Any]:
        read = {name: getattr(self, name) for name in type(self).model_fields}
        defaults = {name: value for name, value in read.items() if not self.has_field(name)}
        whole = self if options.get("exclude_unset") else self.model_copy(update=defaults)
        return BaseModel.model_dump(whole, by_alias=by_alias, **options)


class SnakeCaseToken:
    """The SDK's handlers know one key of a request's `_meta` by a Python name."""

    @field_validator("meta", check_fields=False)
    @classmethod
    def _read_token(cls, meta: Any) -> Any:
        return meta and {"progress_token" if k == "progressToken" else k: meta[k] for k in meta}

    @field_serializer("meta", check_fields=False)
    def _write_token(self, meta: Any) -> Any:
        return meta and {"progressToken" if k == "progress_token" else k: meta[k] for k in meta}


class NamedByParam:
    name_param: ClassVar[str | None] = None


class ContentAsList:
    @property
    def content_as_list(self) -> list[Any]:
        return self.content if isinstance(self.content, list) else [self.content]
