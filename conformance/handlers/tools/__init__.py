"""The tools. Importing a module of them registers them."""

from . import content, dialogues, jobs, notifying
from .registry import call_tool, list_tools

__all__ = ["call_tool", "content", "dialogues", "jobs", "list_tools", "notifying"]
