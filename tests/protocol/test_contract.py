"""A rule of the prose is written once, and reaches the generated package and every gate."""

import importlib

from codegen.protocol import conventions
from tests import support
from tests.traffic import logs

CODE = -32010
LOG = logs.as_lines([logs.ask_modern(1, "tools/list"), logs.refuse(1, CODE)])
SERVER = f"from mcp import MCPError\n\nraise MCPError({CODE}, 'No.')\n"


def outcomes(cli, folder):
    assert cli("generate", logs.MODERN, "--unified", "--out", folder).code == 0
    mcp = importlib.import_module(f"{support.load(folder).__name__}.unified")
    sent = mcp.build_response(1, mcp.ProtocolError(CODE, "No."), revision=logs.MODERN)
    validated = cli("validate", support.write("log.jsonl", LOG))
    impact = cli("impact", logs.LEGACY, logs.MODERN, support.write("server.py", SERVER))
    return sent.error.code, validated.code, impact.code


def test_a_newly_retired_code_needs_one_line(cli, monkeypatch):
    assert outcomes(cli, "before") == (CODE, 0, 0)
    monkeypatch.setitem(conventions.RETIRED_CODES, CODE, -32603)
    assert outcomes(cli, "after") == (-32603, 1, 1)
