"""A gateway between an MCP client and a server that speak different releases."""
