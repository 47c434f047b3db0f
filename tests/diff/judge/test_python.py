"""The Python scope, against what really differs between two imported packages."""

import importlib
import itertools
import re
from functools import cache

import pytest
from hypothesis import given, settings
from pydantic import BaseModel, ValidationError

from codegen.diff.changes import Acceptance
from codegen.diff.edits import python as edits
from codegen.diff.judge import accept
from codegen.diff.run import diff
from codegen.protocol.extensions import Entry, ExtensionVersions
from tests import drawing, support

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


@cache
def importable(module):
    """Return all that a revision offers. Deprecated aliases are not in its `__all__`."""
    defined = vars(importlib.import_module("._models", module.__name__))
    names = {*module.__all__, *(n for n in defined if not n.startswith("_") and hasattr(module, n))}
    # Both modules may import this for their own use.
    names.discard("TYPE_CHECKING")
    return {name: getattr(module, name) for name in names}


def is_model(value):
    return isinstance(value, type) and issubclass(value, BaseModel)


@cache
def keywords(model):
    """Return a constructor's keywords by wire name, and the wire names of those that it needs."""
    try:
        model()
        needed = set()
    except ValidationError as error:
        needed = {each["loc"][0] for each in error.errors() if each["type"] == "missing"}
    return {field.alias or name: name for name, field in model.model_fields.items()}, needed


def real_differences(old_module, new_module, renames):
    """Find what can break a caller. `renames` only keeps a rename from being counted twice."""
    old, new = importable(old_module), importable(new_module)
    found = {("name", name) for name in old if name not in new}
    for name in old.keys() & new.keys():
        before, after = old[name], new[name]
        if name in renames:
            assert after is not new[renames[name]]
            found.add(("name", name))
        elif is_model(before) and is_model(after):
            found |= member_differences(name, before, after)
            for base in before.__mro__[1:]:
                if old.get(base.__name__) is base:
                    now = [new.get(base.__name__), new.get(renames.get(base.__name__))]
                    if not any(is_model(each) and issubclass(after, each) for each in now):
                        found.add(("base", name, base.__name__))
        elif is_model(before):
            found.add(("name", name))
    return found


def member_differences(name, before, after):
    (old_names, old_needed), (new_names, new_needed) = keywords(before), keywords(after)
    found = set()
    for key, keyword in old_names.items():
        if keyword not in new_names.values() or new_names.get(key, keyword) != keyword:
            found.add(("attribute", name, keyword))
    already = {new_names.get(key, old_names[key]) for key in old_needed}
    needed = {new_names[key] for key in new_needed}
    return found | {("required", name, keyword) for keyword in needed - already}


def reported_differences(changes):
    found = set()
    for change in changes:
        match change.edit:
            case edits.TypeRemoved(name) | edits.TypeRenamed(name):
                found.add(("name", name))
            case edits.TypeKindChanged(name, is_now_class=False):
                found.add(("name", name))
            case edits.ConstantRemoved(constant):
                found.add(("name", constant.name))
            case edits.FunctionsRemoved(names):
                found |= {("name", name) for name in names}
            case edits.AttributeRemoved(owner, name) | edits.AttributeRenamed(owner, name):
                found.add(("attribute", owner, name))
            case edits.KeywordNowRequired(owner, name):
                found.add(("required", owner, name))
            case edits.BasesRemoved(owner, bases):
                found |= {("base", owner, base) for base in bases}
    return found


def python_breaks(report):
    return [c for c in report.changes if c.scope == "python" and c.severity == "breaking"]


def assert_exact(report, old_module, new_module):
    changes = [change for change in report.changes if change.scope == "python"]
    renames = {c.edit.old: c.edit.new for c in changes if isinstance(c.edit, edits.TypeRenamed)}
    assert reported_differences(changes) == real_differences(old_module, new_module, renames)
    named = [(change.rule, change.path) for change in changes]
    assert len(named) == len(set(named))
    unfolded = {(c.rule, c.path) for c in report.changes if c.cause is None}
    assert {change.cause for change in changes if change.cause} <= unfolded


@cache
def real_report(old, new):
    return diff(support.builtin(old), support.builtin(new), witnesses=False)


@pytest.mark.parametrize(("old", "new"), list(itertools.permutations(support.RELEASES, 2)))
def test_every_pair_of_releases(old, new):
    assert_exact(real_report(old, new), support.models(old), support.models(new))


