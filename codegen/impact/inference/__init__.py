"""Says what an expression stands for. In goes a node with its scope, and out come values.

No value at all means that nothing is known, and `Unrelated` that it is known not to matter.
Imports go one way: `evaluate`, `members`, `calls`, `annotations`, `evaluation`, `libraries`.
"""
