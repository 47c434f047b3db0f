"""Drawn schemas and values, judged by the generated models and by the TypeScript compiler."""

import json
import subprocess
from pathlib import Path

from hypothesis import given, settings

from codegen.model.types import Ref
from codegen.model.values import accepts
from tests import drawing, support

SCHEMAS = 60


@settings(max_examples=drawing.DIFFERENTIAL_ROUNDS)
@given(rng=drawing.BATCHES)
def test_models_agree_with_the_compiler(tmp_path, rng):
    support.npm("typescript")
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
