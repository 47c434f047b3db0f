import contextlib
import copy
import importlib
import pickle
import warnings

import pytest
from hypothesis import given, settings
from mcp_models import MCPDeprecationWarning, ProtocolError, deprecations_in
from mcp_models import v2026_07_28 as m
from pydantic import BaseModel, TypeAdapter

from codegen.api.names import module_name
from codegen.model.types import Ref
from tests import drawing, support

SCHEMA = support.builtin("2026-07-28")


@contextlib.contextmanager
def warned():
    """Yield a list that ends up holding the features warned about. All must point here."""
    features = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield features
    for each in caught:
        assert (each.category, each.filename) == (MCPDeprecationWarning, __file__)
        record = each.message.deprecation
        assert record.sep in str(each.message)
        assert "2027-07-28" in str(each.message)
        assert str(each.message).endswith("/specification/2026-07-28/deprecated")
        features.append(record.feature)


def test_there_are_21_records():
    assert len(m.DEPRECATIONS) == 21
    assert {record.earliest_removal for record in m.DEPRECATIONS.values()} == {"2027-07-28"}
    record = m.DEPRECATIONS["CreateMessageRequestParams.includeContext"]
    assert (record.since, record.sep, record.values) == (
        "2025-11-25",
        "SEP-2596",
        ("thisServer", "allServers"),
    )


@pytest.mark.parametrize("feature", m.DEPRECATIONS)
@settings(max_examples=3)
@given(rng=drawing.CHOICES)
def test_each_use_warns_once_at_the_callers_line(feature, rng):
    name, _, key = feature.partition(".")
    shape = SCHEMA.object(name)
    if shape is None:
        with warned() as features:
            getattr(m, name)
        assert features == [feature]
        return
    model = getattr(m, name)
    value = drawing.value_of(rng, SCHEMA, Ref(name), depth=5)
    if key:
        value[key] = (
            m.DEPRECATIONS[feature].values or [drawing.value_of(rng, SCHEMA, shape.get(key).type)]
        )[0]
    python = {info.alias or field: field for field, info in model.model_fields.items()}
    with warnings.catch_warnings(action="ignore"):
        made = model.model_validate(value)
    uses = [
        lambda: model.model_validate(value),
        lambda: TypeAdapter(list[model]).validate_python([value]),
        lambda: model(**{python[k]: v for k, v in value.items()}),
        (lambda: setattr(made, python[key], value[key]))
        if key
        else (lambda: type("Mine", (model,), {"__module__": __name__})),
    ]
    for use in uses:
        with warned() as features:
            use()
        assert features.count(feature) == 1
    with warned() as features:
        made.model_dump_json(), repr(made), made == copy.deepcopy(made), made.model_copy()
        pickle.loads(pickle.dumps(made)).with_extra({"k": 1})
    assert features == []


def test_importing_an_alias_by_name_warns_once():
    with warned() as features:
        from mcp_models.v2026_07_28 import LoggingLevel
    assert features == ["LoggingLevel"]
    assert TypeAdapter(LoggingLevel).validate_python("info") == "info"


def test_only_the_named_values_warn():
    with warned() as features:
        m.CreateMessageRequestParams(messages=[], max_tokens=1, include_context="none")
    assert features == ["CreateMessageRequestParams"]


def test_what_is_absent_or_already_made_is_silent():
    with warnings.catch_warnings(action="ignore"):
        root = m.Root(uri="u")
    with warned() as features:
        assert m.ClientCapabilities.model_validate({"roots": None}).roots is None
        m.ListRootsResult(roots=[root])
    assert features == ["ListRootsResult"]


def test_arms_that_were_tried_and_not_chosen_are_silent():
    with warned() as features:
        value = {"action": "cancel", "roots": [{"uri": "u"}, 5]}
        assert type(TypeAdapter(m.InputResponse).validate_python(value)) is m.ElicitResult
        value = {"action": "cancel", "content": {}, "roots": [{"uri": "u"}]}
        assert type(TypeAdapter(m.InputResponse).validate_python(value)) is m.ElicitResult
    assert features == []


def test_a_message_warns_once_for_each_feature_and_only_if_it_is_valid():
    roots = {"k": {"roots": [{"uri": "a"}, {"uri": "b"}]}}
    with warned() as features:
        m.build_message(
            "tools/call", {"_meta": support.META, "name": "n", "inputResponses": roots}, id=1
        )
        with pytest.raises(ProtocolError):
            m.build_message("tools/call", {"_meta": support.META, "inputResponses": roots}, id=1)
    assert features == ["Root", "ListRootsResult"]


def test_a_users_own_model_warns_for_what_it_holds():
    class Holder(BaseModel):
        root: m.Root

    with warned() as features:
        Holder(root={"uri": "u"})
    assert features == ["Root"]


@pytest.mark.parametrize("revision", support.RELEASES[:-1])
def test_older_revisions_carry_the_forward_signal(revision):
    old = support.models(revision)
    with warned() as features:
        old.ClientCapabilities(roots={})
        old.parse_message({"jsonrpc": "2.0", "id": 1, "method": "roots/list"}, sender="server")
        old.SetLevelRequestParams(level="info")
    assert features == ["ClientCapabilities.roots", "ListRootsRequest", "SetLevelRequestParams"]
    assert old.METHODS["roots/list"].deprecation.since == "2026-07-28"
    assert old.DEPRECATIONS["CreateMessageRequestParams.includeContext"].values


