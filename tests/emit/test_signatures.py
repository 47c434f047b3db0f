"""Type checkers accept what a unified constructor takes."""

import pytest

from tests.emit.checkers import CHECKERS, check

CONSTRUCTORS = """
from base64 import b64encode
from typing import Any

from typing_extensions import assert_type

from mcp_models import unified as mcp
from mcp_models import v2026_07_28 as exact
from mcp_models.unified.extensions import ui

texts: list[mcp.TextContent] = [mcp.TextContent(text="a", _meta={"k": 1})]
result = mcp.CallToolResult(content=texts, meta={"com.example/trace": "1"})
mcp.CallToolResult(content=(texts[0],), _meta=mcp.ResultMetaObject())
mcp.CallToolRequestParams(name="boil", _meta={"progressToken": 1})
mcp.ImageContent(data=b64encode(b"png"), mime_type="image/png")
mcp.BlobResourceContents(uri="a:b", blob=b64encode(b"tea"))
tool = mcp.Tool(name="a", input_schema={"type": "object"}, output_schema=mcp.ToolOutputSchema())
assert_type(tool.input_schema, dict[str, Any])
mcp.ClientCapabilitiesElicitation(form={})
mcp.Tool(name="a", input_schema=[])  # wrong
ui.McpUiToolMeta(visibility=("app",))
assert_type(result.content, list[mcp.ContentBlock])
result.content.append(texts[0])
result.content.append("text")  # wrong
mcp.CallToolResult(content=["text"])  # wrong
mcp.CallToolResult(content=[], meta=1)  # wrong
mcp.CallToolResult(content=[], is_eror=True)  # wrong
mcp.CallToolResult()  # wrong
mcp.TextContent(text=b"tea")  # wrong
exact.CallToolResult(content=(), result_type="complete")  # wrong


class Priced(mcp.CallToolResult):
    price: int


Priced(content=[texts[0]], is_error=False, price=1)
Priced(content=[], price="1")  # wrong
Priced(content=[], is_error="no", price=1)  # wrong
Priced(content=[])  # wrong
"""


@pytest.mark.parametrize("checker", CHECKERS)
def test_constructors(tmp_path, checker):
    check(checker, CONSTRUCTORS, tmp_path)
