"""Says which type, field and union arm of one revision is which one of another.

In go two schemas, and out comes an `Alignment` (`alignment.align`). In go any number of
revisions, and out comes a `Lineage`, which gives each feature one identity (`lineage.lineage`).
Neither says whether a difference matters. That is the work of the diff.
"""
