"""Code on `unified`, when a release renames things and `conversions` says what is the same."""

import re

import pytest

from codegen.impact.run import Checker
from codegen.protocol.conversions import Answer, Verdict
from tests import support
from tests.impact.marked import check

pytestmark = pytest.mark.usefixtures("here")

OLD = """
export const LATEST_PROTOCOL_VERSION = "2030-01-01";
export type Stage = "hot" | "cold" | string;
export interface Leaf { type: "leaf"; grams: number }
export interface Bag { type: "bag"; count: number }
export type Tea = Leaf | Bag;
export interface BoilRequest { method: "pot/boil" }
export interface BoilResult { lid?: Lid; wait: string; stage?: Stage; teas?: Tea[] }
export interface Lid { size: number; isError?: boolean }
export type ClientRequest = BoilRequest;
"""
NEW = (
    OLD.replace("2030-01-01", "2030-06-01")
    .replace("isError", "failed")
    .replace("wait: string", "waitMs: number; shelf: string[]")
    .replace('"hot"', '"boiling"')
    .replace('"bag"', '"sachet"')
    .replace("pot/boil", "pot/heat")
    .replace("Leaf | Bag;", 'Leaf | Bag | Brick;\nexport interface Brick { type: "brick" }')
)
ANSWERS = [
    Answer(Verdict.SAME, ("Lid.isError", "Lid.failed")),
    Answer(Verdict.SAME, ("BoilResult.wait", "BoilResult.waitMs"), up="a.up", down="a.down"),
    Answer(Verdict.SAME, ("pot/boil", "pot/heat")),
    Answer(Verdict.SAME_VALUES, ("Stage",), values=("hot", "boiling")),
    Answer(Verdict.SAME_VALUES, ("Bag.type",), values=("bag", "sachet")),
    Answer(Verdict.FILL, ("BoilResult.shelf",), fill=[]),
]


@pytest.fixture
def messages(cli):
    support.write("2030-01-01/schema.ts", OLD)
    assert cli("generate", "2030-01-01/schema.ts", "--unified", "--out", "wire").code == 0

    def run(code, answers=ANSWERS):
        schemas = support.schema(OLD, "2030-01-01"), support.schema(NEW, "2030-06-01")
        checker = Checker(*schemas, {}, {}, answers)
        found = check(f"from wire import unified as u\n{code}", checker)
        return [each.cause.message for each in found]

    return run


def test_earlier_names_and_values_keep_working(messages):
    messages(
        'result = u.BoilResult(lid=u.Lid(size=1, is_error=True), wait="1", stage="hot")\n'
        "print(result.lid.is_error, result.wait)\n"
        'u.build_message("pot/boil", id=1, revision=revision), u.BoilRequest(id=1)\n'
        'u.Bag(type="bag", count=1)'
    )


def test_a_comparison_with_a_renamed_literal_or_method_breaks(messages):
    said = messages(
        "def handle(result: u.BoilResult, request: u.ClientRequest, tea):\n"
        '    result.stage == "hot"  # breaking Stage\n'
        '    result.stage == "cold"\n'
        "    match result.stage:  # breaking Stage\n"
        '        case "hot" | "cold": ...\n'
        '    request.method == "pot/boil"  # breaking pot/boil\n'
        "    if isinstance(tea, (u.Leaf, u.Bag)):\n"
        '        tea.type == "bag"  # breaking Bag.type\n'
        '        tea.type == "leaf"'
    )
    assert "`unified` reads both as `boiling`" in said[0]
    assert "`unified` reads both as `pot/heat`" in said[2]


def test_reading_a_union_that_has_grown(messages):
    said = messages(
        "def weigh(tea: u.Tea): ...  # review Tea\n"
        "def first(result: u.BoilResult): return result.teas[0]  # review Tea"
    )
    assert all("may also be Brick" in each for each in said)


def test_an_open_question_is_answered_in_the_configuration_and_not_in_the_code(messages):
    rename, value = messages(
        "def handle(result: u.BoilResult):\n"
        "    print(result.lid.is_error)  # breaking Lid.isError\n"
        '    result.stage == "hot"  # review Stage',
        answers=[],
    )
    assert 'keep this line and add `same = ["Lid.isError", "Lid.failed"]`' in rename
    assert "no longer lists `hot`" in value


def test_the_answers_do_nothing_for_one_releases_own_models(messages):
    (said,) = messages(
        "from wire.v2030_01_01 import Lid\n"
        "def failed(lid: Lid): return lid.is_error  # breaking Lid.isError"
    )
    assert "only with peers on 2030-06-01, since older ones would lose it" in said


def test_the_command_takes_the_answers_from_the_configuration(cli, messages):
    support.write("2030-06-01/schema.ts", NEW)
    support.write("app.py", "from wire import unified as u\nu.Lid(size=1, is_error=True)")
    command = ("impact", "2030-01-01/schema.ts", "2030-06-01/schema.ts", "app.py")
    done = cli(*command)
    assert done.code == 1
    (entry,) = re.findall("`(same = .*?)`", done.out)
    support.write("pyproject.toml", f"[[tool.mcp-typegen.conversions]]\n{entry}\n")
    assert cli(*command).code == 0
