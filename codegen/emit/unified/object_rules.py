"""Prints the rules of the protocol's prose that look at a whole result, error or notification."""

from collections.abc import Callable, Iterator, Sequence

from codegen.emit.unified.statements import block, keywords
from codegen.templating import literal
from codegen.unify import cases
from codegen.unify.comparison import Comparison


class ObjectRules:
    """The rules that apply to one class in one release."""

    def __init__(self, name: str, comparison: Comparison) -> None:
        self._name, self._comparison = name, comparison
        self._release, self._contract = comparison.release, comparison.contract
        self._family = (name, *comparison.own.ancestors(name))

    def _is_result_tag(self, key: str) -> bool:
        """Tell whether a key says which type of result the object is."""
        tags = self._contract.result_tags
        is_result = self._release.carried("result", "result") in self._family
        return bool(tags and is_result and tags.key == self._release.own_key(self._name, key))

    def result_tags(self, key: str) -> Sequence[str]:
        """Return the only tags that a result may have under a key, if there is such a limit."""
        tags = self._contract.result_tags
        if tags is None or not self._is_result_tag(key):
            return ()
        by_class = {self._release.merged_names[n]: each for n, each in tags.by_class.items()}
        return next((by_class[name] for name in self._family if name in by_class), ())

    def needed_keys(self, key: str) -> Iterator[str]:
        """Yield the check that a result has the keys which its tag calls for."""
        tags = self._contract.result_tags
        if tags is None or not self._is_result_tag(key):
            return
        for tag, needed in tags.needs_one_of.items():
            if tag in (self.result_tags(key) or [tag]):
                call = f"self.need_one_of(data, at, {', '.join(map(literal, needed))})"
                yield from block(f"if data.get({literal(tags.key)}) == {literal(tag)}", [call])

    def subscription(self) -> Iterator[str]:
        """Yield the call that marks a notification with its subscription."""
        subscriptions = self._contract.subscriptions
        is_required = self._comparison.subscription(self._name)
        if subscriptions and is_required is not None:
            method = self._comparison.method_of(self._name) if is_required else None
            arguments = literal(subscriptions.id_key) + keywords(required_by=method)
            yield f"mcp_rules.name_the_subscription(self, data, at, {arguments})"

    def error_codes(self, method_for: Callable[[str, bool], str]) -> Iterator[str]:
        """Yield the lines that keep an error from having a code which the release forbids."""
        own, codes = self._comparison.own, self._contract.error_codes
        code = own.members(self._name).get("code")
        is_error = self._release.carried("error", "error") in self._family
        if not (codes.reserved and is_error and self._comparison.unified.is_mcp):
            return
        if code is not None and not cases.only_value(own, code):
            defined = [each for each in codes.reserved if not codes.is_undefined(each)]
            typed = (
                f"{each}: self.{method_for(self._release.merged_names[name], False)}"
                for each, name in codes.types.items()
                if each in defined
            )
            for retired, new in codes.retired.items():
                call = f"mcp_rules.replace_retired_code(self, data, at, {new})"
                yield from block(f'if data["code"] == {retired}', [call])
            is_reserved = f'{min(codes.reserved)} <= data["code"] <= {max(codes.reserved)}'
            if named := [each for each in defined if each not in codes.types]:
                is_reserved += f' and data["code"] not in {literal(named)}'
            call = f"mcp_rules.check_reserved_code(self, data, at, {{{', '.join(typed)}}})"
            yield from block(f"if {is_reserved}", [call])
