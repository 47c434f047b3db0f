"""`fetch`, against a server of the test's own on the loopback interface."""

import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from codegen.sources import pins
from tests import support

BODY = b"/** A pot. */ export interface Pot { size: number }"
NO_SCHEMAS = {
    "html": b"<!DOCTYPE html><html><body>Sign in to go on.</body></html>",
    "empty": b"",
    "json": b'{"message": "Not Found"}',
    "words": b"404: Not Found",
    "comment": b"// Moved.",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        manner = self.path.split("/")[1]
        if manner == "silent":
            self.server.finished.wait()
            return
        body = BODY + b" " if manner == "edited" and "/draft/" in self.path else BODY
        body = NO_SCHEMAS.get(manner, body)
        self.send_response(404 if manner == "missing" else 200)
        self.send_header("Content-Length", str(len(body) + (manner == "cut")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    for name, pin in pins.pins().items():
        monkeypatch.setitem(
            pins.pins(), name, replace(pin, sha256=hashlib.sha256(BODY).hexdigest())
        )
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.paths, made.finished = [], threading.Event()
        made.url = f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=[0.01]).start()
        yield made
        made.finished.set()
        made.shutdown()


def test_the_cache_comes_before_the_snapshots(cli, server):
    done = cli("fetch", "--base-url", f"{server.url}/ok")
    assert (done.code, len(done.out.splitlines())) == (0, 8)
    assert server.paths == [f"/ok/{p.repository}/{p.commit}/{p.path}" for p in pins.pins().values()]
    assert "draft: using the cache" in cli("generate", "draft", "--out", "out").err
    assert support.load("out").revision("draft").Pot.__doc__ == "A pot."
    assert len(server.paths) == 8


@pytest.mark.parametrize(
    ("manner", "cause"),
    [("edited", "is pinned"), ("silent", "timed out"), ("missing", "Not Found"), ("cut", "early")],
)
def test_a_failure_saves_nothing(cli, here, server, manner, cause):
    timeout = 0.2 if manner == "silent" else 30
    done = cli("fetch", "--base-url", f"{server.url}/{manner}", "--timeout", timeout)
    assert (done.code, support.tree(here)) == (2, {})
    assert cause in done.err


def test_another_commit_may_have_another_revision(cli, server):
    assert "needs --ref" in cli("fetch", "2099-01-01", "--base-url", server.url).err
    assert "is not a commit" in cli("fetch", "--ref", "../x", "--base-url", server.url).err
    assert cli("fetch", "2099-01-01", "--ref", "abc123", "--base-url", f"{server.url}/ok").code == 0
    assert server.paths[0].endswith("/abc123/schema/2099-01-01/schema.ts")
    assert "using the cache (commit abc123)" in cli("deprecations", "2099-01-01").err


def test_an_edited_cache_is_refused(cli, server):
    cli("fetch", "draft", "--base-url", f"{server.url}/ok")
    pins.cached("draft").write_bytes(BODY + b";")
    done = cli("deprecations", "draft")
    assert done.code == 2
    assert "has changed since it was fetched" in done.err


@pytest.mark.parametrize("manner", NO_SCHEMAS)
def test_a_page_that_is_no_schema_leaves_the_cache_as_it_was(cli, here, server, manner):
    assert cli("fetch", "draft", "--base-url", f"{server.url}/ok").code == 0
    before = support.tree(here)
    done = cli("fetch", "draft", "--ref", "main", "--base-url", f"{server.url}/{manner}")
    assert (done.code, support.tree(here)) == (2, before)
    assert "is no TypeScript schema" in done.err
