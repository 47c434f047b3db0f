"""Edits that no release has made yet, on a made-up protocol."""

import pytest

from codegen.impact.run import Checker
from tests import support
from tests.impact.marked import check

pytestmark = pytest.mark.usefixtures("here")


def findings(old, new, code):
    checker = Checker(support.schema(old, "2030-01-01"), support.schema(new, "2030-06-01"), {}, {})
    found = check(f"from wire.v2030_01_01 import *\n{code}", checker)
    return [each.cause.message for each in found]


def pot(fields):
    return f"export interface Pot {{ {fields} }}"


def test_a_removed_value():
    old, new = (
        f"export type Tea = {teas}; {pot('teas: Tea[]; first: Tea')}"
        for teas in ('"green" | "black" | "mate"', '"green" | "black"')
    )
    code = (
        'Pot(first="green", teas=["black"])\n'
        'Pot(first="mate", teas=[])  # breaking Tea\n'
        'Pot(first="green", teas=["green", "mate"])  # breaking Tea\n'
        "Pot(first=chosen, teas=[])  # review Tea\n"
        'def is_mate(pot: Pot): return pot.first == "mate"  # breaking Tea\n'
        "def first(pot: Pot): return pot.first"
    )
    assert findings(old, new, code)[0].endswith(
        'only "green" | "black". Newer peers need another value.'
    )


def test_a_tighter_bound():
    old, new = (pot(f"/** @maximum {most} */ litres: number") for most in (9, 5))
    findings(old, new, "Pot(litres=5)\nPot(litres=6)  # breaking Pot.litres")


def test_a_renamed_field():
    code = "Pot(holdTime=1)  # breaking Pot.holdTime\nPot(hold_time=1)  # breaking Pot.holdTime"
    old, new = pot("holdTime?: number; a?: 1"), pot("hold_time?: number; a?: 1")
    assert "Use `hold_time` only with peers on 2030-06-01" in findings(old, new, code)[0]


def test_fields_that_moved():
    old = pot("name: string; width: number; height: number")
    new = pot("name: string; size: { width: number; height: number }")
    code = "def area(pot: Pot): return pot.width  # breaking Pot"
    assert "`size.width` for `width`" in findings(old, new, code)[0]


def test_a_field_that_may_now_be_absent_concerns_readers():
    code = "Pot(lid=True)\ndef lid(pot: Pot): return pot.lid  # review Pot.lid"
    findings(pot("lid: boolean"), pot("lid?: boolean"), code)


def test_a_deprecation_follows_a_rename():
    old = "export interface Lid { hinge: 1 } " + pot("lid: Lid")
    new = "/** @deprecated (SEP-9) */ export interface Cover { hinge: 1 } " + pot("lid: Cover")
    messages = findings(old, new, "Lid  # breaking Lid, deprecated Cover")
    assert "(SEP-9) and may be removed from 2031-06-01" in messages[1]
