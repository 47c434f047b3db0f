"""What is laid out without black is what black would have written."""

import black
from hypothesis import given, settings
from hypothesis import strategies as st

from codegen.emit import long_hints

NAMES = st.integers(1, 40).map(lambda length: "N" * length)
KEYS = st.lists(NAMES.map('"{}"'.format), min_size=1, max_size=4).map(", ".join)


def annotated(arms):
    arm = st.one_of(
        st.builds("unions.Arm({})".format, arms),
        st.builds("unions.Arm({}, required=[{}])".format, arms, KEYS),
    )
    return st.builds(
        "Annotated[{}, unions.ByShape(lambda: [{}]{})]".format,
        st.lists(NAMES, min_size=1, max_size=5).map(" | ".join),
        st.lists(arm, min_size=1, max_size=3).map(", ".join),
        st.just("") | KEYS.map(', by_name=(({}, "a"), ("b", "c"))'.format),
    )


HINTS = annotated(NAMES | annotated(NAMES))
STATEMENTS = st.one_of(
    st.builds("    {}: TypeAlias = {}".format, NAMES, HINTS),
    st.builds("    {}: {}".format, NAMES, HINTS),
    st.builds("    {}: Annotated[list[{}], wire.FailFast()]".format, NAMES, HINTS),
    st.builds("    {} = wire.union_of_classes({})".format, NAMES, HINTS),
)


def test_drawn_hints_come_out_as_from_black():
    compared = set()

    @settings(max_examples=150)
    @given(STATEMENTS)
    def check(statement):
        if text := long_hints.laid_out(statement):
            compared.add(statement)
            whole = black.format_str(f"class A:\n{statement}\n", mode=black.Mode())
            assert f"class A:\n{text}\n" == whole

    check()
    assert len(compared) > 50
