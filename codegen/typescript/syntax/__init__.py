"""The first stage: from text to declarations as they were written.

In: a `Source`, which is the text of one file.
Out: a `nodes.Block` of declarations, imports and exports, each with its position and its JSDoc
comment. No name has been looked up yet, and no later stage sees tree-sitter.

Start at `parser.parse`.
"""
