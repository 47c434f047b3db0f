"""The reports of `diff`, one module to a format, and the parts that the formats share."""
