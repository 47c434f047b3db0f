"""Finds the lines of a user's Python code that a revision breaks or deprecates.

In go two schemas and some paths, and out comes an `Impact` (`run.Checker`). The code is only read:

- `source/` finds the files, parses them, and records where each name is bound.
- `inference/` says what an expression stands for, such as a protocol type or an SDK's session.
- `uses/` lists the places that use a method, a type or a field, whether or not it has changed.
- `judge/` keeps the uses that one of the diff's edits or a deprecation record concerns.
"""
