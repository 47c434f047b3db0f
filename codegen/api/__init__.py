"""Decides the Python API of a schema: its names, classes, attributes and constructor keywords.

A schema and its deprecations go into `build`, and a `module.PythonApi` comes out. The emitter
prints that value, the diff compares two, and `impact` looks names up in one.
"""
