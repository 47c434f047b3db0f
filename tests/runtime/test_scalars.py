import pytest

from tests import support


@pytest.mark.parametrize(
    ("tag", "accepted"),
    [
        ("@minimum 1.5", [1.5, 2]),
        ("@exclusiveMinimum 1.5", [2]),
        ("@maximum 1.5", [1, 1.5]),
        ("@exclusiveMaximum 1.5", [1]),
    ],
)
def test_a_fractional_bound_holds_for_integers_too(tag, accepted):
    module = support.build(f"/** {tag} */ export type T = number")
    assert [n for n in (1, 1.5, 2) if support.verdict(module, "T", n) == str(n)] == accepted
