"""What the docstrings of the unified classes say about releases.

They name a release only where it matters, so that a later release changes few of them.
"""

from collections.abc import Sequence

from codegen.config import Docs
from codegen.emit import docstrings
from codegen.protocol.lifecycle import Subject
from codegen.unify.classes import span
from codegen.unify.releases import Release, module_of
from codegen.unify.run import Unified

Notes = dict[str | tuple[str, str], str]


def releases_sentence(having: Sequence[str], among: Sequence[str]) -> str:
    """Say which releases have something. The newest is never the only one, as more may follow."""
    limits = span(having, among)
    if len(having) == 1 and "until" in limits:
        return f"Only in {having[0]}."
    words = [f"{word} {limits[word]}" for word in ("since", "until") if word in limits]
    words += [f"not in {', '.join(limits['without'])}"] if "without" in limits else []
    return f"{', '.join(words).capitalize()}." if words else ""


def _link(name: str, releases: Sequence[Release]) -> str | None:
    """Link to the first release that describes a declaration as the last one has it."""
    having = [each for each in releases if name in each.schema.declarations]
    newest = chosen = having[-1]
    for release in reversed(having):
        declaration, last = release.schema.declarations[name], newest.schema.declarations[name]
        if declaration.body != last.body or declaration.doc.published != last.doc.published:
            break
        chosen = release
    own = chosen.api.schema.declarations[chosen.own_names[name]]
    has_prose = newest.schema.declarations[name].doc.prose.text
    return None if has_prose else docstrings.link(chosen.api.schema, own)


def notes(unified: Unified, docs: Docs, module: str = "") -> Notes:
    """Return the notes for the core's declarations, or for those of an extension's module."""
    merged, found = unified.merged, Notes()
    releases = [each.name for each in unified.releases if not module or module in each.modules]
    for (name, key), having in merged.releases_of.items():
        if module_of(name) != module or not having:
            continue
        own_name = name.rpartition(".")[2]
        if key is None:
            is_linked = docs != "none" and not module and name in merged.schema.declarations
            is_feature = any(name in each.schema.declarations for each in unified.releases)
            url = _link(name, unified.releases) if is_linked and is_feature else None
            found[own_name] = "\n\n".join(filter(None, [releases_sentence(having, releases), url]))
        elif (field := merged.schema.members(name).get(key)) and field.owner == name:
            found[own_name, key] = releases_sentence(having, merged.releases_of[Subject(name)])
    return {subject: text for subject, text in found.items() if text}
