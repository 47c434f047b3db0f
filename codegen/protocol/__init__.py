"""What is particular to MCP: its methods, its feature lifecycle and its extensions."""
