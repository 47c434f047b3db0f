"""Makes up JSON values.

In goes a type. Out come small values of it, chosen to lie at the edges of another type. The
alignment tells union arms apart with them, and the diff builds its witnesses from them.
"""
