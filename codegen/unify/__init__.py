"""Turns the releases of a protocol into one merged schema, and a conversion table for each.

`releases` renames every release's types after their features. `merge` joins those into one
schema, with `widening` for the types of fields. `tables` says how each release writes it.
"""
