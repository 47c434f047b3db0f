"""What the generator's settings decide about this package."""

from typing import TypeAlias

import pydantic

Base: TypeAlias = pydantic.BaseModel
WarningBase: TypeAlias = DeprecationWarning
WARN_ON_VALIDATION = True
NO_WARN_IN: tuple[str, ...] = ()
SEND_UNKNOWN_KEYS = True
META_KEY = "_meta"
IMPLIED: dict[str, object] = {"jsonrpc": "2.0", "resultType": "complete"}
"""Values that say no more than the absence of their key does."""
REVISION_MODULES: dict[str, str] = {}
"""The sub-package of each revision."""
EXTENSION_REVISIONS: dict[str, tuple[str, ...]] = {}
"""The revisions that each generated extension is for, by its identifier."""
EXTENSIONS_IN_CORE: dict[str, tuple[str, ...]] = {}
"""The revisions whose core has taken in each extension."""
