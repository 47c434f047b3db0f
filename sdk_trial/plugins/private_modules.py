"""A pytest plugin that stands in for the SDK's private package of each version.

The swap removes those, and `tests/types/test_methods.py` imports them.
"""

import sys
from types import ModuleType

import mcp_types
from mcp_types import _wire

_UNIONS = {
    "AnyCallToolResult": "tools/call",
    "AnyGetPromptResult": "prompts/get",
    "AnyReadResourceResult": "resources/read",
}


def _stand_in(revision: str) -> None:
    release = _wire.revision(revision)
    name = f"_v{revision.replace('-', '_')}"
    module = ModuleType(f"mcp_types.{name}")
    vars(module).update(vars(sys.modules[f"{release.__name__}._models"]))
    vars(module).update({union: release.METHODS[each].result for union, each in _UNIONS.items()})
    sys.modules[f"mcp_types.{name}"] = module
    setattr(mcp_types, name, module)


def pytest_configure() -> None:
    _stand_in("2025-11-25")
    _stand_in("2026-07-28")
