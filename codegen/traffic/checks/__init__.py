"""Judges one message by one revision, with no memory of other messages.

In go a schema and the other releases, and out comes a `Rulebook`. `shapes` compiles each type of
the resolved model into a function once, and `refinements` adds what the types alone do not say.
"""
