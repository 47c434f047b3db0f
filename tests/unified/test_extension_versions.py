"""Two versions of an extension, with the same method, in one list."""

import importlib

import pytest

from tests import support
from tests.unified.writing import answered, sent

NEW, OLD = "2026-07-28", "2025-11-25"
FIRST, SECOND = "com.example/pie", "com.example/pie-v2"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
PIE = """
import type { JSONRPCRequest, Result } from "core";
export interface OrderRequest extends JSONRPCRequest { method: "pie/order"; params: { size: number } }
export interface OrderResult extends Result { minutes: number }
"""


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pies")
    schema = support.write(folder / "pie.ts", PIE)
    flags = [word for each in (FIRST, SECOND) for word in ("--extension", f"{each}={schema}")]
    arguments = ["generate", OLD, NEW, "--unified", "--docs", "none", "--out", "pkg", *flags]
    done = support.python("-m", "codegen", *arguments, cwd=folder)
    assert done.code == 0, done.err
    unified = f"{support.load(folder / 'pkg').__name__}.unified"
    homes = ("", ".extensions.pie", ".extensions.pie_v2")
    return [importlib.import_module(unified + home) for home in homes]


def order(*declared, **params):
    meta = support.META | {CAPABILITIES: {"extensions": {each: {} for each in declared}}}
    params = {"size": 2, "_meta": meta, **params}
    return {"jsonrpc": "2.0", "id": 1, "method": "pie/order", "params": params}


@pytest.mark.parametrize("direction", [1, -1])
def test_json_is_of_the_first_listed_version_that_it_declares(modules, direction):
    mcp, first, second = modules
    listed = [first, second][::direction]
    options = {"revision": NEW, "extensions": listed}
    expected = {(FIRST,): first, (SECOND,): second, (FIRST, SECOND): listed[0], (): listed[0]}
    for declared, module in expected.items():
        request = mcp.parse_message(order(*declared), **options)
        assert type(request) is module.OrderRequest
        params = mcp.parse_params("pie/order", order(*declared)["params"], **options)
        assert type(params) is module.OrderRequestParams
        # Without its tag, the result is read by the release's own parser.
        for result in ({"resultType": "complete", "minutes": 9}, {"minutes": 9}):
            response = {"jsonrpc": "2.0", "id": 1, "result": result}
            read = mcp.parse_response(request, response, **options)
            assert type(read.result) is module.OrderResult


@pytest.mark.parametrize("direction", [1, -1])
def test_a_models_class_decides_and_only_its_version_is_declared(modules, direction):
    mcp, *versions = modules
    for module in versions:
        options = {"revision": NEW, "extensions": versions[::direction]}
        call = sent("pie/order", module.OrderRequestParams(size=2), mcp, id=1, **options)
        declared = call["params"]["_meta"][CAPABILITIES]["extensions"]
        assert list(declared) == [module.EXTENSION.identifier]
        written = answered(module.OrderResult(minutes=9), mcp, method="pie/order", **options)
        assert written["minutes"] == 9


def test_only_a_dict_that_could_be_for_either_is_refused(modules):
    mcp, *versions = modules
    with pytest.raises(TypeError, match=f"{FIRST} and {SECOND}"):
        mcp.encode_message("pie/order", {"size": 2}, id=1, revision=OLD, extensions=versions)
    call = order(SECOND)
    assert sent("pie/order", call["params"], mcp, id=1, revision=NEW, extensions=versions) == call
