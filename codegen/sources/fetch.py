"""Downloads upstream files. Nothing else in the tool uses the network."""

import hashlib
import http.client
import re
import time
import urllib.request
from collections.abc import Sequence

from codegen import text
from codegen.errors import InputError, suggest
from codegen.model.schema import is_date
from codegen.sources.pins import Pin, pins, revision_names, revision_path
from codegen.typescript import limits
from codegen.typescript.source import Source
from codegen.typescript.syntax import parser

_PIECE_BYTES = 65_536


def wanted(names: Sequence[str], ref: str | None) -> list[Pin]:
    """Choose what to fetch. With `ref`, the revisions come from that commit and have no hash."""
    if ref is None:
        return [_pinned(name) for name in names or pins()]
    if not re.fullmatch(r"\w[\w-]*([./][\w-]+)*", ref, re.ASCII):
        raise InputError(f"--ref {ref!r} is not a commit, a tag or a branch")
    repository = pins()[revision_names()[0]].repository
    found = []
    for name in names or revision_names():
        if is_date(name) or name in revision_names():
            found.append(Pin(name, repository, ref, revision_path(name), sha256=None))
        else:
            found.append(_pinned(name))
    return found


def _pinned(name: str) -> Pin:
    if name not in pins():
        raise InputError(
            f"{name!r} is not pinned{suggest(name, pins())} (a newer revision needs --ref)"
        )
    return pins()[name]


def download(pin: Pin, base_url: str, timeout: float) -> str:
    """Return a file's text, checked against its pinned hash, or else for being a schema."""
    url = pin.url(base_url)
    try:
        data = _receive(url, timeout)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"cannot fetch {url}: {getattr(error, 'reason', error)}") from None
    digest = hashlib.sha256(data).hexdigest()
    if pin.sha256 is not None and digest != pin.sha256:
        raise InputError(
            f"{url} has SHA-256 {digest}, but {pin.sha256} is pinned; nothing was saved"
        )
    content = text.decode(data, url)
    if pin.sha256 is None and not _declares_types(content):
        raise InputError(
            f"{url} is no TypeScript schema (it begins {content.lstrip()[:30]!r}); nothing was saved"
        )
    return content


def _declares_types(content: str) -> bool:
    """Tell a schema from the page that a mirror or a proxy may serve in its place."""
    try:
        return bool(parser.parse(Source(content, "schema.ts")).declarations)
    except InputError:
        return False


def _receive(url: str, timeout: float) -> bytes:
    """Read a response piece by piece, because urllib's timeout starts again with each piece."""
    deadline = time.monotonic() + timeout
    data = bytearray()
    with urllib.request.urlopen(url, timeout=timeout) as response:
        while piece := response.read1(_PIECE_BYTES):
            data += piece
            text.check_size(len(data), limits.FILE_BYTES, url)
            if time.monotonic() > deadline:
                raise TimeoutError("timed out")
        bytes_still_due = getattr(response, "length", None)
        if bytes_still_due:
            raise ConnectionError("the connection closed early")
    return bytes(data)
