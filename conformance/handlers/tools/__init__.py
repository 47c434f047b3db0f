"""The tools. Importing a module of them registers them."""

from . import content, dialogues, notifying
from .registry import call_tool, list_tools

__all__ = ["call_tool", "content", "dialogues", "list_tools", "notifying"]
