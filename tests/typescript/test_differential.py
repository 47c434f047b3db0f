"""Drawn schemas and values, judged by the generated models and by the TypeScript compiler."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from codegen.model.types import Ref
from codegen.model.values import accepts
from tests import drawing, support

SEEDS = range(int(os.environ.get("DIFFERENTIAL_ROUNDS", "2")))
SCHEMAS = 60


@pytest.mark.parametrize("seed", SEEDS)
def test_models_agree_with_the_compiler(seed, tmp_path):
    support.npm("typescript")
    rng = random.Random(seed)
    texts = [drawing.schema_text(rng).replace("\n", " ") for _ in range(SCHEMAS)]
    lines = [f"export namespace N{at}_ {{ {text} }}" for at, text in enumerate(texts)]
    schema = support.schema("\n".join(lines))
    module, checks = support.build(schema), {}
    for at in range(SCHEMAS):
        for value in drawing.values_near(rng, schema, f"N{at}_T", 8):
            checks[len(lines)] = at, value
            # A JSON text is also a type. Unlike an object literal, it may have unknown keys.
            lines.append(f"{{ const v: N{at}_.T = null! as {json.dumps(value)}; }}")
    file = support.write(tmp_path / "cases.ts", "\n".join(lines))
    command = [support.program("node"), Path(__file__).with_name("oracle.js"), file]
    complaints = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [text for line, text in complaints.items() if int(line) < SCHEMAS] == []
    outcomes = []
    for line, (at, value) in checks.items():
        name, valid = f"N{at}_T", str(line) not in complaints
        why = f"{texts[at]}\n{json.dumps(value)}\n{complaints.get(str(line))}"
        assert accepts(schema, Ref(name), value) == valid, why
        dumped = support.verdict(module, name, value)
        if valid:
            assert dumped == support.canonical(value), (texts[at], value)
        else:
            assert (dumped is not None) == accepts(schema, Ref(name), value, lenient=True), (
                texts[at],
                value,
            )
        outcomes.append(valid)
    assert min(outcomes.count(True), outcomes.count(False)) > 200
