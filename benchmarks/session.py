"""The headline: reading and writing every message of a recorded session."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import mcp_types as sdk

from benchmarks import messages, official
from benchmarks.measure import Row, calls, faster
from benchmarks.message_samples import CLIENT, NEWEST
from benchmarks.recording import Line, record

Step = Callable[[], Any]


def _each(steps: Sequence[Step]) -> Step:
    return lambda: [step() for step in steps]


def _readers(mcp: Any, line: Line, revision: str) -> tuple[Step, Step]:
    if line.is_response:
        ours = partial(mcp.parse_response, line.method, line.data, revision=revision)
        return ours, partial(official.read_response, line.method, line.data, revision)
    ours = partial(mcp.parse_message, line.data, default_revision=revision, sender=line.sender)
    return ours, partial(official.read_call, line.data, revision, line.sender)


def _writers(mcp: Any, line: Line, source: str, to: str) -> tuple[Step, Step]:
    """Return the calls that write what each side has read."""
    own, theirs = (read() for read in _readers(mcp, line, source))
    id = json.loads(line.data).get("id")
    if isinstance(theirs, sdk.ErrorData):
        parts = theirs.code, theirs.message, theirs.data
        return (
            lambda: mcp.encode_response(id, mcp.ProtocolError(*parts), revision=to),
            lambda: official.sent(official.error_response(id, *parts)),
        )
    if line.is_response:
        return (
            lambda: mcp.encode_response(id, own.result, revision=to),
            lambda: official.sent(official.response(line.method, id, theirs, to)),
        )
    # A request that was recorded for an older revision lacks what the newest one demands.
    fill = CLIENT if to == NEWEST != source and id is not None else None
    stamp = {sdk.PROTOCOL_VERSION_META_KEY: to, **fill} if fill else None
    return (
        lambda: mcp.encode_message(line.method, own.params, id=id, revision=to, fill=fill),
        lambda: official.sent(official.call(theirs, id, stamp)),
    )


def _row(work: str, rounds: int, pairs: Sequence[tuple[Step, Step]]) -> Row:
    ours, theirs = zip(*pairs, strict=True)
    return faster(f"{work}, {len(pairs)} messages", *calls(rounds, _each(ours), _each(theirs)))


def _check_the_same(line: Line, ours: Step) -> None:
    if json.loads(ours()) != json.loads(line.data):
        raise SystemExit(f"what was written is not what was read: {line.data!r}")


def rows(rounds: int, folder: Path) -> Iterator[Row]:
    """Record a session with a handshake and one without, and measure both directions."""
    mcp = messages.unified()
    for with_handshake in (True, False):
        source, lines = record(folder, with_handshake=with_handshake)
        readers = [_readers(mcp, line, source) for line in lines]
        yield _row(f"Read a session of {source}", rounds, readers)
        for to in dict.fromkeys([source, "2025-03-26", NEWEST]):
            sendable = [line for line in lines if mcp.METHODS[line.method].is_sent_in(to)]
            writers = [_writers(mcp, line, source, to) for line in sendable]
            for line, (ours, _) in zip(sendable, writers, strict=True) if to == source else ():
                _check_the_same(line, ours)
            yield _row(f"Write it for {to}", rounds, writers)
