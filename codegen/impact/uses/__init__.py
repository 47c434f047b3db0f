"""Lists the places where a module uses the protocol. In goes a module, and out come `Use`s.

Nothing here judges a use. To save time, the scan is told which attributes are worth a look.
"""
