"""Makes the Python API of the merged schema in an SDK's style, and prints its `_models.py`."""

from collections.abc import Mapping, Sequence

from codegen.api import build
from codegen.api.module import Export, PythonApi
from codegen.config import Docs
from codegen.config.style import Style
from codegen.emit import models
from codegen.emit.unified import style as styling
from codegen.emit.unified.earlier import Past, with_history
from codegen.model.schema import Schema
from codegen.protocol.lifecycle import Records

_ROOT_CLASS = models.RootClass("_runtime.unified.base", "UnifiedModel")
_ROOT_CLASS_WITH_HISTORY = models.RootClass("_runtime.unified.earlier", "UnifiedModel")


def api_of(
    schema: Schema,
    records: Records,
    provided: Sequence[Export],
    style: Style,
    past: Past,
    core: PythonApi | None = None,
    module: str = "",
) -> PythonApi:
    """Return the API of `unified`, or, given that as `core`, of the extension `module`.

    `provided` are the functions and tables that the module exports beside the schema's types.
    """
    api = with_history(build.of_types(schema, records, provided, core), past, module)
    return styling.styled(api, style)


def source(
    api: PythonApi, docs: Docs, notes: Mapping[str | tuple[str, str], str], *, has_renames: bool
) -> str:
    """Return the text of `_models.py`. `notes` are as in `models.Options`.

    `has_renames` is about the whole package, since an extension's classes extend the core's.
    """
    root = _ROOT_CLASS_WITH_HISTORY if has_renames else _ROOT_CLASS
    return models.source(api, models.Options(docs, root, notes, is_unified=True))
