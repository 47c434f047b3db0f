"""Compares two revisions: what changed, who breaks, and a message that proves it."""
