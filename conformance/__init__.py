"""A server for MCP's official conformance suite, built on `examples/sdk` and its unified models.

`transport` speaks HTTP, `session` adds what the example's session leaves out, and `handlers`
answers the requests. Handlers never test the revision. The suite fixes the names of the tools,
prompts and resources, and some of the values in them.
"""
