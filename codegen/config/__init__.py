"""The settings in `[tool.mcp-typegen]`."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, cast, get_args

from codegen.config import conversions, extensions, style
from codegen.config.style import Style
from codegen.errors import InputError
from codegen.protocol.conversions import Answer
from codegen.protocol.extensions import Entry
from codegen.toml_reader import Table

Docs = Literal["full", "links", "none"]
SCOPES = ("wire", "python", "policy")
_KEYS = [
    "sources",
    "out",
    "reports",
    "spec",
    "docs",
    "unified",
    "forward-deprecations",
    "warn-on-validation",
    "warning-category",
    "no-warn-in",
    "base-class",
    "models",
    "exclude",
    "overrides",
    "imports",
    "extensions",
    "conversions",
    "accept",
    "baseline",
    "fail-on",
]


@dataclass(frozen=True, slots=True)
class Override:
    """A TypeScript type to use at a wire path, in one revision or in all."""

    path: str
    type: str
    revision: str | None = None


@dataclass(frozen=True, slots=True)
class Settings:
    """The configuration. Its sources are taken from `folder`; its paths already are."""

    folder: Path = Path()
    file: Path | None = None
    sources: tuple[str, ...] = ()
    out: Path | None = None
    reports: Path | None = None
    spec: Path | None = None
    docs: Docs = "full"
    is_docs_given: bool = False
    """Whether the user chose `docs`. By default, a schema whose prose is missing gets links."""
    unified: bool = False
    forward_deprecations: bool = True
    warn_on_validation: bool = True
    user_warnings: bool = False
    no_warn_in: tuple[str, ...] = ()
    base_class: str | None = None
    style: Style = field(default_factory=Style)
    exclude: tuple[str, ...] = ()
    overrides: tuple[Override, ...] = ()
    imports: Mapping[str, Path] = field(default_factory=dict)
    """The file of declarations of each package that a schema may import."""
    extensions: tuple[Entry, ...] = ()
    conversions: tuple[Answer, ...] = ()
    accept: Path | None = None
    baseline: str | None = None
    fail_on: tuple[str, ...] = SCOPES
    warnings: tuple[str, ...] = ()
    """What is suspect about the file, though it can be used."""


def _imports(table: Table, folder: Path) -> dict[str, Path]:
    found = {}
    for name, value in table.data.items():
        if name.startswith("."):
            table.complain(name, f"{name!r} is no package; a relative import needs no entry")
        elif not isinstance(value, str) or not value.strip():
            hint = "; put a name that has a dot in quotes" if isinstance(value, dict) else ""
            table.complain(name, f"{name!r} must be the path of a file of declarations{hint}")
        else:
            found[name] = Path(os.path.normpath(folder / value))
    return found


def _settings(table: Table, file: Path) -> Settings:
    folder = file.parent

    def path(key: str) -> Path | None:
        value = table.get(key, str)
        return None if value is None else Path(os.path.normpath(folder / value))

    table.allow(*_KEYS)
    overrides = (each.allow("path", "type", "revision") for each in table.tables("overrides"))
    settings = Settings(
        folder=folder,
        file=file,
        sources=table.strings("sources"),
        out=path("out"),
        reports=path("reports"),
        spec=path("spec"),
        docs=cast(Docs, table.choice("docs", get_args(Docs)) or "full"),
        is_docs_given="docs" in table.data,
        unified=table.get("unified", bool) is True,
        forward_deprecations=table.get("forward-deprecations", bool) is not False,
        warn_on_validation=table.get("warn-on-validation", bool) is not False,
        user_warnings=table.choice("warning-category", ("DeprecationWarning", "UserWarning"))
        == "UserWarning",
        no_warn_in=style.packages(table, "no-warn-in"),
        base_class=style.import_path(table, "base-class"),
        style=style.read(table.table("models")),
        exclude=table.strings("exclude"),
        overrides=tuple(
            Override(o.need("path"), o.need("type"), o.get("revision", str)) for o in overrides
        ),
        imports=_imports(table.table("imports"), folder),
        extensions=extensions.entries(table.table("extensions")),
        conversions=conversions.answers(table),
        accept=path("accept"),
        baseline=table.get("baseline", str),
        fail_on=table.strings("fail-on", SCOPES) if "fail-on" in table.data else SCOPES,
    )
    for (target, _), times in Counter((o.path, o.revision) for o in settings.overrides).items():
        if times > 1:
            table.complain("overrides", f"{target!r} is overridden twice")
    table.finish()
    return settings


def load(file: Path | None) -> Settings:
    """Read the given file, or else the nearest `pyproject.toml`."""
    above = (Path(*[".."] * n, "pyproject.toml") for n in range(len(Path.cwd().parts)))
    found = file or next((path for path in above if path.is_file()), None)
    if found is None:
        return Settings()
    tool = Table.read(found).table("tool")
    warnings = tuple(
        f"{found}: [tool.{name}] is ignored; the table is [tool.mcp-typegen]"
        for name in tool.data
        if name != "mcp-typegen" and re.sub(r"[-_]", "", name.lower()) == "mcptypegen"
    )
    if file is not None and "mcp-typegen" not in tool.data:
        raise InputError(*warnings or [f"{file} has no [tool.mcp-typegen] table"])
    return replace(_settings(tool.table("mcp-typegen"), found), warnings=warnings)


def extension_entries(source: str, file: str) -> list[Entry]:
    """Read only the extensions from the text of a configuration, such as an older commit's."""
    table = Table.parse(source, file).table("tool").table("mcp-typegen").table("extensions")
    entries = extensions.entries(table)
    table.finish()
    return list(entries)
