"""Finds the edits on the wire.

In go two sides and their alignment. Out come edits, which say what changed and not whether it
matters. An edit to a base shows in each of its heirs, so one edit may have many occurrences.
"""
