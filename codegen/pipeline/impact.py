"""Loads what `impact` needs: two revisions, their deprecations, and the pinned extensions."""

from codegen import errors
from codegen.align.subjects import Follower
from codegen.impact.run import Checker
from codegen.model import snapshot
from codegen.model.schema import Schema
from codegen.pipeline.loading import Loader
from codegen.protocol import conventions, lifecycle
from codegen.protocol.methods import methods
from codegen.sources import pins


def checker(loader: Loader, old_source: str, new_source: str) -> Checker:
    """Load both SOURCEs, and compare them."""
    old, new = errors.each(loader.load, errors.each(loader.one, (old_source, new_source)))
    history = lifecycle.history([old, new], Follower([old, new]))
    return Checker(old, new, history, _methods_of_extensions(new))


def _methods_of_extensions(core: Schema) -> dict[str, str]:
    """Return the pinned extension that provides each method on a revision."""
    found: dict[str, str] = {}
    for identifier, pin in pins.pins().items():
        if pin.entry and conventions.is_mcp(core):
            schema = snapshot.loads(pin.snapshot.read_text(encoding="utf-8"), identifier)
            found |= dict.fromkeys(methods(schema, extension=True), identifier)
    return found
