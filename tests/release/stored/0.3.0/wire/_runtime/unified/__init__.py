"""Support code for the unified models: reading any release, and converting to any."""
