"""Extension identifiers (SEP-2133)."""

import re

import typing_extensions

_LABEL = re.compile(r"[A-Za-z](?:[A-Za-z0-9-]*[A-Za-z0-9])?")
_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?")


def _fault(text: str) -> str | None:
    prefix, slash, name = text.partition("/")
    if not slash or not prefix:
        return "it needs a vendor prefix, as in 'com.example/name'"
    for label in prefix.split("."):
        if not _LABEL.fullmatch(label):
            return (
                f"the prefix label {label!r} must start with a letter, end with a "
                "letter or digit, and hold only letters, digits and hyphens"
            )
    if not _NAME.fullmatch(name):
        return (
            f"the name {name!r} must start and end with a letter or digit, "
            "and hold only letters, digits, '-', '_' and '.'"
        )
    return None


class ExtensionId(str):
    """A well-formed `vendor-prefix/name`. It is a `str`, so it works as a key."""

    __slots__ = ()

    def __new__(cls, text: str) -> typing_extensions.Self:
        fault = _fault(text)
        if fault is not None:
            raise ValueError(f"{text!r} is not an extension identifier: {fault}")
        return super().__new__(cls, text)

    @classmethod
    def parse(cls, text: str) -> typing_extensions.Self:
        """Check an identifier. Raises `ValueError` with the cause."""
        return cls(text)

    @property
    def prefix(self) -> str:
        """The part before the slash."""
        return self.partition("/")[0]

    @property
    def name(self) -> str:
        """The part after the slash."""
        return self.partition("/")[2]

    @property
    def reserved(self) -> bool:
        """Whether the prefix is one that MCP keeps for itself."""
        labels = self.prefix.lower().split(".")
        return len(labels) > 1 and labels[1] in ("modelcontextprotocol", "mcp")

    @property
    def official(self) -> bool:
        """Whether the MCP project itself publishes the extension."""
        return self.prefix == "io.modelcontextprotocol"


class ExtensionKeys:
    """Marks a field whose keys the constructor checks. A peer's keys are taken as they are."""
