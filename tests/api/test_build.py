"""The Python API of a schema, against the package that is really generated from it."""

import importlib

import pytest
from pydantic import ValidationError

from codegen.api import build
from codegen.protocol import lifecycle
from codegen.protocol.extensions import Entry
from tests import support

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def api_of(schema):
    return build.of_revision(schema, lifecycle.history([schema])[schema.name])


def missing_keys(model):
    """Return the wire names that a call with no keywords is refused for."""
    try:
        model()
    except ValidationError as error:
        return {each["loc"][0] for each in error.errors() if each["type"] == "missing"}
    return set()


def assert_describes(api, module):
    models = importlib.import_module("._models", module.__name__)
    assert set(module.__all__) <= api.exports.keys()
    assert all(hasattr(module, name) for name in api.exports)
    for name, described in api.classes.items():
        model = getattr(models, api.python_names[name])
        attributes = described.attributes
        assert missing_keys(model) == {key for key in attributes if attributes[key].required}
        fields = {field.alias or name: name for name, field in model.model_fields.items()}
        assert fields == {key: attribute.name for key, attribute in attributes.items()}
        generated = [each for each in model.__mro__[1:] if each.__module__.endswith("._models")]
        homes = map(api.home, described.ancestors)
        assert [each.__name__ for each in generated] == [a.python_names[n] for a, n in homes]


@pytest.mark.parametrize("revision", support.REVISIONS)
def test_it_describes_each_real_package(revision):
    assert_describes(api_of(support.builtin(revision)), support.models(revision))


def test_it_describes_the_tasks_extension():
    core = api_of(support.builtin("2026-07-28"))
    api = build.of_extension(support.builtin(support.TASKS), {}, Entry(support.TASKS), core)
    assert_describes(api, importlib.import_module("mcp_models.v2026_07_28.extensions.tasks"))


def test_it_describes_awkward_names_and_bases():
    schema = support.schema("""
        export interface A { fooBar?: 1; class: string }
        export interface B { foo_bar: string; json: "j" }
        export interface Both extends A, B { copy: number }
        export interface METHODS extends Omit<Both, "copy"> {}
    """)
    assert_describes(api_of(schema), support.build(schema))


def test_names_can_be_looked_up():
    api = api_of(support.builtin("2026-07-28"))
    kinds = [api.exports[name].kind for name in ("Tool", "Role", "PARSE_ERROR", "parse_message")]
    assert kinds == ["class", "alias", "constant", "function"]
    assert api.class_named("EmptyResult") == api.classes["Result"]
    assert [api.class_named(name) for name in ("Role", "PARSE_ERROR", "METHODS", "x")] == [None] * 4
    assert api.class_named("Tool").attribute("input_schema").field.name == "inputSchema"
    assert api.exports["Root"].deprecation.sep == "SEP-2577"


def test_it_needs_none_of_the_emitters_libraries():
    script = "import sys, codegen.api.build; print(*sys.modules)"
    loaded = set(support.python("-c", script, cwd=support.ROOT).out.split())
    assert "codegen.api.build" in loaded
    assert not loaded & {"black", "datamodel_code_generator"}
