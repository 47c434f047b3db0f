"""Decides whether a string that spells a method's name means that method.

`"resources/subscribe"` says a good deal by itself, and `"ping"` says nothing. So a string is
judged by where it stands, and by the other strings that stand in the same way.
"""

import ast
import enum
import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from codegen.impact.inference.values import Constant
from codegen.impact.source.relevance import mentions_mcp
from codegen.impact.source.scopes import Assigned, Place, Scope, last_name, string_in
from codegen.impact.uses.constants import unwrapped
from codegen.impact.uses.use import MethodUse, Role, Use, use_at

_LIKE_A_METHOD = re.compile(r"[$\w.-]+(/[\w.-]+)*")
_RPC_FUNCTION = re.compile(
    r"rpc|request|notif|method|handler|dispatch|^_?(send|call)$", re.IGNORECASE
)
_SENDING_FUNCTION = re.compile(r"send|call|^_?(request|notify)$", re.IGNORECASE)
_OBSERVING_FUNCTION = re.compile(r"span|trace|metric|attribute|^(log|debug|info|warning|print)$")
_MEDIA_TYPES = ("application/", "audio/", "image/", "text/", "video/")


class Belief(enum.IntEnum):
    """How sure it is that some code means the protocol."""

    NO = 0
    LIKELY = 1
    PROVED = 2


@dataclass(frozen=True, slots=True)
class _Slot:
    """Where a string stands."""

    group: Hashable
    """The same for strings that stand alike, such as the keys of one dict."""
    is_for_a_method: bool = False
    role: Role = Role.NAMES
    is_argument: bool = False


def _is_method(name: str | None) -> bool:
    return "method" in (name or "").lower()


def _could_be_a_path(value: str) -> bool:
    """`tasks/list` could be a file or a part of a URL. `logging/setLevel` hardly is."""
    return value.islower() and not value.startswith("notifications/")


def _families(methods: Collection[str]) -> set[str]:
    """Another protocol may share one family of methods, as A2A shares `tasks/`."""
    return {method.partition("/")[0] for method in methods}


def _slot(place: Place) -> _Slot | None:
    """Say where a string stands. Prose, such as a docstring or a log, stands nowhere."""
    node, _, outer = unwrapped(place)
    match outer.node if outer else None:
        case ast.Expr() | ast.JoinedStr() | ast.BinOp():
            return None
        case ast.Compare(left=left, comparators=[right, *_]):
            subject = last_name(right if node is left else left)
            return _Slot((place.scope, subject), _is_method(subject))
        case ast.match_case() if outer and outer.parent:
            statement = outer.parent.node
            assert isinstance(statement, ast.Match)
            return _Slot(statement, _is_method(last_name(statement.subject)))
        case ast.Dict() | ast.MatchMapping() as whole:
            return _slot_in_dict(whole, node)
        case ast.keyword(arg=name):
            return _Slot(("keyword", name), _is_method(name), Role.DESCRIBES)
        case ast.Call(func=function, args=arguments):
            name = last_name(function)
            if _OBSERVING_FUNCTION.search(name):
                return None
            is_first = node is place.node and node in arguments[:1]
            role = Role.SENDS if _SENDING_FUNCTION.search(name) else Role.NAMES
            is_for_a_method = is_first and bool(_RPC_FUNCTION.search(name))
            return _Slot(("argument", name), is_for_a_method, role, is_argument=True)
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            is_named = _is_method(last_name(target)) or _is_method(place.scope.name)
            return _Slot(place.scope if node is place.node else node, is_named)
        case ast.Subscript(value=table):
            return _Slot(("index", last_name(table)), bool(_RPC_FUNCTION.search(last_name(table))))
    return _Slot(node)


@lru_cache(maxsize=16)
def _keys_by_value(whole: ast.Dict | ast.MatchMapping) -> dict[ast.AST, str | None]:
    """Index a dict once for all its strings, since a table may have thousands."""
    values: Sequence[ast.AST] = whole.values if isinstance(whole, ast.Dict) else whole.patterns
    return dict(zip(values, map(string_in, whole.keys), strict=True))


def _slot_in_dict(whole: ast.Dict | ast.MatchMapping, node: ast.AST) -> _Slot:
    keys = _keys_by_value(whole)
    key = keys.get(node)
    if key != "method":
        return _Slot((whole, key is None))
    if isinstance(whole, ast.MatchMapping):
        return _Slot("method", is_for_a_method=True)
    is_message = not {"jsonrpc", "id"}.isdisjoint(keys.values())
    return _Slot("method", True, Role.SENDS if is_message else Role.DESCRIBES)


