"""Writes a message with the builder and with the encoder, which must agree."""

import json

import pytest
from mcp_models import unified

from tests import support


def _agreed(models, kind, *arguments, **options):
    build, encode = (getattr(models, f"{verb}_{kind}") for verb in ("build", "encode"))
    try:
        built = json.loads(build(*arguments, **options).model_dump_json())
    except models.ProtocolError as error:
        with pytest.raises(type(error)) as also:
            encode(*arguments, **options)
        assert also.value.message == error.message
        raise
    # The second time, the encoder follows what it has remembered.
    for _ in range(2):
        encoded = json.loads(encode(*arguments, **options))
        assert support.canonical(encoded) == support.canonical(built)
    return built


def sent(method, params=None, models=unified, **options):
    """Return the JSON of a request or a notification."""
    return _agreed(models, "message", method, params, **options)


def answered(outcome, models=unified, **options):
    """Return the JSON of a response's result, or else of its error."""
    response = _agreed(models, "response", 1, outcome, **options)
    return response.get("result", response.get("error"))
