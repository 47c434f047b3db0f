"""Writes the resolved model out: as Pydantic models, as JSON Schema, as a package."""
