"""The second stage: from names to the declarations that they mean.

In: the schema's own file, and a way to read the files that it imports.
Out: a `Scope` for each file and namespace, which holds a `Symbol` for each name, and the list of
what the schema exports. A file is read only when a name leads to it.

Start at `exports.of_file`.
"""
