"""Valid and distinct Python names for whatever the wire and TypeScript allow."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from codegen.text import sha256

_MODEL_ATTRIBUTES = frozenset(
    [
        "construct",
        "copy",
        "dict",
        "from_orm",
        "json",
        "mro",
        "parse_file",
        "parse_obj",
        "parse_raw",
        "register",
        "schema",
        "schema_json",
        "update_forward_refs",
        "validate",
        "model_computed_fields",
        "model_config",
        "model_construct",
        "model_copy",
        "model_dump",
        "model_dump_json",
        "model_extra",
        "model_fields",
        "model_fields_set",
        "model_json_schema",
        "model_parametrized_name",
        "model_post_init",
        "model_rebuild",
        "model_validate",
        "model_validate_json",
        "model_validate_strings",
        "has_field",
        "with_extra",
    ]
)
_PACKAGE_ATTRIBUTES = frozenset(
    [
        "METHODS",
        "DEPRECATIONS",
        "EXTENSION",
        "TYPE_CHECKING",
        "parse_message",
        "parse_result",
        "build_message",
        "build_response",
        "extensions",
        "deprecated_aliases",
    ]
)
_ROOT_ATTRIBUTES = frozenset(
    [
        "extensions",
        "revision",
        "deprecations_in",
        "importlib",
        "REVISIONS",
        "LATEST",
        "MODULES",
        "MCPDeprecationWarning",
        "Model",
        "ProtocolError",
        "ModuleType",
    ]
)
_MOST_UNDERSCORES = 3


def _identifier(text: str, prefix: str) -> str:
    """Replace what an identifier cannot hold. Python compares identifiers in NFKC."""
    text = unicodedata.normalize("NFKC", text)
    if not text.isidentifier():
        text = "".join(c if f"a{c}".isidentifier() else "_" for c in text)
    text = text.lstrip("_")
    return text if text.isidentifier() else f"{prefix}_{text}".rstrip("_")


@lru_cache(maxsize=4096)
def snake_case(key: str) -> str:
    """Return the attribute name for a wire name. A vendor prefix is left off."""
    key = key.rpartition("/")[2] or key
    key = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", key)
    return re.sub("_+", "_", _identifier(key.lower(), "field")).rstrip("_")


def unused(name: str, original: str, *taken: Collection[str]) -> str:
    """Return the name, changed if it is a keyword or is taken.

    It first gains underscores, and when those run out, a hash of the `original` spelling.
    """
    candidate, seed = name, original
    while keyword.iskeyword(candidate) or any(candidate in names for names in taken):
        candidate += "_"
        if len(candidate) > len(name) + _MOST_UNDERSCORES:
            seed = sha256(seed)
            candidate = f"{name}_{seed[:6]}"
    return candidate


def type_names(names: Iterable[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """Map the names of types and constants to Python's. A name that is valid is kept."""
    found: dict[str, str] = {}
    taken = {*_PACKAGE_ATTRIBUTES, *reserved}
    for name in sorted(names, key=lambda name: (_identifier(name, "Type") != name, name)):
        found[name] = unused(_identifier(name, "Type"), name, taken)
        taken.add(found[name])
    return found


def attribute_names(
    keys: Iterable[str], inherited: Mapping[str, str], types: Collection[str]
) -> dict[str, str]:
    """Map a class's wire names to Python's, keeping the names that its bases have chosen.

    Where two keys want one name, it goes to the key that is spelt so already, or else to a key
    of letters and digits alone. No attribute may hide one of the module's `types`.
    """
    found = dict(inherited)
    taken = set(inherited.values())
    wanted = {key: snake_case(key) for key in keys if key not in inherited}
    for key in sorted(wanted, key=lambda key: (wanted[key] != key, not key.isalnum(), key)):
        found[key] = unused(wanted[key], key, taken, _MODEL_ATTRIBUTES, types)
        taken.add(found[key])
    return found


def module_name(name: str) -> str:
    """Return the sub-package of a revision or an extension: `v2026_07_28`, `draft`, `tasks`."""
    wanted = _identifier(f"v{name}" if name[:1].isdigit() else name, "v")
    return unused(wanted, name, _ROOT_ATTRIBUTES)
