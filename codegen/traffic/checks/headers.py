"""Judges the keywords by which an input schema has arguments copied into HTTP headers."""

from codegen.protocol import requirements
from codegen.traffic.checks import subschemas
from codegen.traffic.findings import Remarks, Rule, either, show
from codegen.traffic.members import JsonObject


def check(schema: JsonObject) -> Remarks:
    """Return the faults for which a client over HTTP drops the tool."""
    keyword, allowed = requirements.HEADER_KEYWORD, requirements.HEADER_TYPES
    found, taken = [], set()
    for steps, part in subschemas.walk(schema):
        if keyword not in part:
            continue
        name = part[keyword]
        if not isinstance(name, str) or not requirements.HEADER_SYNTAX.fullmatch(name):
            reason = "this cannot be the name of a header"
        elif set(steps[::2]) != {"properties"}:
            reason = "only a property that is reached through properties alone can be a header"
        elif part.get("type") not in allowed:
            reason = f"only a property whose one type is {either(allowed)} can be a header"
        elif name.lower() in taken:
            reason = "another property has this header, in whichever case"
        else:
            taken.add(name.lower())
            continue
        found.append(Rule.TOOL_SCHEMA.violation(reason, *steps, keyword, detail=f": {show(name)}"))
    return found
