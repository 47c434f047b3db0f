"""Reads Python without running it. In go paths, and out come modules with their scopes."""
