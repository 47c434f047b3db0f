"""Valid and distinct Python names for whatever the wire and TypeScript allow."""

import keyword
import re
import unicodedata
from collections.abc import Collection, Iterable

from codegen.text import sha256

MODEL_ATTRIBUTES = frozenset(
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
PACKAGE_ATTRIBUTES = frozenset(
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
        "importlib",
        "REVISIONS",
        "LATEST",
        "MODULES",
        "ProtocolError",
        "ModuleType",
    ]
)
_MOST_UNDERSCORES = 3


def _identifier(text: str, prefix: str) -> str:
    """Replace what an identifier cannot hold. Python compares identifiers in NFKC."""
    text = unicodedata.normalize("NFKC", text)
    text = "".join(c if f"a{c}".isidentifier() else "_" for c in text).lstrip("_")
    return text if text.isidentifier() else f"{prefix}_{text}".rstrip("_")


def snake_case(key: str) -> str:
    """Return the attribute name for a wire name. A vendor prefix is left off."""
    key = key.rpartition("/")[2] or key
    key = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", key)
    return re.sub("_+", "_", _identifier(key.lower(), "field")).rstrip("_")


def free(name: str, original: str, *taken: Collection[str]) -> str:
    """Return the name, changed if it is a keyword or is taken."""
    candidate, seed = name, original
    while keyword.iskeyword(candidate) or any(candidate in names for names in taken):
        candidate += "_"
        if len(candidate) > len(name) + _MOST_UNDERSCORES:
            seed = sha256(seed)
            candidate = f"{name}_{seed[:6]}"
    return candidate


def type_names(names: Iterable[str]) -> dict[str, str]:
    """Map the names of types and constants to Python's. A name that is valid is kept."""
    found: dict[str, str] = {}
    taken = set(PACKAGE_ATTRIBUTES)
    for name in sorted(names, key=lambda name: (_identifier(name, "Type") != name, name)):
        found[name] = free(_identifier(name, "Type"), name, taken)
        taken.add(found[name])
    return found


def module_name(name: str) -> str:
    """Return the sub-package of a revision or an extension: `v2026_07_28`, `draft`, `tasks`."""
    return free(
        _identifier(f"v{name}" if name[:1].isdigit() else name, "v"), name, _ROOT_ATTRIBUTES
    )


def import_order(name: str, *, fold: bool = False) -> tuple[int, list[str]]:
    """Sort as isort does: constants, then classes, then the rest, with numbers by value."""
    rank = 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2
    parts = re.split(r"(\d+)", name.lower() if fold else name)
    # Digits that start with a zero sort like a fraction: before any whole number.
    return rank, [p if not p.isdigit() else f" {p}" if p[0] == "0" else p.zfill(20) for p in parts]
