"""The folder of reports that `generate` writes, with its index page."""
