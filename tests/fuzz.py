"""`make fuzz`: coverage-guided input for the TypeScript and JSDoc stages.

Anything but a schema or a clean refusal stops the run, and is saved under `.fuzz/`.
Arguments go to libFuzzer.
"""

import random
import re
import sys
import tomllib
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["codegen"]):
    from codegen import cli, text
    from codegen.errors import InputError
    from codegen.model import snapshot
    from codegen.model.schema import without_prose
    from codegen.protocol import deprecation_tags, lifecycle
    from codegen.typescript.options import Options, Package
    from codegen.typescript.resolve import resolve
    from codegen.typescript.source import Source

ROOT = Path(__file__).resolve().parent.parent
TOKEN = re.compile(rb"""[@\w$-]+|"[^"\n]*"|/\*\*|\*/|\.\.\.|\s+|.""", re.DOTALL)
COMMENTED = """/**
 * A {@link T | thing}. It MUST [work](/a). ```ts
 * @deprecated `"a"` since 2030-01-31 (SEP-1), for two years; removed with SEP-2.
 * @default {"a": 1}
 * @pattern ^(?<x>[a-z]\\u{61})+\\k<x>$
 * @minLength 1 @maximum 1e3 @minItems 2 @TJS-type integer @format int @experimental
 * @nullable @items.type integer @TJS-items {"minimum": 1}
 */ export type T = "a" | string | number | T[];
import type { U as W } from "pkg"; export type X = W;
import * as other from "./other.js"; export { U as V } from "./other";
// other
export * from "./schema"; export interface U { u: 1 }"""


def check(data):
    """Resolve a file. What follows a line `// other` is a second file that it may import."""
    try:
        main, _, other = text.decode(data, "schema.ts").partition("// other\n")
        files = {"other.ts": other, "schema.ts": main}

        def read(path):
            return Source(files[path], path, path) if path in files else None

        options = Options(packages={"pkg": Package("other.ts", read, "other.ts")})
        schema = resolve("2030-01-01", main, "schema.ts", read, options).schema
    except InputError as error:
        assert all(problem.span and str(problem) for problem in error.problems), error
        return None
    schema = deprecation_tags.with_facts(schema)
    lifecycle.history([schema])
    assert snapshot.loads(snapshot.dumps(schema), "snapshot") == without_prose(schema)
    return schema


def seeds():
    for path in sorted((ROOT / "tests" / "cases").glob("*.toml")):
        for case in tomllib.loads(path.read_text("utf-8"))["case"]:
            yield from (case[key] for key in ("ts", "old", "new") if key in case)
    yield COMMENTED


def mutator(texts):
    """Swap runs of whole tokens, because nearly every change of a byte is a syntax error."""
    donors = [TOKEN.findall(each.encode()) for each in texts]

    def mutate(data, most, seed):
        rng = random.Random(seed)
        if rng.random() < 0.25:
            return atheris.Mutate(data, most)
        tokens = TOKEN.findall(data)
        donor = rng.choice([tokens or donors[0], rng.choice(donors)])
        at, start = rng.randint(0, len(tokens)), rng.randrange(len(donor))
        cut, taken = rng.choices([0, 1, 1, 1, 2, 3, 5, 12, 60], k=2)
        tokens[at : at + cut] = donor[start : start + taken]
        return b"".join(tokens)[:most]

    return mutate


def main(target=check):
    sys.setrecursionlimit(cli.RECURSION_LIMIT)
    corpus, texts = ROOT / ".fuzz" / "corpus", list(seeds())
    corpus.mkdir(parents=True, exist_ok=True)
    for at, each in enumerate(texts):
        (corpus / f"seed-{at}").write_text(each, "utf-8")
    flags = ["-max_total_time=600", "-max_len=1500", "-timeout=60", "-rss_limit_mb=2048"]
    flags += [f"-artifact_prefix={corpus.parent}/", *sys.argv[1:]]
    atheris.Setup([sys.argv[0], str(corpus), *flags], target, custom_mutator=mutator(texts))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
