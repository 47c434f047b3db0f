"""Finds the lines that choose the HTTP+SSE transport through an SDK."""

import ast
from collections.abc import Iterator

from codegen.impact.inference import members
from codegen.impact.inference.evaluate import Evaluator
from codegen.impact.inference.values import Constant, External, SdkObject, Value
from codegen.impact.sdk import Sdk
from codegen.impact.source.scopes import Scope
from codegen.impact.uses.use import SseTransportUse, Use, use_at


def names_sse(value: Value, sdk: Sdk) -> bool:
    """Tell whether a value is one of an SDK's functions or classes for the transport."""
    if not isinstance(value, External):
        return False
    parts = value.name.split(".")
    return f"{parts[0]}.{parts[-1]}" in sdk.sse_transport.names


def in_call(call: ast.Call, scope: Scope, evaluator: Evaluator) -> Iterator[Use]:
    """Yield the use in `server.sse_app()` or `server.run(transport="sse")`."""
    table = evaluator.libraries.sdk.sse_transport
    if not isinstance(call.func, ast.Attribute):
        return
    places: list[ast.expr] = [call.func] if call.func.attr in table.members else []
    if call.func.attr in table.runners:
        keywords = [each.value for each in call.keywords if each.arg == table.keyword]
        for argument in (*call.args[:1], *keywords):
            values = evaluator.value(argument, scope)
            if any(isinstance(each, Constant) and each.value == table.value for each in values):
                places.append(argument)
    for place in places:
        receivers = members.with_ancestors(evaluator, evaluator.value(call.func.value, scope))
        is_a_server = any(isinstance(each, SdkObject) for each in receivers)
        if is_a_server or not receivers:
            yield use_at(place, SseTransportUse(), is_proved=is_a_server)
