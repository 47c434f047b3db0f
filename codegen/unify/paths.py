"""Finds what a path in an answer means, and spells paths for questions, as the diff does."""

from collections.abc import Iterator, Sequence

from codegen.errors import suggest
from codegen.protocol.lifecycle import Subject
from codegen.unify.releases import Release, module_of

_ANY_CLASS = "*."


def spell(release: Release, subject: Subject, *, at_its_owner: bool = True) -> str:
    """Return the path of a declaration, or of a key at the type that declares it."""
    schema, member = release.schema, release.schema.members(subject.name).get(subject.field or "")

    def path_of(name: str) -> str:
        """An extension's types go by their module, as in `tasks.Task`."""
        return name if module_of(name) else schema.declarations[name].path

    if member is None:
        return path_of(subject.name)
    owner = member.owner if at_its_owner else path_of(subject.name)
    if module_of(subject.name):
        family = (subject.name, *schema.ancestors(subject.name))
        owners = (name for name in family if schema.declarations[name].path == owner)
        owner = path_of(next(owners, subject.name))
    return f"{owner}.{release.own_key(subject.name, member.name)}"


class Paths:
    """The declarations, under each name and path that any release gives them."""

    def __init__(self, releases: Sequence[Release]) -> None:
        self._releases = releases
        self._named: dict[str, dict[str, None]] = {}
        self._heirs: dict[str, dict[str, None]] = {}
        self._anywhere: dict[str, list[Subject]] = {}
        for release in releases:
            for name, declaration in release.schema.declarations.items():
                own = (release.own_names[name], declaration.path) if not module_of(name) else ()
                for spelling in (name, *own):
                    self._named.setdefault(spelling, {})[name] = None
                for base in (name, *release.schema.ancestors(name)):
                    self._heirs.setdefault(base, {})[name] = None
                # A field may also have come by another way than a base, such as `Omit`.
                for member in release.schema.members(name).fields if not module_of(name) else ():
                    self._heirs.setdefault(member.path, {})[name] = None

    def types(self, path: str) -> list[str]:
        """Return the declarations that a path names."""
        return list(self._named.get(path, ()))

    def keys(self, path: str, release: Release) -> list[Subject]:
        """Return the keys that a path names in a release: a type's, and those of its heirs.

        A path such as `*._meta` names that key in every class.
        """
        if path.startswith(_ANY_CLASS):
            own_key = path.removeprefix(_ANY_CLASS)
            keys = {name: self._key(release, name, own_key) for name in release.schema.declarations}
            return [Subject(name, key) for name, key in keys.items() if key]
        found: dict[Subject, None] = {}
        for owner, key in self._splits(path):
            if any(self._key(each, owner, key) for each in self._releases):
                for name in {**self._heirs[owner], **self._heirs.get(path, {})}:
                    if newest := self._key(release, name, key):
                        found[Subject(name, newest)] = None
        return list(found)

    def keys_anywhere(self, path: str) -> list[Subject]:
        """Return the keys that a path names in any release."""
        if path not in self._anywhere:
            found = (each for release in self._releases for each in self.keys(path, release))
            self._anywhere[path] = list(dict.fromkeys(found))
        return self._anywhere[path]

    def _splits(self, path: str) -> Iterator[tuple[str, str]]:
        """A key may have dots in it too, so each dot may be the one after the type."""
        for position in (at for at, character in enumerate(path) if character == "."):
            yield from ((name, path[position + 1 :]) for name in self.types(path[:position]))

    @staticmethod
    def _key(release: Release, name: str, own_key: str) -> str | None:
        keys = (member.name for member in release.schema.members(name).fields)
        return next((key for key in keys if release.own_key(name, key) == own_key), None)

    def hint(self, path: str) -> str:
        """Return a question to append to a message, if a known path is near."""
        known = {
            spell(release, Subject(name, member.name))
            for release in self._releases
            for name in release.schema.declarations
            for member in release.schema.members(name).fields
        }
        methods = {name for release in self._releases for name in release.methods}
        return suggest(path, (known | methods | self._named.keys()) - {path})
