"""Judges how the messages of a sampling request use tools."""

from codegen.model.types import Json
from codegen.protocol import requirements
from codegen.traffic.findings import Remarks, Rule, show
from codegen.traffic.members import JsonObject, text_at


def check_results_alone(content: Json) -> Remarks:
    """Judge the content of one message."""
    tag = requirements.TOOL_RESULT_TAG
    if len({block.get("type") == tag for block in _blocks(content)}) < 2:
        return ()
    return [Rule.VALUE.violation(f"a message with a {tag} holds nothing but tool results")]


def check_uses_are_answered(messages: Json) -> Remarks:
    """Judge a list of messages. The user answers the assistant's tool uses in the very next one."""
    if not isinstance(messages, list):
        return ()
    found = []
    for index, (message, following) in enumerate(zip(messages, [*messages[1:], None])):
        if not _is_from_assistant(message):
            continue
        uses = _ids(message, requirements.TOOL_USE_TAG, "id")
        results = _ids(following, requirements.TOOL_RESULT_TAG, requirements.TOOL_USE_ID)
        if unanswered := uses - results:
            reason = f"each {requirements.TOOL_USE_TAG} needs its result in the next message"
            found.append(Rule.VALUE.violation(reason, index, detail=f": {show(min(unanswered))}"))
        elif uses and _is_from_assistant(following):
            reason = f'the message that answers a {requirements.TOOL_USE_TAG} needs the role "user"'
            found.append(Rule.VALUE.violation(reason, index + 1, "role"))
    return found


def _is_from_assistant(message: Json) -> bool:
    return isinstance(message, dict) and message.get("role") == "assistant"


def _blocks(content: Json) -> list[JsonObject]:
    blocks = content if isinstance(content, list) else [content]
    return [block for block in blocks if isinstance(block, dict)]


def _ids(message: Json, tag: str, key: str) -> set[str]:
    blocks = _blocks(message.get("content")) if isinstance(message, dict) else []
    ids = (text_at(block, key) for block in blocks if block.get("type") == tag)
    return {each for each in ids if each is not None}
