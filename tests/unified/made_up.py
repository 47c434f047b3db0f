"""Makes up the next release of the shop's protocol, by editing its schema at random."""

import copy
import json
from dataclasses import dataclass, field

from tests.unified import shop

SCALARS = ["string", "number", "boolean", "string[]", "string | null", "State", "object"]
RULES = """
def bundle(name):
    return lambda keys: {name: keys}


def __getattr__(name):
    kind, _, key = name.partition("_")
    if kind == "pack":
        return bundle(key)
    if kind == "unpack":
        return lambda keys: keys.get(key, {})
    if name.startswith("__"):
        raise AttributeError(name)
    return lambda value: value
"""


@dataclass
class Draft:
    """A schema. A key's type is TypeScript, and starts with `?` if the key is optional."""

    classes: dict
    unions: dict
    answers: list = field(default_factory=list)
    """The entries that only the author of the edits can know."""
    edited: set = field(default_factory=set)
    """The types that this release has edited. Each gets one edit, so that its answer fits."""
    count: int = 0
    has_functions: bool = False

    def text(self):
        def members(name):
            keys = self.classes[name].items()
            return "; ".join(f"{k}{'?' * t.startswith('?')}: {t.lstrip('?')}" for k, t in keys)

        others = [name for name in self.classes if name not in ("BuyParams", "BuyResult")]
        more = [f"export interface {name} {{ {members(name)} }}" for name in others]
        more += [f"export type {name} = {' | '.join(arms)};" for name, arms in self.unions.items()]
        return shop.release(members("BuyParams"), members("BuyResult"), "\n".join(more))

    def fresh(self, word):
        self.count += 1
        return f"{word}{self.count}"


FIRST = Draft(
    {
        "BuyParams": {"count": "?number", "box": "?Box", "state": "?State"},
        "BuyResult": {"blocks": "Block[]", "box": "Box", "note": "?string", "label": "?Label"},
        "Box": {"size": "number", "label": "?Label", "parts": "?Block[]"},
        "Label": {"words": "string", "colour": "?string"},
        "Text": {"type": '"text"', "text": "string", "label": "?Label"},
        "Image": {"type": '"image"', "data": "string", "width": "?number"},
    },
    {"Block": ["Text", "Image"], "State": ['"open"', '"done"']},
)


def _keys(draft, name):
    return [key for key in draft.classes[name] if key != "type"]


def _add_key(rng, draft, name):
    draft.classes[name][draft.fresh("added")] = rng.choice(["?", "?", ""]) + rng.choice(SCALARS)


def _add_arm(rng, draft, name):
    arm = draft.fresh("Arm")
    draft.classes[arm] = {"type": json.dumps(arm.lower()), "url": "string"}
    draft.unions["Block"].insert(rng.randrange(2), arm)
    draft.unions["State"].append(json.dumps(draft.fresh("state")))


def _remove_key(rng, draft, name):
    del draft.classes[name][rng.choice(_keys(draft, name))]


def _remove_arm(rng, draft, name):
    arms = draft.unions[rng.choice(["Block", "State"])]
    if len(arms) > 1:
        arms.remove(rng.choice(arms))


def _rename_key(rng, draft, name):
    if draft.has_functions and not name.startswith("Buy"):
        # The functions would see the new name, and their author would have to update them.
        return
    old, new = rng.choice(_keys(draft, name)), draft.fresh("renamed")
    draft.classes[name] = {new if k == old else k: t for k, t in draft.classes[name].items()}
    draft.answers.append(f'same = ["{name}.{old}", "{name}.{new}"]')


def _rename_class(rng, draft, name):
    new = draft.fresh("Renamed")
    draft.classes[new] = draft.classes.pop(name)
    draft.edited.add(new)
    for keys in draft.classes.values():
        keys.update({k: t.replace(name, new) for k, t in keys.items() if t.strip("?[]") == name})
    for arms in draft.unions.values():
        arms[:] = [new if arm == name else arm for arm in arms]


def _retype(rng, draft, name):
    key = rng.choice(_keys(draft, name))
    before = draft.classes[name][key].lstrip("?")
    after = rng.choice([before, f"({before})[]", f"{before} | number", *SCALARS])
    draft.classes[name][key] = rng.choice(["?", ""]) + after


def _reshape(rng, draft, name):
    was, now = rng.sample(_keys(draft, name), 2), draft.fresh("bundle")
    for key in was:
        del draft.classes[name][key]
    draft.classes[name][now], draft.has_functions = "object", True
    functions = f'up = "..made_up.pack_{now}"\ndown = "..made_up.unpack_{now}"'
    draft.answers.append(f'type = "{name}"\nwas = {json.dumps(was)}\nnow = ["{now}"]\n{functions}')


def _turn_into_a_union(rng, draft, name):
    keys, arms = draft.classes.pop(name), [draft.fresh("Plain"), draft.fresh("Fancy")]
    extra = {draft.fresh("extra"): rng.choice(["?string", "string"])}
    draft.classes |= {arms[0]: dict(keys), arms[1]: keys | extra}
    if rng.random() < 0.4:
        for arm in arms:
            draft.classes[arm]["kind"] = json.dumps(arm.lower())
    draft.unions[name] = rng.sample(arms, 2)
    draft.edited.update(arms)


OF_ANY_CLASS = [_add_key, _add_arm, _remove_key, _remove_arm, _rename_key, _retype, _reshape]
OF_INNER_CLASSES = [_rename_class, _turn_into_a_union]
EDITS = [*OF_ANY_CLASS, *OF_INNER_CLASSES]


def next_release(rng, previous, first_edit):
    """Return a release with up to three edits."""
    draft = copy.deepcopy(previous)
    draft.answers, draft.edited = [], set()
    for edit in [first_edit, *rng.choices(EDITS, k=rng.randrange(3))]:
        names = [
            name
            for name in previous.classes
            if name not in draft.edited
            and len(_keys(previous, name)) > 1
            and (edit in OF_ANY_CLASS or not name.startswith("Buy"))
        ]
        if names:
            name = rng.choice(names)
            draft.edited.add(name)
            edit(rng, draft, name)
    return draft
