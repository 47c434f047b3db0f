"""The third stage: from symbols and type expressions to types.

In: the symbols of a file, or a schema that is already resolved, and the user's overrides.
Out: a `Store` with an entry for each type. Generics are instantiated, operators such as `keyof`
and `&` are worked out, and constraint tags are applied.

Declarations refer to each other in any order, so an entry is worked out when it is first needed,
and only once. Entries are still known by key, and some are not data, such as `Date`.

Start at `declarations.DeclaredTypes`.
"""
