"""Support code that every generated package carries as `_runtime`."""
