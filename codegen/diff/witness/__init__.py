"""Proves a break by example.

In go two types, or an edit and the places where it shows. Out comes a small JSON value that one
side accepts and the other refuses, checked against both.
"""
