"""Gives each edit its verdict.

In go the edits between two schemas. Out come changes, each with a rule of `rules.toml`, a severity
and a message. `wire` and `methods` judge for peers, `python` for code that imports the models, and
`policy` by the lifecycle rules. `accept` marks the breaks that a maintainer has signed off.
"""
