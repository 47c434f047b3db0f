"""Writes small logs, and judges them without the command line."""

import io
import json
from functools import cache

from codegen.config import Settings
from codegen.pipeline import traffic
from codegen.pipeline.loading import Loader
from codegen.protocol.extensions import Entry
from codegen.traffic.conversation import Conversation
from codegen.traffic.reading import log
from tests import support

MODERN = "2026-07-28"
LEGACY = "2025-11-25"
VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
COMPLETE = {"resultType": "complete"}
CACHED = {**COMPLETE, "ttlMs": 0, "cacheScope": "private"}
INFO = {"name": "pot", "version": "1"}


def notify(method, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params}


def ask(id, method, **params):
    return {**notify(method, **params), "id": id}


def ask_modern(id, method, meta=None, **params):
    return ask(id, method, _meta=support.META | (meta or {}), **params)


def answer(id, **result):
    return {"jsonrpc": "2.0", "id": id, "result": result}


def refuse(id, code, **more):
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": "No.", **more}}


def handshake(agreed, offered=None, client=None, server=None):
    offer = {"protocolVersion": offered or agreed, "capabilities": client or {}}
    return [
        ask(0, "initialize", **offer, clientInfo=INFO),
        answer(0, protocolVersion=agreed, capabilities=server or {}, serverInfo=INFO),
        notify("notifications/initialized"),
    ]


def tool_call(id=1, **result):
    return [ask(id, "tools/call", name="brew"), answer(id, **{"content": [], **result})]


def modern_tool_call(id=1, meta=None, **result):
    return [ask_modern(id, "tools/call", meta, name="brew"), answer(id, **result)]


def as_lines(messages):
    return "".join(f"{m if isinstance(m, str) else json.dumps(m)}\n" for m in messages)


@cache
def catalogue(source, extensions=()):
    settings = Settings(extensions=tuple(map(Entry, extensions)))
    return traffic.catalogue(Loader(settings, say=lambda note: None), source)


def judge(*messages, source=None, extensions=()):
    """Return the findings of a log. A message that is a string is a line as it stands."""
    conversation = Conversation(catalogue(source, extensions))
    entries = log.read(io.BytesIO(as_lines(messages).encode()), "log")
    findings = [finding for entry in entries for finding in conversation.judge(entry)]
    return findings + conversation.finish()


def places(findings, severity="violation"):
    return [f"{each.line} {each.path}" for each in findings if each.remark.severity == severity]


def said(findings):
    return [f"{each.remark.severity}: {each.remark.message}" for each in findings]
