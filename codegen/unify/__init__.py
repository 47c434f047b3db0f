"""Turns the releases of a protocol into one merged schema, and each release's differences from it.

`run` has the steps in order. `releases` renames every release's types after their features, and
`respelling` gives their keys and values the newest spelling. `cases` finds what the schemas leave
open, `answers` decides it, and `questions` asks the rest. `merge` joins the releases into one
schema, with `widening` for the types of fields. `classes` and `tables` say how to convert.
"""
