"""Loads what `impact` needs: two revisions, the releases around them, and the pinned extensions."""

from codegen import errors
from codegen.config import conversions
from codegen.impact.run import Checker
from codegen.pipeline import releases
from codegen.pipeline.loading import Loader
from codegen.protocol import conventions
from codegen.sources import pins


def checker(loader: Loader, old_source: str, new_source: str) -> Checker:
    """Load both SOURCEs, and compare them."""
    located = errors.each(loader.one, (old_source, new_source))
    old, new = errors.each(loader.load, located)
    if old.date and new.date and new.date < old.date:
        loader.say(f"warning: NEW ({new.name}) is older than OLD ({old.name})")
    others = releases.known(loader, [(located[0], old), (located[1], new)])
    extensions = pins.providers() if conventions.is_mcp(old) else {}
    answers = (*conversions.of_mcp(), *loader.settings.conversions)
    return Checker(old, new, others, extensions, answers)
