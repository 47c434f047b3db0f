- id: mcp-typegen-check
  name: Generated MCP models are up to date
  description: Fails when the generated package is not what [tool.mcp-typegen] gives.
  entry: mcp-typegen generate --check
  language: python
  # A source, the configuration or the output may have changed, and may have any name.
  always_run: true
  pass_filenames: false

- id: mcp-typegen-impact
  name: Code works with the next MCP revision
  description: Shows the lines that a revision breaks or deprecates. Give OLD and NEW as args.
  entry: mcp-typegen impact
  language: python
  types_or: [python, pyi]
  # One process compares the revisions once, and groups all the lines under their cause.
  require_serial: true