def test_the_release_in_which_requests_took_in_their_envelope():
    breaks = python_breaks(real_report("2025-06-18", "2025-11-25"))
    now_needed = [c.edit.name for c in breaks if c.rule == "keyword-now-required"]
    assert now_needed == ["id"] * 17
    messages = {change.path: change.message for change in breaks}
    assert messages["CallToolRequestMessage"] == "renamed to CallToolRequest"


@pytest.mark.parametrize("case", support.cases("python_diffs.toml"))
def test_small_pairs(case):
    old, new = support.schema(case["old"], "old"), support.schema(case["new"], "new")
    report = diff(old, new)
    described = [
        f"{c.rule} {c.path}" + (f" < {c.cause.rule} {c.cause.path}" if c.cause else "")
        for c in python_breaks(report)
    ]
    assert sorted(described) == sorted(case["breaks"])
    assert_exact(report, support.build(old), support.build(new))


EDITS = [
    (r"\?:", ":"),
    (r"(?<=\{ )(?=\w)", "fresh: string; "),
    (r"(?<=\{ )\w+(?=\??:)", "other"),
    (r" extends \w+(?= \{)", ""),
]


@settings(max_examples=2 * drawing.ROUNDS)
@given(drawing.CHOICES)
def test_drawn_pairs(rng):
    text = drawing.schema_text(rng)
    edited = text
    for pattern, replacement in rng.sample(EDITS, 2):
        edited = re.sub(pattern, replacement, edited, count=1)
    old, new = support.schema(text, "old"), support.schema(edited, "new")
    old_module, new_module = support.build(old), support.build(new)
    assert_exact(diff(old, new), old_module, new_module)
    assert_exact(diff(new, old), new_module, old_module)


@pytest.mark.parametrize(
    ("name", "rule", "path", "wire_rules"),
    [
        ("python-attribute-gone-under-index-signature", "attribute-removed", "Recipe.steps", 1),
        ("python-constructor-needs-more", "keyword-now-required", "OrderRequest.id", 0),
    ],
)
def test_labelled_findings(name, rule, path, wire_rules):
    case = support.finding(name)
    report = diff(support.schema(case["old"], "old"), support.schema(case["new"], "new"))
    assert (rule, path) in [(change.rule, change.path) for change in report.failures(("python",))]
    assert sum(change.scope == "wire" for change in report.changes) == wire_rules


@pytest.mark.parametrize("knows_core", [True, False])
def test_an_extension_is_compared_with_its_core_in_view(knows_core):
    core = support.builtin("2026-07-28")
    head = 'import type { Result } from "./spec.types.js";\n'
    old = (
        head
        + """
        export interface BrewRequest { method: "brew" }
        export interface PourRequest { method: "pour" }
        export interface BrewResult extends Result { cups: number }
    """
    )
    new = """
        export interface BrewRequest { method: "brew" }
        export interface BrewResult { cups: number; resultType: string; [key: string]: unknown }
    """
    entry = Entry("com.example/tea")
    versions = ExtensionVersions(entry, entry, core if knows_core else None)
    sides = [support.schema(text, core=core) for text in (old, new)]
    breaks = python_breaks(diff(*sides, extension=versions))
    assert {
        (change.rule, change.path, (change.cause and change.cause.path)) for change in breaks
    } == {
        ("type-removed", "PourRequest", "pour"),
        ("type-removed", "PourRequestMessage", "pour"),
        ("attribute-removed", "BrewResult.meta", "BrewResult._meta"),
        ("base-removed", "BrewResult", "BrewResult._meta"),
    }


@pytest.mark.parametrize("case", support.cases("released_breaks.toml"))
def test_accept_files_of_the_first_release_cover_all_that_has_a_known_cause(case):
    entries = [Acceptance(*line.split(" ", 1), "Known.") for line in case["accepted"]]
    report = accept.apply(real_report(case["old"], case["new"]), entries)
    # The release never saw these: requests took in their envelope with no change on the wire.
    unseen = re.compile(r"\w+Request\.id|\w+(Request|Notification)Message")
    failures = [change.path for change in report.failures(("python",))]
    assert [path for path in failures if not unseen.fullmatch(path)] == []
    assert len(failures) == case["unseen"]
