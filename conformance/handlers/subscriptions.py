"""Tells the clients that listen when the list of tools or of prompts has changed."""

import contextlib
import queue
import time

from tiny_sdk import Context
from tiny_sdk.wire import unified as mcp

TOOLS_CHANGED = "notifications/tools/list_changed"
PROMPTS_CHANGED = "notifications/prompts/list_changed"
SUBSCRIPTION_KEY = "io.modelcontextprotocol/subscriptionId"
LISTEN_SECONDS = 60
"""How long a subscription lasts. A handler cannot see that its client has left."""

_inboxes: list[queue.SimpleQueue[str]] = []


def announce(method: str) -> None:
    """Have each open subscription send this notification, if it asked for it."""
    for inbox in _inboxes.copy():
        inbox.put(method)


def listen(request: mcp.SubscriptionsListenRequest, context: Context) -> mcp.Result:
    assert request.id is not None, "a parsed request has an id"
    asked = request.params.notifications
    wanted = {TOOLS_CHANGED: asked.tools_list_changed, PROMPTS_CHANGED: asked.prompts_list_changed}
    named = {SUBSCRIPTION_KEY: request.id}
    granted = mcp.SubscriptionFilter(
        tools_list_changed=asked.tools_list_changed,
        prompts_list_changed=asked.prompts_list_changed,
        resource_subscriptions=asked.resource_subscriptions,
    )
    acknowledgement = mcp.SubscriptionsAcknowledgedNotificationParams(notifications=granted)

    inbox: queue.SimpleQueue[str] = queue.SimpleQueue()
    _inboxes.append(inbox)
    deadline = time.monotonic() + LISTEN_SECONDS
    try:
        context.notify("notifications/subscriptions/acknowledged", acknowledgement, fill=named)
        with contextlib.suppress(queue.Empty):
            while True:
                method = inbox.get(timeout=max(0, deadline - time.monotonic()))
                if wanted[method]:
                    context.notify(method, fill=named)
    finally:
        _inboxes.remove(inbox)
    ended = mcp.SubscriptionsListenResultMetaObject(subscription_id=request.id)
    return mcp.SubscriptionsListenResult(meta=ended)
