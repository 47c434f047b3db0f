"""Reads the data subset of TypeScript into the resolved model. Nothing here knows MCP.

`resolve` is the way in. It runs four stages, and each imports only those before it:

1. `syntax` turns a file's text into declarations as they were written.
2. `binding` finds the declaration that each name means, across namespaces and files.
3. `evaluate` works out the type that each declaration and expression stands for.
4. `lower` keeps what is JSON data, and gives every type its final name.
"""
