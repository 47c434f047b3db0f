"""The memory that refusing a bad message takes, against parsing a good one of the same shape.

Run as a program, with `good` or `bad`, this prints the kilobytes of the message on stdin.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Cost, Row, memory

_ROOT = Path(__file__).resolve().parent.parent
_VERSION = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}


def _call(capabilities: object, **params: object) -> str:
    meta = {**_VERSION, "io.modelcontextprotocol/clientCapabilities": capabilities}
    params = {"_meta": meta, "name": "boil", **params}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})


def _nested(is_bad: bool) -> str:
    value: object = "leaf"
    for _ in range(190):
        value = {"k" * 10_000: value}
    return _call({"experimental": value}).replace('"leaf"', "1e999" if is_bad else "1")


def _long_key(is_bad: bool) -> str:
    text = 1 if is_bad else "a"
    icon = dict.fromkeys(["src", "mimeType"], text)
    link = dict.fromkeys(["name", "title", "uri", "description", "mimeType"], text)
    blocks = [{"type": "resource_link", "icons": [icon], **link}]
    content = {"type": "tool_result", "toolUseId": text, "content": blocks}
    answer = {"role": "user", "content": content, "model": text, "stopReason": text}
    return _call({}, inputResponses={"k" * 2_000_000: answer})


def _many_items(is_bad: bool) -> str:
    roots = [{"uri": 1 if is_bad else "a"}] * 50_000
    return _call({}, inputResponses={"k": {"roots": roots}})


def _many_entries(is_bad: bool) -> str:
    content: dict[str, object] = {f"field {n}": {} if is_bad else [] for n in range(100_000)}
    return _call({}, inputResponses={"k": {"action": "accept", "content": content}})


def _long_tag(is_bad: bool) -> str:
    long, short = "t" * 2_000_000, "text"
    block = {"type": long, "text": short} if is_bad else {"type": short, "text": long}
    return _call({}, inputResponses={"k": {"role": "user", "content": block, "model": "m"}})


def _list_as_tag(is_bad: bool) -> str:
    """Python spells these characters four times as long, and the emoji widens each of them."""
    wide = ["\x7f" * 2_000_000, "\N{TEACUP WITHOUT HANDLE}"]
    block = {"type": wide if is_bad else "text", "text": "", "other": "" if is_bad else wide}
    call = _call({}, inputResponses={"k": {"role": "user", "content": block, "model": "m"}})
    return call.replace("\\u007f", "\x7f")


SHAPES: dict[str, Callable[[bool], str]] = {
    "190 levels of long keys": _nested,
    "many faults under one long key": _long_key,
    "50,000 bad items": _many_items,
    "100,000 bad entries": _many_entries,
    "a long tag": _long_tag,
    "a large list as a tag": _list_as_tag,
}


def _status(name: str) -> int:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _kilobytes(is_bad: bool) -> int:
    """Parse the message on stdin, and return its size plus how far the peak memory rose."""
    sys.path.insert(0, str(_ROOT / "generated"))
    package = import_module("mcp_models")
    parse = package.revision("2026-07-28").parse_message
    parse(_call({}))
    data = sys.stdin.buffer.read()
    before = _status("VmRSS")
    try:
        parse(data)
        was_refused = False
    except package.ProtocolError:
        was_refused = True
    if was_refused != is_bad:
        raise SystemExit("the message got the wrong verdict, so its memory says nothing")
    return _status("VmHWM") - before + len(data) // 1024


def _cost(message: str, verdict: str) -> Cost:
    command = [sys.executable, "-W", "ignore", "-m", __name__, verdict]
    printed = subprocess.check_output(command, input=message, text=True, cwd=_ROOT)
    return Cost(0, int(printed) / 1024)


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Measure each shape in a new process. This reads Linux's figures for the process."""
    for name, make in SHAPES.items():
        bad, good = _cost(make(True), "bad"), _cost(make(False), "good")
        yield memory(f"Refuse {name}", bad, good)


if __name__ == "__main__":
    print(_kilobytes(is_bad=sys.argv[1] == "bad"))