class MethodStrings:
    """The strings of one module that could be names of methods."""

    def __init__(
        self,
        constants: Sequence[tuple[Place, Constant]],
        methods: Collection[str],
        text: str,
        *,
        has_imports: bool,
    ) -> None:
        self._methods, self._has_imports = methods, has_imports
        self._mentions_protocol = mentions_mcp(text)
        self._slots: dict[ast.AST, tuple[str, _Slot]] = {}
        self._groups: dict[Hashable, set[str]] = {}
        self._beliefs: dict[tuple[str, _Slot], Belief] = {}
        strings = [(place, each.value) for place, each in constants if isinstance(each.value, str)]
        self._from_a_table = {
            place.node
            for place, each in constants
            if each.value in methods
            and not isinstance(place.node, ast.Constant)
            and self._is_a_table_of_methods(each.home)
        }
        is_worth_a_look = "jsonrpc" in text or any(value in methods for _, value in strings)
        for place, value in strings if is_worth_a_look else ():
            if _LIKE_A_METHOD.fullmatch(value) and (slot := _slot(place)):
                self._slots[place.node] = value, slot
                self._groups.setdefault(slot.group, set()).add(value)
        paths = {value for value, _ in self._slots.values() if "/" in value}
        self._known = {value for value in paths if value in methods}
        self._foreign = {
            value
            for value, slot in self._slots.values()
            if value in paths and value not in methods and self._stands_like_a_method(value, slot)
        }

    def _is_a_table_of_methods(self, scope: Scope) -> bool:
        """Tell whether the constants of an enum or a module are mostly the protocol's methods."""
        origins = [each.origin for bindings in scope.bindings.values() for each in bindings]
        values = {string_in(each.value) or "" for each in origins if isinstance(each, Assigned)}
        paths = {value for value in values if "/" in value and _LIKE_A_METHOD.fullmatch(value)}
        known = {value for value in paths if value in self._methods}
        return len(_families(known)) > 1 and len(known) > len(paths - known)

    def _stands_like_a_method(self, value: str, slot: _Slot) -> bool:
        has_known_peers = not self._known.isdisjoint(self._groups[slot.group])
        return slot.is_for_a_method or (has_known_peers and not value.startswith(_MEDIA_TYPES))

    @property
    def is_another_protocol(self) -> bool:
        """Whether the module mostly speaks some other protocol that is built on JSON-RPC."""
        is_outnumbered = len(self._foreign) > len(self._known)
        return is_outnumbered and self.module_belief() is not Belief.PROVED

    def module_belief(self) -> Belief:
        """Say how sure it is that the module speaks the protocol."""
        if self._has_imports or self._from_a_table or len(_families(self._known)) > 1:
            return Belief.PROVED
        if len(self._foreign) > len(self._known) or not self._known:
            return Belief.NO
        return Belief.PROVED if self._mentions_protocol and not self._foreign else Belief.LIKELY

    def belief_in_codes(self) -> Belief:
        """Say how sure it is that the module's errors are the protocol's."""
        is_likely = self._mentions_protocol and not self.is_another_protocol
        return max(self.module_belief(), Belief.LIKELY if is_likely else Belief.NO)

    def belief(self, node: ast.AST) -> Belief:
        """Say how sure it is that a string is the method which it spells."""
        if node not in self._slots or self.is_another_protocol:
            return Belief.NO
        value, slot = self._slots[node]
        if value not in self._methods:
            return Belief.NO
        if node in self._from_a_table:
            return Belief.PROVED
        if (value, slot) not in self._beliefs:
            peers = self._groups[slot.group] - {value}
            if "/" in value:
                self._beliefs[value, slot] = self._belief_in_a_path(value, slot, peers)
            else:
                self._beliefs[value, slot] = self._belief_in_a_word(slot, peers)
        return self._beliefs[value, slot]

    def _belief_in_a_path(self, value: str, slot: _Slot, peers: set[str]) -> Belief:
        if slot.is_for_a_method and slot.role is not Role.SENDS and not self._foreign:
            return Belief.PROVED
        is_placed = slot.is_for_a_method or bool(peers & self._known)
        if _could_be_a_path(value):
            # A server that wraps a web API has that API's paths too.
            is_among_paths = len(peers & self._foreign) > len(peers & self._known)
            if is_among_paths or (slot.is_argument and not is_placed):
                return Belief.NO
        module = self.module_belief()
        return module if is_placed or module is Belief.PROVED else Belief.NO

    def _belief_in_a_word(self, slot: _Slot, peers: set[str]) -> Belief:
        module = self.module_belief()
        if peers & self._known:
            return module
        if not slot.is_for_a_method or any(each not in self._methods for each in peers):
            return Belief.NO
        return module if self._known else min(module, Belief.LIKELY)

    def uses(self, settled: Collection[ast.AST]) -> Iterator[Use]:
        """Yield the strings that mean a method, apart from those that were judged already."""
        for node, (value, slot) in self._slots.items():
            if node not in settled and (belief := self.belief(node)):
                yield use_at(node, MethodUse(value, slot.role), is_proved=belief is Belief.PROVED)
