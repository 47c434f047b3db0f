"""Reads the data subset of TypeScript into the resolved model. Nothing here knows MCP."""
