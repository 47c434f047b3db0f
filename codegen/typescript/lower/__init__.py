"""The last stage: from the store's entries to the declarations of the model.

In: a `Store`, and what the schema exports.
Out: named `Declaration`s and `Constant`s. They hold only what the exports need and JSON can
carry, and nothing that only the compiler can tell apart.

Start at `roots.Roots`.
"""
