"""A module of models, printed on its own from a Python API."""

import ast
import importlib
import itertools

import pytest

from codegen.api import build
from codegen.api.module import Export
from codegen.emit import exports, models, package
from codegen.emit.plan import RootPlan
from codegen.emit.runtime_files import with_runtime
from tests import support

POTS = """
export const SIZE = 1;
export interface Pot { /** How deep. */ depth: number; lidKind?: string }
export interface Teapot extends Pot { spout: true }
export interface Rooted { a?: 1 }
export type Pots = Pot[];
export interface FillRequest { method: "fill" }
export type ClientRequest = FillRequest;
"""
ROOTED = "from .base import Model\n\n\nclass Rooted(Model):\n    pass\n"


def imported(api, options, methods=""):
    files = package.root(RootPlan(("t",), "t")) | {
        "_runtime/rooted.py": ROOTED,
        "t/__init__.py": exports.source(api),
        "t/_models.py": models.source(api, options),
        "t/_deprecations.py": package.deprecations_source(api),
        "t/_methods.py": methods,
    }
    for path, text in with_runtime(files).items():
        support.write(f"pkg/{path}", text)
    return support.load("pkg").revision("t")


def docstrings(body):
    """Return the string that follows each annotated name."""
    return {
        node.target.id: following.value.value
        for node, following in itertools.pairwise(body)
        if isinstance(node, ast.AnnAssign) and isinstance(following, ast.Expr)
    }


def test_the_types_alone_get_no_envelope_and_no_functions(here):
    module = imported(build.of_types(support.schema(POTS), {}), models.Options("none"))
    assert sorted(module.__all__) == [
        *["ClientRequest", "DEPRECATIONS", "FillRequest", "Pot", "Pots"],
        *["Rooted", "SIZE", "Teapot"],
    ]


def test_a_type_steps_aside_for_a_provided_function(here):
    schema = support.schema("export interface convert { a: 1 }")
    api = build.of_types(schema, {}, [Export("convert", "function")])
    module = imported(api, models.Options("none"), methods="def convert(): return 7")
    assert (module.convert(), module.convert_().a) == (7, 1)


def test_another_root_class_may_share_its_name_with_a_type(here):
    options = models.Options("none", models.RootClass("_runtime.rooted", "Rooted"))
    module = imported(build.of_types(support.schema(POTS), {}), options)
    root = importlib.import_module(".._runtime.rooted", module.__name__).Rooted
    assert module.Pot.__bases__ == module.Rooted.__bases__ == (root,)
    assert module.Teapot.__bases__ == (module.Pot,)


@pytest.mark.parametrize("docs", ["none", "links", "full"])
def test_notes_show_at_every_level_of_docs(docs):
    notes = {
        "SIZE": "A constant.",
        "Pots": "An alias.",
        "Pot": 'A """class""".',
        ("Pot", "depth"): "Always.",
        ("Pot", "lidKind"): "Since May.",
        ("Teapot", "depth"): "Always.",
        ("Teapot", "lidKind"): "Since June.",
    }
    api = build.of_types(support.schema(POTS), {})
    body = ast.parse(models.source(api, models.Options(docs, notes=notes))).body
    classes = {node.name: node for node in body if isinstance(node, ast.ClassDef)}
    assert docstrings(body) == {"SIZE": "A constant.", "Pots": "An alias."}
    assert ast.get_docstring(classes["Pot"]) == 'A """class""".'
    in_pot = docstrings(classes["Pot"].body)
    assert (in_pot["depth"].split()[-1], in_pot["lid_kind"]) == ("Always.", "Since May.")
    assert docstrings(classes["Teapot"].body) == {"lid_kind": "Since June."}


def test_text_that_looks_like_a_hint_stays_text():
    module = support.build("""
        export type Nothing = null;
        export interface Literal { list?: ("a | None" | "{0}" | "]")[]; "{x}": Nothing | null }
    """)
    value = {"list": ["a | None", "{0}", "]"], "{x}": None}
    assert support.verdict(module, "Literal", value) == support.canonical(value)
    assert support.verdict(module, "Literal", {"list": ["a"], "{x}": None}) is None
    assert support.verdict(module, "Literal", {"{x}": 1}) is None
