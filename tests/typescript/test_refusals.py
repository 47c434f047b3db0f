"""Bad input is refused at its line, with its cause."""

import pytest

from codegen.errors import InputError
from tests import support

OK = "export interface Fine { a: 1 }\n"


def problems(text, **options):
    with pytest.raises(InputError) as caught:
        support.schema(text, **options)
    return [(p.span.line, p.span.column, p.message) for p in caught.value.problems]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("export interface T { a: }", 23, "syntax error"),
        ("export interface T { a: string", 31, "expected '}'"),
        ("export interfase T { a: 1 }", None, "syntax error"),
        ("interfase T { a: 1 }", None, "syntax error"),
        ("export interface T { é: Fien }", 25, "unknown type 'Fien'; did you mean 'Fine'?"),
        ("export interface T { a: strng }", 25, "did you mean 'string'?"),
        ("const C = 1; export type T = C", 30, "write 'typeof C'"),
        ("export type T = typeof NOPE", 24, "unknown constant"),
        ("export interface T { a: ?string }", 25, "not supported"),
        ("export interface T { a }", 22, "without a type"),
        ("export interface T { a: this }", 25, "not supported"),
        ("export type T = Fine extends { a: infer X } ? 1 : 2", 35, "not supported"),
        ("export type T = { [K in 'a' as 'b']: 1 }", 20, "not supported"),
        ("export type T = Uppercase<string>", 17, "not supported"),
        ("export type T = Awaited<string>", 17, "not supported"),
        ("declare module './a' { interface X { b: 1 } }", None, "adding to another file"),
        ("export interface T extends U {} interface U extends T {}", 18, "circular"),
        ("export interface T extends T { a: 1 }", 18, "circular"),
        ("export type T = T", 13, "circular"),
        ("export type T = U | 1; type U = T | 2", 13, "circular"),
        ("export type T = T & { a: 1 }", None, "circular"),
        ("export interface T { a: T['a'] }", None, "circular"),
        ("interface N<X> { n: N<X[]> } export type T = N<1>", 11, "expands without end"),
        ("interface N<X> { a: N<X[]>; b: N<[X]> } export type T = N<1>", 11, "the limit"),
        ("type N<X> = N<[X]>; export type T = N<1>", 6, "expands without end"),
        ("export interface T<X = T> { a: X }", 18, "circular default"),
        ("interface G<X = 1, Y> { a: Y } export type T = G<1>", 11, "follows a default"),
        ("interface G<X> { a: X } export type T = G", 41, "takes 1 type argument"),
        ("export type T = Record<string>", 17, "takes 2 type arguments"),
        ("export type T = Pick<Fine, 'aa'>", 17, "no key 'aa'; did you mean 'a'?"),
        ("export type T = Fine['b']", 17, "no key 'b'"),
        ("export interface T extends U {} type U = 1 | 2", 28, "one object type"),
        ("export type T = [1?, 2]", 17, "required items, then optional"),
        ("export interface T { a: 1; a: 2 }", 28, "declared twice"),
        ("export type Fine = 1", 13, "already declared on line 1"),
        ("export interface T { at: Date }", 22, "T.at needs Date"),
        ("export interface T { at: Map<string, 1>[] }", 22, "--exclude"),
        ("class C { x = 1 } export interface T { c?: C }", 40, "needs the class C"),
        ("interface I { f(): void } export interface T { i: I }", 48, "an interface with methods"),
        ("import { X } from 'pkg'; export type T = X", 10, "[tool.mcp-typegen.imports]"),
        ("import { X } from './gone.js'; export type T = X", 10, "cannot find './gone.js'"),
        ("export { Nope }", 10, "cannot export 'Nope'"),
        ("export interface T { /** @minimum low */ a: number }", None, "needs a number"),
        ("export interface T { /** @maxItems -1 */ a: 1[] }", None, "whole number"),
        ("export interface T { /** @pattern ( */ a: string }", None, "@pattern"),
        ("export const T: const = 1; export type U = typeof T", 17, "not supported"),
        ("export type T = 1 | const", 21, "not supported"),
        ("export type T = const[]", 17, "not supported"),
        ("export type T = Array<const>", 23, "not supported"),
        ("export type T = 1e999", 17, "finite"),
        ('export type T = "\\ud800"', 17, "no Unicode character"),
        ("export enum T { a = 'x', b }", 26, "needs a value"),
        ("export enum T { a = 1 / 0 }", 21, "cannot compute"),
    ],
)
def test_refused_at_its_line(text, column, cause):
    line, at, message = next(p for p in problems(OK + text) if cause in p[2])
    assert (line, at) == (2, column or at), message


