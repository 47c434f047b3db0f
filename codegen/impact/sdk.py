"""Reads `sdk.toml`, the table of what the SDKs' classes do on the wire."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path


@dataclass(frozen=True, slots=True, eq=False)
class SdkClass:
    """Classes that are used in the same way. `sdk.toml` explains each field."""

    key: str
    names: Sequence[str]
    side: str
    usual_names: Sequence[str] = ()
    sends: Mapping[str, str] = field(default_factory=dict)
    holds: Mapping[str, str] = field(default_factory=dict)
    handles: Mapping[str, str] = field(default_factory=dict)
    callbacks: Mapping[str, str] = field(default_factory=dict)
    registers: Sequence[str] = ()
    carries: Sequence[str] = ()
    fields: Mapping[str, str] = field(default_factory=dict)
    gives: Mapping[str, str] = field(default_factory=dict)
    returns_results: bool = False
    extension: str = ""
    only_in_1x: Sequence[str] = ()
    only_before_4x: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class FirstGeneration:
    """What shows that a project is on `mcp` 1.x."""

    cannot_speak: str = ""
    requirements: Sequence[str] = ()
    code: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class SseTransport:
    """How the SDKs offer the HTTP+SSE transport. `sdk.toml` explains each field."""

    names: Sequence[str] = ()
    members: Sequence[str] = ()
    runners: Sequence[str] = ()
    keyword: str = ""
    value: str = ""


@dataclass(frozen=True, slots=True)
class Sdk:
    """The whole table."""

    type_modules: Sequence[str] = ()
    marks: Mapping[str, str] = field(default_factory=dict)
    filled_in: Sequence[str] = ()
    telling_callbacks: Sequence[str] = ()
    globals: Mapping[str, str] = field(default_factory=dict)
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, str] = field(default_factory=dict)
    types_only_in_1x: Collection[str] = ()
    instead: Mapping[str, str] = field(default_factory=dict)
    first_generation: FirstGeneration = FirstGeneration()
    sse_transport: SseTransport = SseTransport()
    classes: Sequence[SdkClass] = ()
    packages: frozenset[str] = frozenset()

    def members(self) -> frozenset[str]:
        """Return the name of every member that uses the protocol, or has keywords that do."""
        found: set[str] = set()
        for each in self.classes:
            found.update(each.sends, each.holds, each.handles, each.carries)
            found.update(key.partition(".")[0] for key in each.fields)
        return frozenset(found)

    def classes_named(self, name: str) -> list[SdkClass]:
        """Return the entries with this key, or for this `PACKAGE.CLASS`."""
        return [each for each in self.classes if name == each.key or name in each.names]


@cache
def table() -> Sdk:
    """Return the table."""
    data = tomllib.loads(Path(__file__).with_name("sdk.toml").read_text(encoding="utf-8"))
    classes = [SdkClass(key, **entry) for key, entry in data["classes"].items()]
    names = [*data["type_modules"], *(name for each in classes for name in each.names)]
    data["classes"] = classes
    data["types"] |= data["types_only_in_1x"]
    data["first_generation"] = FirstGeneration(**data["first_generation"])
    data["sse_transport"] = SseTransport(**data["sse_transport"])
    return Sdk(**data, packages=frozenset(name.partition(".")[0] for name in names))
