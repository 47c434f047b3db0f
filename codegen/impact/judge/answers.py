"""What the entries of `conversions` say: the spellings that `unified` takes for one thing."""

from collections.abc import Iterable

from codegen.model.types import Json
from codegen.protocol.conversions import Answer, Verdict


class Answers:
    """`unified` still takes an earlier name or value, but what it hands back has the later one."""

    def __init__(self, answers: Iterable[Answer]) -> None:
        self.later_names: dict[str, str] = {}
        """By the path of a key, or by the name of a method."""
        self.supplied: set[str] = set()
        """The paths of the keys that get a value though older code does not name them."""
        self._later_values: dict[tuple[str, str], Json] = {}
        for answer in answers:
            if answer.verdict is Verdict.SAME:
                self.later_names[answer.names[0]] = answer.names[1]
            if answer.verdict in (Verdict.SAME, Verdict.FILL):
                self.supplied.add(answer.names[-1])
            if answer.verdict is Verdict.SAME_VALUES:
                self._later_values[answer.names[0], repr(answer.values[0])] = answer.values[1]

    def later_value(self, path: str, value: Json) -> Json:
        """Return what a literal of a type is now called, or `None`."""
        return self._later_values.get((path, repr(value)))
