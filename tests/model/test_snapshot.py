import json
import re

import pytest

from codegen.errors import InputError
from codegen.model import requirements, snapshot
from codegen.model.schema import without_prose
from codegen.sources import pins
from scripts import snapshots
from tests import support


@pytest.mark.parametrize("case", support.cases("types.toml") + support.cases("more_types.toml"))
def test_a_snapshot_holds_everything_but_prose(case):
    schema = support.schema(case["ts"])
    assert repr(snapshot.loads(snapshot.dumps(schema), "f")) == repr(without_prose(schema))


@pytest.mark.parametrize("name", pins.pins())
def test_built_in_snapshots_equal_a_fresh_parse(name):
    support.pinned_file(name)
    fresh = snapshots.fresh(pins.pins()[name], [support.builtin(r) for r in support.RELEASES])
    assert snapshot.dumps(fresh) == pins.pins()[name].snapshot.read_text("utf-8")


def test_no_upstream_sentence_is_in_the_project():
    texts = [support.pinned_file(name).read_text("utf-8") for name in pins.pins()]
    sentences = {
        m for text in texts for m in re.findall(r"^ +\* ([A-Z][\w ,]{44})", text, re.MULTILINE)
    }
    folders = ("codegen", "generated", "templates", "docs", "tests", "examples")
    ours = b"".join(
        b for folder in folders for b in support.tree(support.ROOT / folder).values()
    ).decode(errors="replace")
    assert len(sentences) > 200
    assert [sentence for sentence in sentences if sentence in ours] == []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data.update(format=2), "upgrade mcp-typegen"),
        (lambda data: data.pop("constants"), "damaged"),
        (lambda data: data["declarations"].pop(), "damaged"),
        (
            lambda data: data["declarations"][1].update(body={"kind": "number", "minimum": "x"}),
            "damaged",
        ),
        (lambda data: data["declarations"][1].update(body={"kind": "ref", "name": "U"}), "damaged"),
    ],
)
def test_a_bad_snapshot_is_refused(damage, cause):
    data = json.loads(snapshot.dumps(support.schema("export interface T { a: U }\ntype U = 1")))
    damage(data)
    with pytest.raises(InputError, match=cause):
        snapshot.loads(json.dumps(data), "snapshot.json")


def test_what_a_type_is_computed_from_is_kept_where_older_readers_skip_it():
    schema = support.schema(
        """const BURNT = 7; type Level = "low" | "high"; interface Pie { size: 1; top: Level }
        export type Keys = keyof Pie | Level;
        export interface T { a: typeof BURNT; b: Pie["size"][]; c: Exclude<Level, "low">; d: Pie }"""
    )
    text = snapshot.dumps(schema)
    opened = snapshot.loads(text, "snapshot.json")
    assert opened.declarations["Keys"].doc.computed_from == ("Pie",)
    sources = [field.doc.computed_from for field in opened.object("T").fields]
    assert sources == [("BURNT",), ("Pie.size",), ("Level",), ()]
    assert "computed" not in json.dumps(json.loads(text)["declarations"])


def test_a_snapshot_knows_which_requirements_say_must():
    schema = support.schema("export interface T { /** It MAY rain. You MUST NOT go. */ a: 1 }")
    text = snapshot.dumps(schema)
    doc = snapshot.loads(text, "snapshot.json").object("T").get("a").doc
    assert doc.musts == doc.requirements[1:] == (requirements.digest("You MUST NOT go."),)
    assert "musts" not in json.dumps(json.loads(text)["declarations"])
