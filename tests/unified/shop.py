"""A small protocol whose releases are written in a few lines, and generated with answers."""

import importlib
import sys
import uuid
from typing import Any, NamedTuple

from tests import support

FIRST, SECOND, THIRD = "2030-01-01", "2031-01-01", "2032-01-01"
RULES = """\
from importlib import import_module

to_ms, to_seconds = lambda seconds: seconds * 1000, lambda ms: ms // 1000
to_list, to_one = lambda one: [one], lambda many: ",".join(many)
to_text = str


def fail(value):
    raise KeyError("no such thing")


def video_as_text(video):
    return import_module(".wire.unified", __package__).Text(text=video.url)
"""
_TEMPLATE = """\
export interface Result {{ _meta?: {{ [key: string]: unknown }} }}
export interface Error {{ code: number; message: string; data?: unknown }}
export interface JSONRPCRequest {{ jsonrpc: "2.0"; id: string | number; method: string }}
export interface JSONRPCNotification {{ jsonrpc: "2.0"; method: string }}
export interface JSONRPCResultResponse {{ jsonrpc: "2.0"; id: string | number; result: Result }}
export interface JSONRPCErrorResponse {{ jsonrpc: "2.0"; id?: string | number; error: Error }}
export type JSONRPCMessage =
  JSONRPCRequest | JSONRPCNotification | JSONRPCResultResponse | JSONRPCErrorResponse;
export interface BuyParams {{ item: string; {params} }}
export interface BuyRequest extends JSONRPCRequest {{ method: "{method}"; params: BuyParams }}
export interface BuyResult extends Result {{ {result} }}
export type ClientRequest = BuyRequest;
{more}
"""


def release(params="", result="", more="", method="shop/buy"):
    return _TEMPLATE.format(params=params, result=result, more=more, method=method)


class Made(NamedTuple):
    """What `generate` did. `models` is the package's `unified`, if it was written."""

    code: int
    err: str
    models: Any


def generate(cli, releases, *entries, more=""):
    """Generate releases, oldest first. Entries are TOML, and the first starts on line 7."""
    package = f"shop_{uuid.uuid4().hex}"
    for date, text in zip((FIRST, SECOND, THIRD), releases, strict=False):
        support.write(f"schemas/{date}/schema.ts", text)
    support.write(f"{package}/__init__.py", "")
    support.write(f"{package}/rules.py", RULES)
    head = f'[tool.mcp-typegen]\nsources = ["schemas"]\nout = "{package}/wire"\nunified = true\n'
    tables = "".join(f"\n[[tool.mcp-typegen.conversions]]\n{entry}\n" for entry in entries)
    support.write("pyproject.toml", head + tables + more)
    done = cli("generate")
    if done.code:
        return Made(done.code, done.err, None)
    sys.path.insert(0, "")
    try:
        importlib.invalidate_caches()
        return Made(0, done.err, importlib.import_module(f"{package}.wire.unified"))
    finally:
        sys.path.remove("")
