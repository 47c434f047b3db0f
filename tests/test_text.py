"""Files as people save them."""

import json
import re

import pytest

from tests import support

SCHEMA = (support.KETTLE / "2030-09-01" / "schema.ts").read_text("utf-8")
SAVED = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: re.sub(r"(?m)^(  )+", lambda m: "\t" * (len(m[0]) // 2), text),
    "blank ends": lambda text: text.replace("\n", "  \n") + "\n\n",
    "no last newline": str.rstrip,
}
TYPED = {
    "no semicolons": lambda text: text.replace(";\n", "\n"),
    "single quotes": lambda text: text.replace('"', "'"),
}


def models(cli, path, text):
    support.write(f"{path}/2030-09-01/schema.ts", text)
    assert cli("generate", path, "--out", f"{path} out").code == 0
    return {
        n: c for n, c in support.tree(f"{path} out").items() if n.endswith((".py", "schema.json"))
    }


@pytest.mark.parametrize("change", (SAVED | TYPED).values(), ids=SAVED | TYPED)
def test_a_schema(cli, change):
    assert change(SCHEMA) != SCHEMA
    assert models(cli, "my schemas", change(SCHEMA)) == models(cli, "clean", SCHEMA)


@pytest.mark.parametrize("change", SAVED.values(), ids=SAVED)
def test_configuration_accept_and_traffic_files(cli, change):
    support.write("a.ts", "export interface Pot { lid?: 1 }")
    support.write("b.ts", "export interface Pot { hat?: 2 }")
    support.write(
        "pyproject.toml",
        change('[tool.mcp-typegen]\n  accept = "my list.toml"\nfail-on = ["wire"]\n'),
    )
    entry = '[[accept]]\n  rule = "field-removed"\npath = "Pot.lid"\nreason = "Unused."\n'
    support.write("my list.toml", change(entry))
    assert cli("diff", "a.ts", "b.ts").code == 0
    lines = [{"id": 1, "method": "ping"}, {"id": 1, "result": {}}]
    support.write(
        "my log", change("".join(f"  {json.dumps({'jsonrpc': '2.0', **m})}\n" for m in lines))
    )
    assert cli("validate", "2024-11-05", "my log").out.startswith("Messages: 2. Violations: 0.")


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.ts", "export type A = 1\n// café".encode("latin-1"), "a.ts:2:7: error: not UTF-8"),
        ("a.ts", SCHEMA.encode("utf-16"), "a.ts:1:1: error: not UTF-8"),
        ("schema.json", '{"$defs": {}}', "schema.json:1:1: error: this is JSON, not TypeScript"),
        (
            "snapshot.json",
            '{"format": 99}',
            "snapshot.json:1:1: error: this snapshot has format 99",
        ),
        ("a.ts", "", "a.ts:1:1: error: no types"),
        ("a.ts", " " * (9 << 20), "error: a.ts is larger than the limit of 8 MiB"),
    ],
    ids=["Latin-1", "UTF-16", "JSON Schema", "newer snapshot", "empty", "huge"],
)
def test_a_file_that_is_no_schema(cli, name, content, error):
    support.write(name, content)
    done = cli("generate", name, "--out", "out")
    assert done.code == 2
    assert done.err.startswith(error)
