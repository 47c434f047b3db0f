"""The deprecation registry: what is on its way out, and what was removed when."""

import dataclasses
import itertools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from codegen.align.subjects import Follower
from codegen.errors import printable
from codegen.model.schema import Schema
from codegen.protocol import conventions, deprecated_features, lifecycle, marks
from codegen.protocol.deprecated_features import Feature
from codegen.protocol.lifecycle import Deprecation, Records
from codegen.protocol.methods import methods
from codegen.reports import markup

FORMAT = 1
_FEATURE_COLUMNS = ("Feature", "Since", "SEP", "Earliest removal", "What to do")
_DEPRECATED_COLUMNS = ("Feature", "Since", "SEP", "Earliest removal")
_REMOVED_COLUMNS = ("Feature", "Removed in", "Deprecated since", "SEP")
_UNDER_POLICY = "Removed under the deprecation policy"
_BEFORE_POLICY = "Removed before the deprecation policy applied"
_UNKNOWN = "-"


@dataclass(frozen=True, slots=True)
class Removed:
    """A method, or a deprecated feature, that a release removed."""

    feature: str
    removed_in: str
    since: str | None
    sep: str | None
    under_policy: bool
    """Whether the release had to give the twelve months' notice of SEP-2596."""


@dataclass(frozen=True, slots=True)
class Registry:
    """The state of the lifecycle at one revision."""

    revision: str
    url: str | None
    features: Sequence[Feature]
    """The rows of the specification's own registry. Other protocols have none."""
    deprecations: Sequence[Deprecation]
    removed: Sequence[Removed]
    of_extensions: Mapping[str, Sequence[Deprecation]]
    """The deprecations of each extension that has any, by its identifier."""


def _feature(record: Deprecation) -> str:
    values = ", ".join(json.dumps(value, ensure_ascii=False) for value in record.values)
    return f"{record.feature} = {values}" if values else record.feature


def _removed(old: Schema, records: Records, new: Schema, follow: Follower) -> Iterator[Removed]:
    kept = methods(new)
    gone = {
        name: records.get(old.declarations[method.messages[0]].path)
        for name, method in methods(old).items()
        if name not in kept
    }
    for each in records.values():
        if lifecycle.carried_over(each, old, new, follow) is None:
            gone[_feature(each)] = each
    for feature, record in gone.items():
        since, sep = (record.since, record.sep) if record else (None, None)
        yield Removed(feature, new.name, since, sep, new.name > conventions.POLICY_STARTS_AFTER)


def _features(schema: Schema, records: Records) -> list[Feature]:
    """Return the features that are deprecated in a release, and that it still has."""
    if not conventions.is_as_new_as(schema, deprecated_features.REGISTRY_SINCE):
        return []
    return [
        feature
        for feature in deprecated_features.OF_THE_CORE
        if not feature.tagged or any(path in records for path in feature.tagged)
    ]


def collect(schemas: Sequence[Schema], extensions: Mapping[str, Schema]) -> Registry:
    """Read the newest release, with what its draft schedules and what led up to it."""
    ordered, follow = lifecycle.in_order(schemas), Follower(schemas)
    history, current = lifecycle.history(ordered, follow), lifecycle.newest(ordered)
    records = list(history[current.name].values())
    for draft in ordered:
        if draft.name == conventions.DRAFT and draft.name != current.name:
            released = lifecycle.continued(current, history[current.name], draft, follow)
            records += [r for r in history[draft.name].values() if r.feature not in released]
    removed: list[Removed] = []
    for old, new in itertools.pairwise(schema for schema in ordered if schema.date):
        known = {**marks.untagged(old, history[new.name]), **history[old.name]}
        removed += _removed(old, known, new, follow)
    of_extensions = {}
    for identifier, schema in extensions.items():
        if own := marks.of_extension(schema):
            of_extensions[identifier] = sorted(own.values(), key=_feature)
    url = records[0].url if records else None
    features = _features(current, history[current.name])
    records.sort(key=_feature)
    return Registry(current.name, url, features, records, removed, of_extensions)


def _feature_rows(features: Sequence[Feature]) -> list[list[str]]:
    rows = []
    for each in features:
        facts = (each.since, each.sep, each.earliest_removal)
        rows.append([each.title, *(fact or _UNKNOWN for fact in facts), each.migration])
    return rows


def _deprecated_rows(records: Sequence[Deprecation]) -> list[list[str]]:
    rows = []
    for record in records:
        since = "scheduled" if record.scheduled else record.since
        facts = (since, record.sep, record.earliest_removal)
        rows.append([_feature(record), *(fact or _UNKNOWN for fact in facts)])
    return rows


def _removed_rows(removed: Sequence[Removed], *, under_policy: bool) -> list[list[str]]:
    return [
        [each.feature, each.removed_in, each.since or _UNKNOWN, each.sep or _UNKNOWN]
        for each in removed
        if each.under_policy == under_policy
    ]


