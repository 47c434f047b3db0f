"""Adds entries to an accept file, and keeps all that it already holds."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import tomlkit
from tomlkit.items import Array

from codegen import text
from codegen.diff.changes import Acceptance
from codegen.errors import InputError


def _with_entries(source: str, entries: Sequence[Acceptance]) -> str:
    tables = [
        {"rule": e.rule, "path": e.path, "fingerprint": e.fingerprint, "reason": e.reason}
        for e in entries
    ]
    document = tomlkit.parse(source)
    inline = document.get("accept")
    if isinstance(inline, Array):
        inline.extend(tables)
        return tomlkit.dumps(document)
    added = tomlkit.dumps({"accept": tables}) if tables else ""
    return f"{source.rstrip()}\n\n{added}" if source.strip() else added


def add(file: Path, entries: Sequence[Acceptance]) -> None:
    """Append entries to a file, or create it. A failure leaves the file as it was."""
    target = Path(os.path.realpath(file))
    exists = target.exists()
    if exists and not entries:
        return
    source = text.read(target) if exists else ""
    newline = "\r\n" if exists and b"\r\n" in target.read_bytes() else "\n"
    staged = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        staged.write_text(_with_entries(source, entries), "utf-8", newline=newline)
        if exists:
            shutil.copymode(target, staged)
        staged.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None
    except UnicodeEncodeError:
        raise InputError(f"cannot write {file}: a path or the reason is no Unicode text") from None
    finally:
        if staged.exists():
            staged.unlink()