def test_the_features_that_a_model_uses_are_listed_without_a_warning():
    with warnings.catch_warnings(action="ignore"):
        mine = type("Mine", (m.Root,), {"__module__": __name__})
        roots = m.ListRootsResult(roots=[mine(uri="a"), mine(uri="b")])
        capabilities = m.ClientCapabilities(roots={}, sampling=None)
    with warned() as features:
        found = deprecations_in({"k": [roots, capabilities]})
    assert [each.feature for each in found] == [
        "ListRootsResult",
        "Root",
        "ClientCapabilities.roots",
    ]
    assert (features, deprecations_in(m.TextContent(text="hi"))) == ([], [])


POTS = """
export type ClientRequest = PourRequest;
export interface PourRequest { method: "pour"; params: Pot }
export interface Pot { /** @deprecated */
  lid?: 1; spout?: Spout }
/** @deprecated */
export interface Spout { size?: 1 }
"""


@pytest.mark.parametrize(
    ("setting", "flags"), [("warn-on-validation = false", []), ("", ["--no-warn-on-validation"])]
)
def test_without_warn_on_validation_only_the_users_own_use_warns(cli, setting, flags):
    support.write("pyproject.toml", f"[tool.mcp-typegen]\n{setting}")
    assert cli("generate", support.write("t.ts", POTS), "--out", "pkg", *flags).code == 0
    package = support.load("pkg")
    t, params = package.revision("t"), {"lid": 1, "spout": {}}
    with warnings.catch_warnings(action="error"):
        pot = t.Pot.model_validate(params)
        TypeAdapter(t.Pot).validate_python(params)
        request = t.parse_message({"jsonrpc": "2.0", "id": 1, "method": "pour", "params": params})
        t.build_message("pour", pot, id=1)
    assert [each.feature for each in package.deprecations_in(request)] == ["Pot.lid", "Spout"]
    for use in (
        t.Spout,
        lambda: t.Pot(lid=1),
        lambda: t.Pot(spout={}),
        lambda: setattr(pot, "lid", 1),
        lambda: type("Mine", (t.Spout,), {"__module__": __name__}),
        lambda: t.build_message("pour", {"lid": 1}, id=1),
    ):
        with pytest.warns(package.MCPDeprecationWarning):
            use()


def test_importing_is_silent():
    script = "import mcp_models as p\nfor r in p.REVISIONS: exec(f'from {p.revision(r).__name__} import *')\nfrom mcp_models.v2026_07_28.extensions import tasks"
    assert support.python("-W", "error", "-c", script, cwd=support.ROOT / "generated") == (
        0,
        "",
        "",
    )


def test_official_examples_warn_exactly_when_they_hold_something_deprecated():
    marks = (
        '"roots"',
        '"sampling"',
        '"logging"',
        '/logLevel"',
        '"sampling/createMessage"',
        '"roots/list"',
    )
    silent = 0
    for name, value in support.official_examples():
        with warned() as features:
            checker = TypeAdapter(getattr(m, name))
            made = checker.validate_python(value)
            checker.dump_json(made)
        holds = name in m.DEPRECATIONS or any(
            mark in support.canonical(value) for mark in (*marks, '"stopReason"')
        )
        assert bool(features) == holds, name
        assert {record.feature for record in deprecations_in(made)} == set(features), name
        silent += not holds
    assert silent > 90


@pytest.mark.parametrize("name", [*support.RELEASES[:-1], "unified"])
def test_what_only_the_sep_names_is_deprecated_too(name):
    module = importlib.import_module(f"mcp_models.{module_name(name)}")
    for method in ("logging/setLevel", "notifications/roots/list_changed"):
        record = module.METHODS[method].deprecation
        assert (record.sep, record.earliest_removal) == ("SEP-2577", "2027-07-28")
    with pytest.warns(DeprecationWarning, match="SetLevelRequestParams .* OpenTelemetry"):
        module.SetLevelRequestParams(level="info")
    if hasattr(module, "ClientCapabilitiesTasksRequests"):
        with pytest.warns(DeprecationWarning, match="tasks.requests.sampling .* LLM provider"):
            module.ClientCapabilitiesTasksRequests(sampling={})


@pytest.mark.parametrize("name", [*support.REVISIONS, "unified", "unified.extensions.ui"])
def test_each_record_of_mcp_says_what_to_use_instead(name):
    folder = name if name.startswith("unified") else module_name(name)
    records = importlib.import_module(f"mcp_models.{folder}").DEPRECATIONS
    assert records
    for record in records.values():
        assert record.migration.startswith("Instead, ")
        assert record.migration in record.message


def test_a_tag_of_ones_own_gives_its_words_to_the_warning():
    module = support.build("/** @deprecated Use a\n * `Kettle`. */ export interface Pot { a?: 1 }")
    with pytest.warns(DeprecationWarning, match="^Pot is deprecated. Use a `Kettle`.$"):
        module.Pot()
