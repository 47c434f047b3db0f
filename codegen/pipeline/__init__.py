"""The stages in order, and the only writes."""
