"""Generates Pydantic models from, and diffs, the revisions of the MCP schema."""

__version__ = "0.4.0"
