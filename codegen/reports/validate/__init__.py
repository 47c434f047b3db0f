"""The reports of `validate`, one module to a format."""
