"""Draws schemas and values. Every choice comes from the `random.Random` that is passed in.

With `CHOICES`, Hypothesis makes those choices, and so can shrink a failure.
"""

import copy
import json
import os

from hypothesis import strategies as st

from codegen.model.types import Array, Map, Ref, Tuple, Unknown
from codegen.samples.probes import probes

CHOICES = st.randoms(use_true_random=False)
BATCHES = st.randoms(use_true_random=True)
"""For a test that sends many cases to another program at once, where shrinking would take hours."""
ROUNDS = int(os.environ.get("PROPERTY_ROUNDS", "4"))
DIFFERENTIAL_ROUNDS = int(os.environ.get("DIFFERENTIAL_ROUNDS", "2"))
KEYS = ["a", "b", "kind", "_meta", "mimeType", "mime_type", "list"]
JUNK = [None, True, False, 0, 1, 2.5, "", "x", "y", "1", "id-7", [], [1], ["x"], {}]
_LEAVES = [
    "string",
    "number",
    "boolean",
    "null",
    '"x"',
    '"y"',
    "1",
    "true",
    '"x" | "y"',
    "`id-${number}`",
]


def value_of(rng, schema, type_, depth=0, *, extra=False):
    """Draw a value of a type. With `extra`, objects may hold undeclared keys."""
    arms = schema.arms(type_)
    if not arms or depth > 12:
        raise LookupError("no value")
    simple = [arm for arm in arms if not isinstance(arm, Ref | Map | Array | Tuple)]
    arm = rng.choice(simple if simple and depth > 4 else arms)

    def inner(part):
        return value_of(rng, schema, part, depth + 1, extra=extra)

    more = rng.randrange(3) if depth < 5 else 0
    if isinstance(arm, Unknown):
        return copy.deepcopy(rng.choice(JUNK))
    if isinstance(arm, Array):
        return [
            inner(arm.item) for _ in range(min((arm.min_items or 0) + more, arm.max_items or 9))
        ]
    if isinstance(arm, Tuple):
        return [inner(t) for t in arm.positions(arm.shortest + more) or arm.positions(arm.shortest)]
    shape = schema.shape(arm)
    if shape is None:
        return rng.choice(list(probes(arm)))
    chosen = [
        f
        for f in shape.fields
        if f.required or (more and schema.arms(f.type) and rng.random() < 0.6)
    ]
    value = {field.name: inner(field.type) for field in chosen}
    rest = [index.value for index in shape.indexes if index.pattern is None]
    if more and rest and schema.arms(rest[0]):
        value["com.example/key"] = inner(rest[0])
    elif more and extra and not shape.indexes:
        value["com.example/key"] = rng.choice(JUNK)
    return value


def damaged(rng, value):
    """Change one place in a value."""
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        changed = copy.copy(value)
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.3:
            del changed[key]
        else:
            changed[key] = damaged(rng, value[key])
        return changed
    return rng.choice(JUNK)


def values_near(rng, schema, name, count):
    """Draw values of a declaration, and as many that may just miss it."""
    found = []
    for _ in range(count):
        try:
            value = value_of(rng, schema, Ref(name), extra=True)
        except LookupError:
            value = rng.choice(JUNK)
        found += [value, damaged(rng, value)]
    return found


def members(rng, depth, names):
    keys = rng.sample(KEYS, rng.randint(1, 3))
    marks = ["", *(rng.choice(["", "?"]) for _ in keys[1:])]
    return [
        f"{k}{m}: {expression(rng, depth + 1, names)}" for k, m in zip(keys, marks, strict=True)
    ]


def expression(rng, depth, names):
    """Draw a type expression over the interfaces in `names`."""

    def inner():
        return expression(rng, depth + 1, names)

    def body():
        return "{ " + "; ".join(members(rng, depth, names)) + " }"

    if depth > 2 or rng.random() < 0.12 * (depth + 1):
        return rng.choice([*_LEAVES, *names])
    name, key = rng.choice(names or ["{ a: string }"]), json.dumps(rng.choice(KEYS))
    forms = [
        body,
        body,
        lambda: f"({inner()})[]",
        lambda: f"({inner()} | {inner()})",
        lambda: f"({body()} | {body()} | {inner()})",
        lambda: f'({{ kind: "x"; a: {inner()} }} | {{ kind: "y"; b?: {inner()} }})',
        lambda: f"({body()} & ({name} | {body()}))",
        lambda: f"[{inner()}, ({inner()})?]",
        lambda: f"[{inner()}, ...({inner()})[]]",
        lambda: f"Record<string, {inner()}>",
        lambda: f'Record<"a" | "b", {inner()}>',
        lambda: f"Required<{name}>",
        lambda: f"(Partial<{name}> & {{ id: number }})",
        lambda: f"(Omit<{name}, {key}> & {{ id: number }})",
        lambda: f"(keyof {name})",
        lambda: f"Required<{name}>[keyof {name}]",
        lambda: f"Exclude<{inner()} | {inner()}, {rng.choice(_LEAVES)}>",
        lambda: f"Extract<{inner()} | {inner()} | null, {rng.choice(_LEAVES)} | {body()} | null>",
        lambda: f"NonNullable<{inner()} | null>",
        lambda: f"Box<{inner()}>",
    ]
    return rng.choice(forms)()


def schema_text(rng):
    """Draw a small schema whose type `T` uses the others."""
    return "\n".join(
        [
            "interface Box<V = string> { held: V; next?: Box<V> }",
            f"interface A {{ {'; '.join(members(rng, 1, []))} }}",
            f"interface B extends A {{ own: {expression(rng, 1, ['A'])}; again?: B }}",
            f"export type T = {expression(rng, 0, ['A', 'B'])};",
        ]
    )
