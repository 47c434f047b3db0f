"""Finds what a SOURCE names: a path, a git ref, the cache or a built-in snapshot."""
