"""The smallest picture and sound that tools, prompts and resources can return."""

from tiny_sdk.wire import unified as mcp

PIXEL = mcp.ImageContent(
    mime_type="image/png",
    data=(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAA"
        "DElEQVR4nGNQmOAAAAHEAPHoEB6zAAAAAElFTkSuQmCC"
    ),
)
"""One green pixel."""

SILENCE = mcp.AudioContent(
    mime_type="audio/wav",
    data="UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQQAAACAgICA",
)
"""Four silent samples."""
