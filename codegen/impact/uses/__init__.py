"""Lists the places where a module uses the protocol. In goes a module, and out come `Use`s.

Nothing here knows what has changed between the revisions.
"""
