"""Each use of Pydantic's private behaviour, through what a user would lose without it.

`test_vendoring.py` also runs this file on the oldest Pydantic that the package supports.
"""

import sys
import threading

import pytest
from pydantic import BaseModel, Field, PrivateAttr, TypeAdapter, ValidationError, model_validator

from tests import support

TREES = """
export type Json = string | Json[] | { [key: string]: Json };
export interface Node { nextNode?: Node; data?: Json; [key: string]: unknown }
export interface Forest { [key: string]: Forest | 1; size: 1 }
export interface Leaf { leafName: string; $schema?: string; note?: unknown }
export interface Twig { leaf: Leaf; size?: number }
"""
NODE = {"nextNode": {"data": {"k": ["v"]}}}


@pytest.fixture
def t():
    """Models that nothing has used yet."""
    return support.build(TREES)


def held_by_a_users_model(hint, value):
    class Holder(BaseModel):
        held: hint

    return Holder(held=value).model_dump()["held"]


@pytest.mark.parametrize(
    "use",
    [
        "t.Node.model_validate(NODE).model_dump() == NODE",
        "t.Node(next_node=NODE['nextNode']).model_dump() == NODE",
        "TypeAdapter(tuple[t.Node]).validate_python([NODE])[0].model_dump() == NODE",
        "TypeAdapter(t.Json).validate_python({'k': ['v']}) == {'k': ['v']}",
        "t.Forest.model_validate({'size': 1, 'k': {'size': 1}}).k.size == 1",
        "type('Mine', (t.Node,), {'__module__': __name__}).model_validate(NODE).next_node.data",
        "held_by_a_users_model(t.Node, NODE) == NODE",
    ],
)
def test_the_callers_variables_are_not_the_packages(t, use):
    names = vars(sys.modules[t.Node.__module__])
    clashing = {name: int for name in [*names, "list", "dict", "str"] if name[0] != "_"}
    assert eval(use, globals(), {**clashing, "t": t})


def test_a_users_subclass_can_still_name_the_users_variables(t):
    class Mine(t.Leaf):
        colour: "Colour"

    Colour = int
    Mine.model_rebuild()
    assert Mine(leaf_name="a", colour=1).colour == 1


def test_an_instance_is_dumped_before_its_class_was_used(t):
    leaf = t.Twig.model_validate({"leaf": {"leafName": "a"}}).leaf
    assert TypeAdapter(object).dump_python(leaf) == {"leafName": "a"}


def test_a_subclass_is_dumped_whole_inside_another_model(t):
    class Mine(t.Leaf):
        colour: str

    twig = t.Twig(leaf=Mine(leaf_name="a", colour="red"))
    assert twig.model_dump() == {"leaf": {"leafName": "a", "colour": "red"}}


def test_an_absent_key_reads_as_none_and_is_not_written(t):
    leaf = t.Leaf(leaf_name="a", note=None)
    assert leaf.model_dump() == {"leafName": "a", "note": None}
    del leaf.note
    assert (leaf.note, leaf.model_dump()) == (None, {"leafName": "a"})
    assert leaf.model_fields_set == {"leaf_name"}


@pytest.mark.parametrize("defer_build", [True, False])
def test_a_subclass_keeps_wire_names_and_its_constructor_out_of_validation(t, defer_build):
    class Mine(t.Leaf, defer_build=defer_build):
        leaf_name: str = "a"
        schema_: str | None = Field(None)

        def __init__(self):
            super().__init__()

    assert Mine().model_dump() == {"leafName": "a"}
    assert Mine.model_validate({"leafName": "b"}).leaf_name == "b"


def test_a_model_at_the_head_of_a_long_chain_builds():
    chain = "".join(f"export interface A{n} {{ next?: A{n + 1} }}" for n in range(120))
    module = support.build(chain + "interface A120 { end: 1 }")
    assert module.A0.model_validate({"next": {}}).model_dump() == {"next": {}}


def test_a_class_with_rules_of_its_own_checks_them_after_validation():
    module = support.build("export interface T { a: 1; [key: `x-${string}`]: number }")
    with pytest.raises(ValidationError, match="x-size"):
        module.T.model_validate({"a": 1, "x-size": "large"})


def test_a_number_has_the_json_schema_of_its_type():
    module = support.build("/** @minimum 1 @TJS-type integer */ export type T = number")
    assert TypeAdapter(module.T).json_schema()["minimum"] == 1


def test_assignment_keeps_an_unknown_key_that_is_named_like_a_field(t):
    leaf = t.Leaf.model_validate({"leafName": "a", "leaf_name": 1})
    leaf.note = 2
    leaf.leaf_name += "b"
    assert leaf.model_dump() == {"leafName": "ab", "note": 2, "leaf_name": 1}


def test_assignment_keeps_what_a_users_validator_does(t):
    class Mine(t.Leaf):
        _checks: int = PrivateAttr(0)

        @model_validator(mode="after")
        def count(self):
            self._checks += 1
            if self.note != self.leaf_name:
                self.note = self.leaf_name
            return self

    leaf = Mine(leaf_name="a", note="a")
    leaf.leaf_name = "b"
    assert (leaf.note, leaf._checks) == ("b", 3)


def in_threads(*works):
    """Run functions at once, with a switch between threads at every chance."""
    barrier, results, interval = threading.Barrier(len(works)), [], sys.getswitchinterval()

    def run(work):
        barrier.wait()
        results.append(work())

    threads = [threading.Thread(target=run, args=[work]) for work in works]
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    return results


def test_the_first_use_may_come_from_many_threads(t):
    assert in_threads(*[lambda: t.Node.model_validate(NODE).model_dump()] * 8) == [NODE] * 8


def test_threads_that_assign_and_dump_lose_nothing(t):
    leaf = t.Leaf.model_validate({"leafName": "a", "properties": {}})

    def assign(name):
        for count in range(300):
            setattr(leaf, name, str(count))
        return True

    def dump():
        return all("properties" in leaf.model_dump() for _ in range(300))

    assert in_threads(lambda: assign("schema_"), lambda: assign("leaf_name"), dump) == [True] * 3
    assert leaf.model_dump() == {"leafName": "299", "$schema": "299", "properties": {}}
