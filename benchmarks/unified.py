"""The unified models, against the official SDK's version-free types."""

import importlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

from mcp_types import methods as theirs

from benchmarks import messages
from benchmarks.measure import Row, calls, faster
from benchmarks.message_samples import COMMON, REVISION, Sample

_RESULTS = [sample for sample in COMMON if sample.sender is None]
_OLDER_REVISION = "2025-11-25"
_FIRST_MESSAGE = (
    "from mcp_models import unified as m; line = sys.argv[2]; "
    "m.parse_message(line, revision=m.revision_of(line), sender='client')"
)


def _read_row(rounds: int, unified: ModuleType, sample: Sample) -> Row:
    read = partial(unified.parse_result, sample.method, messages.encoded(sample), revision=REVISION)
    ours, other = calls(rounds, read, messages.official_parser(sample))
    target = 2 if sample.method == "tools/call" else 1
    return faster(f"Unified: read {sample.name}", ours, other, target)


def _write_row(rounds: int, unified: ModuleType, sample: Sample, revision: str) -> Row:
    own = unified.parse_result(sample.method, messages.encoded(sample), revision=REVISION)
    official = messages.official_parser(sample)()

    def write() -> bytes:
        text: str = unified.build_response(1, own, revision=revision).model_dump_json()
        return text.encode()

    def write_officially() -> bytes:
        data = official.model_dump(by_alias=True, mode="json", exclude_none=True)
        result = theirs.serialize_server_result(sample.method, revision, data)
        return json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}).encode()

    if json.loads(write()) != json.loads(write_officially()):
        raise SystemExit(f"the two responses of {sample.name} differ, so their times say nothing")
    ours, other = calls(rounds, write, write_officially)
    return faster(f"Unified: write {sample.name} for {revision}", ours, other, 1)


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure the import, and reading and writing results."""
    yield messages.first_use_row("Unified: import and first message", rounds, _FIRST_MESSAGE)
    messages.imported(messages.GENERATED / "mcp_models", "unified_models")
    unified = importlib.import_module("unified_models.unified")
    for sample in _RESULTS:
        yield _read_row(rounds, unified, sample)
    for sample in _RESULTS:
        for revision in (REVISION, _OLDER_REVISION):
            yield _write_row(rounds, unified, sample, revision)
