"""Puts `templates/` inside the package in a wheel. An editable install reads them in place."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Templates(BuildHookInterface[Any]):
    """The hook that `pyproject.toml` names."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Add the templates to the files of a standard wheel."""
        if version == "standard":
            build_data["force_include"]["templates"] = "codegen/templates"
