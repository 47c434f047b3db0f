"""Runs in a bare environment, against a renamed copy of the package. Prints what it used."""

import copy
import pickle
import sys
import threading
import warnings

import pydantic
from sdk.wire import types

assert not [name for name in sys.modules if ".v20" in name]
m = types.revision("2026-07-28")
assert {name.split(".")[3] for name in sys.modules if ".v20" in name} == {"v2026_07_28"}

BLOCKS = [
    {"type": "text", "text": "a", "meta": 1},
    {"type": "resource", "resource": {"uri": "u", "blob": "b"}},
]
RESULT = {"resultType": "complete", "content": BLOCKS, "structuredContent": None}
barrier, dumps = threading.Barrier(16), []
sys.setswitchinterval(1e-6)


def first_use(at):
    barrier.wait()
    ways = [
        lambda: m.CallToolResult.model_validate(RESULT),
        lambda: m.parse_result("tools/call", RESULT),
        lambda: pydantic.TypeAdapter(m.ServerResult).validate_python(RESULT),
        lambda: m.CallToolResult(result_type="complete", content=BLOCKS, structured_content=None),
    ]
    dumps.append(ways[at % 4]().model_dump())


threads = [threading.Thread(target=first_use, args=[at]) for at in range(16)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert dumps == [RESULT] * 16


class Mine(m.TextContent):
    note: int


result = m.CallToolResult(result_type="complete", content=[Mine(text="a", note=1)])
response = m.JSONRPCResultResponse(id=1, result=result)
assert pickle.loads(pickle.dumps(response)) == copy.deepcopy(response)
assert '"content":[{"type":"text","text":"a","note":1}]' in response.model_dump_json()

blocks = pydantic.TypeAdapter(m.ContentBlock)
assert blocks.dump_python(result.content[0]) == {"type": "text", "text": "a", "note": 1}

# An instance whose class was never used on its own, held where any value may stand.
icon = m.Implementation.model_validate(
    {"name": "n", "version": "v", "icons": [{"src": "s"}]}
).icons[0]
assert m.Error(code=1, message="m", data=icon).model_dump()["data"] == {"src": "s"}

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    m.ListRootsResult.model_validate({"roots": []})
assert [each.filename for each in caught] == [__file__]
for name in types.REVISIONS:
    assert types.revision(name).ServerCapabilities.model_json_schema()
print(pydantic.VERSION)
