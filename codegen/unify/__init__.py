"""Turns the releases of a protocol into one merged schema, and each release's differences from it.

`run` has the steps in order. `joining` sets aside what a core has taken in from an extension.
`merged_names` chooses one name for each type, `releases` applies those names, and `respelling` gives
keys and values their newest spelling. `cases` finds what the schemas leave open, and `answers` applies
the configuration to it. `questions` asks the rest, with the TOML from `entries`. `merge` joins the
releases into one schema, with `widening` for the types of fields. `comparison` says what each
release's writer does with each key.
"""
