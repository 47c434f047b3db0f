"""Says which uses a revision concerns. In go the diff's changes and a use, and out come causes."""
