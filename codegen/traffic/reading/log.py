"""Finds out which form a log has, and refuses a file that is no log."""

import io
import itertools
import re
from collections.abc import Generator, Iterator
from typing import IO, BinaryIO

from codegen.errors import InputError
from codegen.traffic.reading import arrays, causes, entries, lines
from codegen.traffic.reading.entries import Entry

# An array of any size may be written on one line, so the first line is not read whole.
_LONGEST_START = 1 << 20
_OPENS_ARRAY = re.compile(r"\[[\s\[]*(\{|$)")
_MOST_ENTRIES_BEFORE_TRAFFIC = 1000
_MARK_OF_MESSAGE = "jsonrpc"


def read(stream: BinaryIO, file: str) -> Generator[Entry, None, None]:
    """Yield the entries of a log as they are read. Raises `InputError` if it is no log."""
    # Bytes that are not UTF-8 are kept as surrogates, so that they spoil only their own line.
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
    try:
        yield from _read_text(text, file)
    finally:
        if not stream.closed:
            text.detach()


def _read_text(text: IO[str], file: str) -> Iterator[Entry]:
    first_line = 1
    while (start := text.readline(_LONGEST_START)) and not start.strip(lines.PADDING):
        first_line += 1
    start = start.lstrip(lines.PADDING)
    is_array = False
    following: list[str] = []
    if _OPENS_ARRAY.match(start):
        first = entries.parse(start, first_line)
        if first.fault is None and not _could_be_batch(first):
            following = _up_to_next_text(text)
            is_array = not "".join(following).strip(lines.PADDING)
        elif first.fault is not None:
            start = _up_to_first_message(start, text)
            # A server may have printed an array before its first message.
            before, mark, _ = start.partition(_MARK_OF_MESSAGE)
            is_array = not mark or before.count("[") > before.count("]")
    if is_array:
        found = arrays.read(start, text, first_line, file)
    else:
        if not start.endswith("\n"):
            start += text.readline(entries.LONGEST_MESSAGE)
        rest = iter(lambda: text.readline(entries.LONGEST_MESSAGE + 1), "")
        found = lines.read(itertools.chain(io.StringIO(start), following, rest), first_line, file)
    opening = _opening(found, file, is_array=is_array)
    if not opening and (is_array or not start):
        raise InputError(f"{file} is empty, so nothing was checked")
    if not opening:
        # There was text, so it was all headers, or events that are no messages.
        raise causes.not_traffic([Entry(first_line, start)], file, is_array=False)
    yield from opening
    yield from found


def _could_be_batch(entry: Entry) -> bool:
    """Tell whether an array holds only calls or only responses, as a batch does."""
    items = entry.value if isinstance(entry.value, list) else []
    kinds = {isinstance(item, dict) and "method" in item for item in items}
    return len(kinds) <= 1 and entry.is_traffic


def _up_to_first_message(start: str, text: IO[str]) -> str:
    """Read on to a line that seems to be part of a message, if there is one near."""
    found, size = [start], 0
    while found[-1] and _MARK_OF_MESSAGE not in found[-1] and size < _LONGEST_START:
        found.append(text.readline(_LONGEST_START))
        size += len(found[-1])
    return "".join(found)


def _up_to_next_text(text: IO[str]) -> list[str]:
    found = []
    while line := text.readline(entries.LONGEST_MESSAGE + 1):
        found.append(line)
        if line.strip(lines.PADDING):
            break
    return found


def _opening(found: Iterator[Entry], file: str, *, is_array: bool) -> list[Entry]:
    """Read up to the first message. Only that shows that what came before it is a server's fault."""
    before: list[Entry] = []
    size = 0
    for entry in found:
        if entry.is_traffic:
            # What precedes an event stream is the headers of its HTTP response.
            kept = [each for each in before if each.is_event or not entry.is_event]
            return [*kept, entry]
        before.append(entry)
        size += len(entry.text)
        if len(before) >= _MOST_ENTRIES_BEFORE_TRAFFIC or size > _LONGEST_START:
            break
    if before:
        raise causes.not_traffic(before, file, is_array=is_array)
    return []