def test_every_error_of_a_file_is_reported_once():
    found = problems(
        "export interface A { a: X; b: Y | Z }\nexport interface B extends A { c: Date }"
    )
    assert [(line, column) for line, column, _ in found] == [(1, 25), (1, 31), (1, 35), (2, 32)]
    assert [
        p[0] for p in problems("export type A = |;\n" + OK + "export interface B { a: ; }")
    ] == [1, 3]


@pytest.mark.parametrize(
    "text", ["", "// nothing\n", "export function f() {}", "export const A = 1;"]
)
def test_a_file_with_no_types(text):
    assert "no types" in problems(text)[0][2]


@pytest.mark.parametrize(
    "text",
    [
        "export type T = " + "(" * 100_000 + "1" + ")" * 100_000,
        "export type T = " + "{ a: " * 100 + "1" + " }" * 100,
        "export type T = " + "Array<" * 5_000 + "1" + ">" * 5_000,
        "export type T = 1" + "[]" * 50_000,
        "export const T = " + "1 + " * 5_000 + "1",
        "export type T = " + " & ".join(f"({{ a{n}: 1 }} | {{ b{n}: 1 }})" for n in range(30)),
        "type D = 0|1|2|3|4|5|6|7|8|9; export type T = `" + "${D}" * 9 + "`",
        "type A0 = [1, 1];"
        + "".join(f"export type A{n + 1} = [...A{n}, ...A{n}];" for n in range(40)),
        "type A0 = 'xx';"
        + "".join(f"export type A{n + 1} = `${{A{n}}}${{A{n}}}`;" for n in range(60)),
        "interface A0 { f0: 1 }"
        + "".join(
            f"export interface A{n + 1} extends A{n} {{ f{n + 1}: 1 }}" for n in range(3_000)
        ),
    ],
    ids=[
        "parentheses",
        "objects",
        "generics",
        "arrays",
        "sums",
        "intersection",
        "template",
        "tuples",
        "strings",
        "heirs",
    ],
)
def test_past_a_limit(text):
    assert any("which is the limit" in message for *_, message in problems(text))


@pytest.mark.parametrize(
    ("first", "step"),
    [
        ("type T0 = string;", "type T{next} = [T{n}, T{n}];"),
        ("type T0 = string;", "type T{next} = T{n}[] | Record<string, T{n}>;"),
        ("interface T0 { x: 1 }", "interface T{next} {{ x: [T{n}['x'], T{n}['x']] }}"),
    ],
)
def test_types_that_double_at_each_step_have_a_limit(first, step):
    def doubled(times):
        steps = "".join(step.format(n=n, next=n + 1) for n in range(times))
        return f"{first} {steps} export type T = T{times}"

    assert "T" in support.schema(doubled(12)).declarations
    for times in (18, 40):
        ((_, _, message),) = problems(doubled(times))
        assert "which is the limit" in message


def test_interfaces_may_double_at_each_step():
    steps = "".join(f"interface T{n + 1} {{ x: [T{n}, T{n}] }}" for n in range(40))
    schema = support.schema(f"interface T0 {{ x: 1 }} {steps} export type T = T40")
    assert len(schema.declarations) == 42
