"""A user's own subclasses, and edits to a model."""

import pytest
from mcp_models import v2026_07_28 as m
from pydantic import Field, ValidationError


def test_a_redeclared_field_keeps_its_wire_name_and_its_absence():
    class Done(m.CallToolResult):
        result_type: str = "complete"
        is_error: bool | None = Field(None, description="Mine.")
        structured_content: dict[str, int] | None = None

    class Further(Done, defer_build=False):
        pass

    for model in (Done, Further):
        response = m.build_response(1, model(content=[]))
        assert response.model_dump()["result"] == {"resultType": "complete", "content": []}
        value = {"resultType": "x", "content": [], "isError": True, "structuredContent": {"a": 1}}
        assert model.model_validate(value).model_dump() == value
        assert model.model_validate(value).is_error is True


def test_a_constructor_of_ones_own_stays_out_of_validation():
    class Named(m.Icon):
        def __init__(self, name):
            super().__init__(src=f"{name}.png", mime_type="image/png")

    assert Named.model_validate(Named("tea").model_dump()) == Named("tea")
    assert Named("tea").with_extra({"k": 1}).model_extra == {"k": 1}
    with pytest.raises(ValidationError):
        Named.model_validate({"name": "tea"})


def test_deleting_a_field_makes_it_absent():
    bare = {"result_type": "complete", "content": []}
    result = m.CallToolResult(**bare, structured_content=None, is_error=True)
    del result.structured_content, result.is_error
    assert (result.structured_content, result.is_error) == (None, None)
    assert result == m.CallToolResult(**bare)
    with pytest.raises(AttributeError, match="content is required"):
        del result.content