def _features_by_advice(registry: Registry) -> dict[str, list[str]]:
    """Group the records by their advice, apart from what the list of features has said."""
    said = {feature.migration for feature in registry.features}
    found: dict[str, list[str]] = {}
    for record in itertools.chain(registry.deprecations, *registry.of_extensions.values()):
        advice = record.migration or record.advice
        if advice and advice not in said:
            found.setdefault(advice, []).append(record.feature)
    return found


def _columns(head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """Lay a table out after an empty line. One without rows takes no room."""
    if not rows:
        return []
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    return ["", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in (head, *rows))]


def _features_as_text(registry: Registry) -> list[str]:
    if not registry.features:
        return []
    lines = [f"{len(registry.features)} features are deprecated in {registry.revision}.", ""]
    for title, since, sep, removal, migration in _feature_rows(registry.features):
        lines += [f"{title}: since {since} ({sep})", f"  Earliest removal: {removal}"]
        lines += [f"  {migration}", ""]
    return lines


def as_text(registry: Registry) -> str:
    """Return the registry as a list of features, and then as aligned columns."""
    lines = _features_as_text(registry)
    count = len(registry.deprecations)
    lines += [f"{count} deprecated in {'the schema of ' if lines else ''}{registry.revision}."]
    lines += _columns(_DEPRECATED_COLUMNS, _deprecated_rows(registry.deprecations))
    if rows := _removed_rows(registry.removed, under_policy=True):
        lines += ["", f"{_UNDER_POLICY}:", *_columns(_REMOVED_COLUMNS, rows)]
    elif registry.removed:
        lines += ["", f"{_UNDER_POLICY}: nothing."]
    if rows := _removed_rows(registry.removed, under_policy=False):
        lines += ["", f"{_BEFORE_POLICY}:", *_columns(_REMOVED_COLUMNS, rows)]
    for identifier, records in registry.of_extensions.items():
        lines += ["", f"{len(records)} deprecated in the extension {identifier}."]
        lines += _columns(_DEPRECATED_COLUMNS, _deprecated_rows(records))
    for advice, (first, *others) in _features_by_advice(registry).items():
        features = f"{first} and {len(others)} more" if others else first
        lines += ["", f"{features}: {advice}"]
    if registry.url:
        lines += ["", f"The specification's own registry: {registry.url}"]
    return "\n".join(map(printable, lines)) + "\n"


def _section(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    cells = []
    for feature, *facts in rows:
        shown = (fact if fact == _UNKNOWN else markup.text(fact) for fact in facts)
        cells.append([markup.code(feature), *shown])
    return ["", f"## {title}", "", *(markup.table(head, cells) if rows else ["Nothing."])]


def as_markdown(registry: Registry) -> str:
    """Return the registry as tables."""
    lines = [f"# Deprecations in {markup.text(registry.revision)}"]
    if registry.url:
        lines += ["", f"The specification has [its own registry]({registry.url})."]
    if registry.features:
        rows = [list(map(markup.text, row)) for row in _feature_rows(registry.features)]
        lines += ["", "## Features", "", *markup.table(_FEATURE_COLUMNS, rows)]
    lines += _section("Deprecated", _DEPRECATED_COLUMNS, _deprecated_rows(registry.deprecations))
    rows = _removed_rows(registry.removed, under_policy=True)
    lines += _section(_UNDER_POLICY, _REMOVED_COLUMNS, rows)
    if rows := _removed_rows(registry.removed, under_policy=False):
        lines += _section(_BEFORE_POLICY, _REMOVED_COLUMNS, rows)
    for identifier, records in registry.of_extensions.items():
        title = f"Deprecated in the extension {markup.code(identifier)}"
        lines += _section(title, _DEPRECATED_COLUMNS, _deprecated_rows(records))
    if by_advice := _features_by_advice(registry):
        lines += ["", "## Advice", ""]
        for advice, features in by_advice.items():
            lines.append(f"- {markup.codes(features)}: {markup.text(advice)}")
    return "\n".join(lines) + "\n"


def _record_as_json(record: Deprecation, extension: str | None) -> dict[str, object]:
    data = dataclasses.asdict(record)
    del data["subject"], data["opened"]
    return data | {"extension": extension}


def _feature_as_json(feature: Feature) -> dict[str, object]:
    data = dataclasses.asdict(feature)
    del data["tagged"], data["untagged"], data["undeclared"]
    return data | {"paths": [*feature.tagged, *feature.untagged]}


def as_json(registry: Registry) -> str:
    """Return the registry for programs."""
    records = [_record_as_json(record, None) for record in registry.deprecations]
    for identifier, own in registry.of_extensions.items():
        records += [_record_as_json(record, identifier) for record in own]
    data = {
        "format": FORMAT,
        "revision": registry.revision,
        "url": registry.url,
        "features": [_feature_as_json(each) for each in registry.features],
        "deprecations": records,
        "removed": [dataclasses.asdict(each) for each in registry.removed],
    }
    return json.dumps(data, indent=2) + "\n"
