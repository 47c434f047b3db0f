"""Prints the sub-package `unified`: the merged schema's models, its functions and its tables."""
