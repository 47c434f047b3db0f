"""Reports for people and for programs, one module to a format."""
