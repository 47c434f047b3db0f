"""Takes a log apart. In go its bytes, and out comes an `Entry` for each message (`log.read`).

A log is JSON Lines, a captured event stream or one JSON array. Only the message at hand is held
in memory.
"""
