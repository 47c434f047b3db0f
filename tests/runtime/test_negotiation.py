"""What `negotiate` makes of revisions and settings."""

import pytest
from mcp_models import ProtocolError
from mcp_models import unified as u
from mcp_models import v2025_11_25 as older
from mcp_models import v2026_07_28 as newer
from mcp_models.extensions import negotiate
from mcp_models.unified.extensions import tasks, ui

from tests.support import TASKS

APPS = "io.modelcontextprotocol/ui"
HTML = "text/html;profile=mcp-app"


def sides(module, of_client, of_server=None):
    offers = of_server or {name: {} for name in of_client}
    return (
        module.ClientCapabilities.model_validate({"extensions": of_client}),
        module.ServerCapabilities.model_validate({"extensions": offers}),
    )


@pytest.mark.parametrize("named", [tasks, TASKS], ids=["module", "identifier"])
def test_an_extension_is_off_outside_its_revisions(named):
    both = sides(u, {TASKS: {}})
    assert list(negotiate(*both, enable=[named])) == [TASKS]
    assert list(negotiate(*both, enable=[named], revision="2026-07-28")) == [TASKS]
    assert list(negotiate(*both, enable=[named], revision="draft")) == [TASKS]
    assert negotiate(*both, enable=[named], revision="2025-11-25") == {}
    with pytest.raises(ProtocolError) as caught:
        negotiate(*both, require=[named], revision="2025-11-25")
    assert caught.value.code == -32021


def test_a_revisions_own_capabilities_name_the_revision():
    offers = {TASKS: {}, APPS: {"mimeTypes": [HTML]}, "a.b/c": {}, "bad": 1}
    client, server = sides(older, offers)
    wanted = [tasks, ui, "a.b/c"]
    assert list(negotiate(client, server, wanted)) == [APPS, "a.b/c"]
    assert TASKS in negotiate(client, server, wanted, revision="2026-07-28")
    for module in (u, newer):
        other_client, other_server = sides(module, {TASKS: {}})
        assert list(negotiate(other_client, other_server, wanted)) == [TASKS]
        assert negotiate(client, other_server, wanted) == {}
        assert negotiate(other_client, server, wanted) == {}


def test_a_misspelt_revision_is_refused():
    with pytest.raises(ValueError, match="no revision '2026-7-28'; there are 2024-11-05"):
        negotiate(*sides(u, {}), revision="2026-7-28")


@pytest.mark.parametrize(
    ("settings", "is_on"),
    [
        ({}, False),
        ({"mimeTypes": []}, False),
        ({"mimeTypes": ["text/uri-list"]}, False),
        ({"mime_types": [HTML]}, False),
        ({"mimeTypes": [HTML]}, True),
        ({"mimeTypes": ["text/uri-list", HTML], "later": 1}, True),
    ],
)
def test_a_client_needs_the_settings_of_the_entry(settings, is_on):
    both = sides(u, {APPS: settings})
    assert negotiate(*both, enable=[ui]) == ({APPS: (settings, {})} if is_on else {})
    assert negotiate(*both, enable=[APPS]) == {APPS: (settings, {})}


def test_the_error_says_which_settings_are_needed():
    with pytest.raises(ProtocolError) as caught:
        negotiate(*sides(u, {APPS: {}}), require=[ui])
    needed = caught.value.data["requiredCapabilities"]["extensions"]
    assert (caught.value.code, needed) == (-32021, {APPS: {"mimeTypes": [HTML]}})
    needed[APPS]["mimeTypes"].clear()
    assert ui.EXTENSION.client_settings == {"mimeTypes": [HTML]}


@pytest.mark.parametrize("module", [u, newer])
@pytest.mark.parametrize("named", [tasks, TASKS], ids=["module", "identifier"])
def test_an_unknown_key_in_the_settings_is_no_error(module, named):
    both = sides(module, {TASKS: {"later": True}}, {TASKS: {"other": [1]}})
    assert negotiate(*both, require=[named]) == {TASKS: ({"later": True}, {"other": [1]})}


def test_a_python_name_in_the_settings_is_an_unknown_key():
    settings = {"mimeTypes": [HTML]}
    both = sides(u, {APPS: settings}, {APPS: {"mime_types": 5}})
    assert negotiate(*both, require=[ui]) == {APPS: (settings, {"mime_types": 5})}


def test_a_known_key_of_the_wrong_type_is_an_error():
    with pytest.raises(ProtocolError, match=r"client\.extensions.*mimeTypes") as caught:
        negotiate(*sides(u, {APPS: {"mimeTypes": HTML, "later": 1}}), enable=[ui])
    assert caught.value.code == -32602
