"""Judges recorded traffic as a strict peer would.

In go a log and the revisions that may apply to it, and out come findings. `reading/` takes the
log apart into messages, `checks/` judges one message by one revision, and `conversation` adds
what depends on earlier messages: the revision in force, open requests and listed tools.
"""
