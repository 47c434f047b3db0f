"""The features of the pinned releases agree with the schemas and cover upstream's changelogs."""

import itertools
import json
import warnings
from functools import cache

import pytest
from pydantic import BaseModel

from codegen.diff.features import groups
from codegen.diff.run import diff
from codegen.protocol import features
from tests import support

RELEASES = features.releases()
BOTH, SERVER = ("client", "server"), ("server",)

# For each item of a changelog that concerns messages: a word that the plan must have, and for whom.
CHANGELOG_ITEMS = {
    "2025-03-26": [
        ("array", BOTH),
        ("annotations", BOTH),
        ("`message`", BOTH),
        ("audio", BOTH),
        ("`completions`", BOTH),
    ],
    "2025-06-18": [
        ("no longer accept an array", BOTH),
        ("structuredContent", BOTH),
        ("elicitation/create", BOTH),
        ("resource_link", BOTH),
        ("agreed version", BOTH),
        ("`_meta`", BOTH),
        ("`context`", BOTH),
        ("`title`", BOTH),
    ],
    "2025-11-25": [
        ("`icons`", BOTH),
        ("128", SERVER),
        ("multiple choice", BOTH),
        ("`url`", BOTH),
        ("sampling.tools", BOTH),
        ("tasks/result", BOTH),
        ("`description`", BOTH),
        ("isError", SERVER),
        ("`default`", BOTH),
        ("2020-12", BOTH),
        ("SEP-1319", ()),
    ],
    "2026-07-28": [
        ("vary by connection", SERVER),
        ("io.modelcontextprotocol/protocolVersion", BOTH),
        ("server/discover", BOTH),
        ("subscriptions/listen", BOTH),
        ("io.modelcontextprotocol/logLevel", BOTH),
        ("io.modelcontextprotocol/tasks", BOTH),
        ("inputResponses", BOTH),
        ("resultType", BOTH),
        ("`extensions`", BOTH),
        ("traceparent", BOTH),
        ("keep their order", SERVER),
        ("x-mcp-header", BOTH),
        ("cacheScope", BOTH),
        ("-32002", BOTH),
        ("any JSON value", BOTH),
        ("notifications/elicitation/complete", BOTH),
        ("-32099", SERVER),
        ("2027-07-28", BOTH),
        ("includeContext", BOTH),
    ],
}


@cache
def report(release):
    old = support.builtin(features.upgrade_to(release).previous)
    return diff(old, support.builtin(release), witnesses=False)


def test_each_pinned_release_has_its_features():
    steps = [(features.upgrade_to(name).previous, name) for name in RELEASES]
    assert steps == list(itertools.pairwise(support.RELEASES))


@pytest.mark.parametrize("release", RELEASES)
def test_each_change_on_the_wire_belongs_to_one_feature(release):
    others = (group for group in groups(report(release)) if not group.is_described)
    assert [c.path for group in others for c in group.changes if c.scope == "wire"] == []
    claimed = [path for each in features.upgrade_to(release).features for path in each.paths]
    assert len(claimed) == len(set(claimed))
    assert set(claimed) - {change.path for change in report(release).changes} == set()


@pytest.mark.parametrize("release", RELEASES)
def test_whoever_a_change_breaks_is_told_what_to_do(release):
    for group in groups(report(release)):
        broken = {peer for change in group.changes for peer in change.harm.peers}
        sides = {f"{side}s" for side in group.feature.sides}
        assert broken & {"clients", "servers"} <= sides, group.feature.title


@pytest.mark.parametrize("release", RELEASES)
def test_each_item_of_the_changelog_reaches_the_sides_that_act(cli, release):
    def plan(*flags):
        previous = features.upgrade_to(release).previous
        found = json.loads(cli("diff", previous, release, "--format=json", *flags).out)["features"]
        return " ".join(f"{each['sep']} {each['servers']} {each['clients']}" for each in found)

    plans = {None: plan()} | {side: plan("--role", side) for side in BOTH}
    for word, sides in CHANGELOG_ITEMS[release]:
        assert [side for side in (None, *sides) if word not in plans[side]] == [], word


def undeclared_keys(value):
    if isinstance(value, BaseModel):
        yield from value.model_extra or ()
        value = value.__dict__
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from undeclared_keys(inner)


def examples():
    for release in RELEASES:
        upgrade = features.upgrade_to(release)
        for feature in upgrade.features:
            for name, messages in ((upgrade.previous, feature.before), (release, feature.after)):
                for message in messages:
                    yield pytest.param(name, message, id=f"{feature.title} in {name}")


@pytest.mark.parametrize(("release", "message"), list(examples()))
def test_an_example_is_a_message_of_its_release(release, message):
    models, value = support.models(release), json.loads(message.json)
    with warnings.catch_warnings(action="ignore"):
        parsed = models.parse_message(message.json, sender=message.sender)
        if "result" in value:
            parsed = models.parse_result(message.answers, value["result"])
    assert (message.answers is None) == ("method" in value)
    assert list(undeclared_keys(parsed)) == []
