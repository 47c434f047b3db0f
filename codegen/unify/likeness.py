"""Tells whether a key or a method that came is plausibly the successor of one that went.

Only such pairs are asked about. An entry with `same` may still join any other two.
"""

import difflib
import re
from collections.abc import Sequence

from codegen.model.schema import Field, Schema
from codegen.protocol.methods import Method, params_arms

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_a-zA-Z]+")
_SIMILAR = 0.75
"""How alike two names must be spelt, from 0 to 1, if they have no word in common."""
_SAYS_NOTHING = {"is", "has", "notifications"}


def similarity(first: str, second: str) -> float:
    """Return how alike two names are spelt, from 0 to 1."""
    return difflib.SequenceMatcher(None, first.lower(), second.lower()).ratio()


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)} - _SAYS_NOTHING


def _are_named_alike(went: Field, came: Field) -> bool:
    """The prefix of a key in `_meta`, such as `io.modelcontextprotocol/`, does not count."""
    first, second = (each.name.rpartition("/")[2] for each in (went, came))
    return bool(_words(first) & _words(second)) or similarity(first, second) >= _SIMILAR


def _outline(schema: Schema, field: Field) -> object:
    """Return a key's type. An object goes by its keys, since it may be named after its place."""
    return {each.name for each in schema.members(field.type).fields} or field.type


def may_be_one_key(
    old: Schema, went: Field, new: Schema, came: Field, all_that_went: Sequence[Field]
) -> bool:
    """Tell whether a key of a class may have replaced another.

    That is so if their names are alike, if both are required, or if it is the only key that
    went with the type of the one that came.
    """
    if _are_named_alike(went, came) or (went.required and came.required):
        return True
    return [each for each in all_that_went if _outline(old, each) == _outline(new, came)] == [went]


def _keys_of_params(schema: Schema, method: Method) -> set[str]:
    arms = (arm for name in method.messages for arm in params_arms(schema, name))
    return {field.name for arm in arms for field in schema.members(arm).fields if field.required}


def may_be_one_method(old: Schema, went: Method, new: Schema, came: Method) -> bool:
    """Tell whether a method may have replaced another.

    That is so if their names share a word, if they have the same class, or if their params
    require the same keys.
    """
    if went.kind != came.kind:
        return False
    if _words(went.name) & _words(came.name) or set(went.messages) & set(came.messages):
        return True
    before, after = (
        {key for key in _keys_of_params(schema, method) if not key.startswith("_")}
        for schema, method in ((old, went), (new, came))
    )
    return bool(before) and before == after
