"""Downloads upstream files. Nothing else in the tool uses the network."""

import hashlib
import http.client
import re
import time
import urllib.request
from collections.abc import Sequence
from dataclasses import replace

from codegen import text
from codegen.errors import InputError, suggest
from codegen.model.schema import is_date
from codegen.sources.pins import Pin, pins, revision_names, revision_path
from codegen.typescript import limits


def wanted(names: Sequence[str], ref: str | None) -> list[Pin]:
    """Choose what to fetch. With `ref`, the revisions come from that commit and have no hash."""
    if ref is not None and not re.fullmatch(r"\w[\w-]*([./][\w-]+)*", ref, re.ASCII):
        raise InputError(f"--ref {ref!r} is not a commit, a tag or a branch")
    found, core = [], pins()[revision_names()[0]]
    for name in names or (revision_names() if ref else pins()):
        if ref is not None and (is_date(name) or name in revision_names()):
            found.append(
                replace(core, name=name, commit=ref, path=revision_path(name), sha256=None)
            )
        elif name in pins():
            found.append(pins()[name])
        else:
            raise InputError(
                f"{name!r} is not pinned{suggest(name, pins())} (a newer revision needs --ref)"
            )
    return found


def download(pin: Pin, base_url: str, timeout: float) -> str:
    """Return a file's text, checked against its pinned hash."""
    url = f"{base_url.rstrip('/')}/{pin.repository}/{pin.commit}/{pin.path}"
    deadline, data = time.monotonic() + timeout, bytearray()
    try:
        with urllib.request.urlopen(url, timeout=timeout) as response:
            while len(data) <= limits.FILE_BYTES and (chunk := response.read1(1 << 16)):
                data += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError("timed out")
            if len(data) <= limits.FILE_BYTES and getattr(response, "length", None):
                raise ConnectionError("the connection closed early")
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise InputError(f"cannot fetch {url}: {getattr(error, 'reason', error)}") from None
    text.check_size(len(data), limits.FILE_BYTES, url)
    digest = hashlib.sha256(data).hexdigest()
    if pin.sha256 not in (None, digest):
        raise InputError(
            f"{url} has SHA-256 {digest}, but {pin.sha256} is pinned; nothing was saved"
        )
    return text.decode(bytes(data), url)
