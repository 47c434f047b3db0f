"""The quick proof never accepts what `jsonschema` refuses, and spares it the usual schemas."""

import itertools
import random
from typing import Literal

import jsonschema
import pytest
from pydantic import BaseModel, Field

from codegen.traffic.checks.plain_fit import PlainFit

SCALARS = [None, True, False, 0, 1, 1.0, 1.5, 2, "", "a", "ab"]
KINDS = ["null", "boolean", "integer", "number", "string", "array", "object"]


def draw_value(rng, depth=0):
    if depth > 1 or rng.random() < 0.5:
        return rng.choice(SCALARS)
    keys = rng.sample("abc", rng.randrange(3))
    members = {key: draw_value(rng, depth + 1) for key in keys}
    return rng.choice([members, list(members.values())])


def draw_schema(rng, depth=0):
    def inner():
        return draw_schema(rng, depth + 1)

    arguments = {
        "type": lambda: rng.choice([rng.choice(KINDS), rng.sample(KINDS, 4)]),
        "const": lambda: rng.choice(SCALARS),
        "enum": lambda: [rng.choice(SCALARS), "b"],
        "required": lambda: [rng.choice("ab")],
        "multipleOf": lambda: 2,
        "exclusiveMinimum": lambda: 1,
        "exclusiveMaximum": lambda: 1,
        "pattern": lambda: "^a$",
        "uniqueItems": lambda: True,
    }
    for key in ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"):
        arguments[key] = lambda: 1
    if depth < 2:
        arguments["properties"] = lambda: {"a": inner(), "b": inner()}
        for key in ("anyOf", "allOf", "oneOf", "prefixItems"):
            arguments[key] = lambda: [inner(), inner()]
        arguments["additionalProperties"] = lambda: rng.choice([False, inner()])
        arguments["items"] = arguments["not"] = arguments["propertyNames"] = inner
        arguments["$ref"] = lambda: "#/$defs/Leaf"
    return {key: arguments[key]() for key in rng.sample(sorted(arguments), rng.randint(1, 3))}


@pytest.mark.parametrize("dialect", [jsonschema.Draft7Validator, jsonschema.Draft202012Validator])
def test_a_proof_is_never_wrong(dialect):
    rng, outcomes = random.Random(3), set()
    for _ in range(500):
        schema = draw_schema(rng) | {"$defs": {"Leaf": draw_schema(rng, 2)}}
        proves, validator = PlainFit(schema, dialect.VALIDATORS).proves, dialect(schema)
        values = [draw_value(rng) for _ in range(12)]
        outcomes |= {(proves(value), validator.is_valid(value)) for value in values}
    assert outcomes == {(True, True), (False, True), (False, False)}


@pytest.mark.parametrize("dialect", [jsonschema.Draft4Validator, jsonschema.Draft7Validator])
def test_one_of_is_proved_only_when_the_other_arms_fail(dialect):
    tagged = [{"properties": {"a": {"const": tag}}} for tag in ("a", "ab", 1)]
    reference = {"$ref": "#/definitions/Any"}
    arms = [*tagged, *({"type": kind} for kind in KINDS), reference, reference | {"type": "null"}]
    values, outcomes = [*SCALARS, {}, *({"a": each} for each in SCALARS)], set()
    for pair in itertools.product(arms, repeat=2):
        schema = {"oneOf": list(pair), "definitions": {"Any": {}}}
        proves, validator = PlainFit(schema, dialect.VALIDATORS).proves, dialect(schema)
        outcomes |= {(proves(value), validator.is_valid(value)) for value in values}
    assert outcomes == {(True, True), (False, True), (False, False)}


def test_a_flag_of_draft_4_is_not_overlooked():
    schema = {"minimum": 1, "exclusiveMinimum": True}
    assert not PlainFit(schema, jsonschema.Draft4Validator.VALIDATORS).proves(1)


class Bag(BaseModel):
    kind: Literal["bag"]
    brand: str = Field(pattern="^[a-z]+$")


class Leaves(BaseModel):
    kind: Literal["leaves"]
    grams: float = Field(gt=0)


class Pot(BaseModel):
    filling: Bag | Leaves = Field(discriminator="kind")
    size: tuple[int, str]
    guests: set[str]


def test_tagged_unions_tuples_and_sets_need_nothing_else():
    proves = PlainFit(Pot.model_json_schema(), jsonschema.Draft202012Validator.VALIDATORS).proves
    pot = {"size": [1, "litre"], "guests": ["a", "b"]}
    assert proves(pot | {"filling": {"kind": "bag", "brand": "own"}})
    assert proves(pot | {"filling": {"kind": "leaves", "grams": 5}})
    assert not proves(pot | {"filling": {"kind": "leaves", "grams": 0}})


class Cup(BaseModel, extra="forbid"):
    tea: str = Field(min_length=1, description="What is in it.")
    sugar: int | None = Field(None, ge=0)
    refills: list["Cup"] = []


def test_the_schema_of_a_model_needs_nothing_else():
    proves = PlainFit(Cup.model_json_schema(), jsonschema.Draft202012Validator.VALIDATORS).proves
    assert proves({"tea": "green", "sugar": None, "refills": [{"tea": "mint", "sugar": 1}]})
    assert not proves({"tea": "green", "refills": [{"tea": "mint", "sugar": -1}]})
