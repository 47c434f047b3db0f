"""Lets a 2026-07-28 client use a server that expects a handshake."""

import asyncio
import contextlib
from typing import Any

from .calls import CAPABILITY_FOR, Calls
from .peer import HANDSHAKE_REVISIONS, Peer
from .wire import unified as mcp

LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"]
SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId"


class NewClientBridge:
    """Holds one session with the server, and gives each request of the client what it asks for."""

    def __init__(self, client: Peer, server: Peer) -> None:
        self._client, self._server = client, server
        self._calls = Calls(server)
        self._handshake: asyncio.Task[mcp.InitializeResult] | None = None
        self._log_levels: list[mcp.LoggingLevel] = []
        """The level of each open request that wants logs."""
        self._subscriptions: dict[mcp.RequestId, mcp.SubscriptionFilter] = {}
        self._subscribed: set[str] = set()
        """The URIs that the server was asked to watch."""

    async def client_request(self, request: mcp.JSONRPCRequest) -> Any:
        meta = (request.params.meta if request.params else None) or mcp.RequestMetaObject()
        if meta.protocol_version not in (None, self._client.revision):
            data = {"supported": [self._client.revision], "requested": meta.protocol_version}
            raise mcp.ProtocolError(mcp.UNSUPPORTED_PROTOCOL_VERSION, "Unsupported version", data)
        self._handshake = self._handshake or asyncio.create_task(self._shake_hands(meta))
        # Other requests wait for the same handshake, so cancelling this one must not end it.
        session = await asyncio.shield(self._handshake)
        match request:
            case mcp.DiscoverRequest():
                return mcp.DiscoverResult(
                    supported_versions=[self._client.revision],
                    capabilities=session.capabilities,
                    instructions=session.instructions,
                    meta=mcp.ResultMetaObject(server_info=session.server_info),
                )
            case mcp.SubscriptionsListenRequest():
                return await self._listen(request, session.capabilities)
        if meta.log_level is None:
            return await self._calls.forward(request)
        self._log_levels.append(meta.log_level)
        try:
            return await self._calls.forward(request)
        finally:
            self._log_levels.remove(meta.log_level)

    def client_notification(self, notification: mcp.JSONRPCNotification) -> None:
        self._server.notify(notification.method, notification.params)

    async def server_request(self, request: mcp.JSONRPCRequest) -> Any:
        if isinstance(request, mcp.PingRequest):
            return mcp.Result()
        if request.method not in CAPABILITY_FOR:
            raise mcp.ProtocolError(mcp.METHOD_NOT_FOUND, "This client takes no such request")
        return await self._calls.ask(request)

    def server_notification(self, notification: mcp.JSONRPCNotification) -> None:
        method, params = notification.method, notification.params
        if isinstance(params, mcp.ProgressNotificationParams):
            token = self._calls.progress_tokens.get(params.progress_token)
            if token is not None:
                self._client.notify(method, params.model_copy(update={"progress_token": token}))
        elif isinstance(params, mcp.LoggingMessageNotificationParams):
            rank = LOG_LEVELS.index(params.level)
            if any(rank >= LOG_LEVELS.index(level) for level in self._log_levels):
                self._client.notify(method, params)
        elif method not in mcp.METHODS:
            self._client.notify(method, params)
        else:
            for id, wanted in self._subscriptions.items():
                if _is_wanted(notification, wanted):
                    self._client.notify(method, params, fill={SUBSCRIPTION_ID: id})

    async def _shake_hands(self, meta: mcp.RequestMetaObject) -> mcp.InitializeResult:
        """Open the session, with what the client's first request says of the client."""
        hello = mcp.InitializeRequestParams(
            protocol_version=self._server.revision,
            capabilities=meta.client_capabilities or mcp.ClientCapabilities(),
            client_info=meta.client_info or mcp.Implementation(name="unnamed client", version="0"),
        )
        session: mcp.InitializeResult = await self._server.request("initialize", hello)
        if session.protocol_version not in HANDSHAKE_REVISIONS:
            message = f"The server speaks the unknown version {session.protocol_version}"
            raise mcp.ProtocolError(mcp.INTERNAL_ERROR, message)
        self._server.revision = session.protocol_version
        self._server.notify("notifications/initialized")
        if session.capabilities.logging is not None:
            # The server has one level for all requests, so it sends everything and we choose.
            with contextlib.suppress(mcp.ProtocolError):
                await self._server.request("logging/setLevel", {"level": LOG_LEVELS[0]})
        return session

    async def _listen(
        self, request: mcp.SubscriptionsListenRequest, offer: mcp.ServerCapabilities
    ) -> None:
        """Keep a subscription open. It ends only when the client cancels it, or a side exits."""
        assert request.id is not None
        wanted = request.params.notifications
        can_subscribe = offer.resources is not None and offer.resources.subscribe
        asked = (wanted.resource_subscriptions or []) if can_subscribe else []
        uris = [uri for uri in asked if await self._subscribe(uri)]
        agreed = wanted.model_copy(update={"resource_subscriptions": uris or None})
        params = mcp.SubscriptionsAcknowledgedNotificationParams(notifications=agreed)
        method = "notifications/subscriptions/acknowledged"
        self._client.notify(method, params, fill={SUBSCRIPTION_ID: request.id})
        self._subscriptions[request.id] = agreed
        try:
            await asyncio.Future()
        finally:
            del self._subscriptions[request.id]

    async def _subscribe(self, uri: str) -> bool:
        """Have the server watch a resource for the rest of the session, if it agrees to."""
        if uri not in self._subscribed:
            try:
                await self._server.request("resources/subscribe", {"uri": uri})
            except mcp.ProtocolError:
                return False
            self._subscribed.add(uri)
        return True


def _is_wanted(notification: mcp.JSONRPCNotification, wanted: mcp.SubscriptionFilter) -> bool:
    match notification:
        case mcp.ToolListChangedNotification():
            return bool(wanted.tools_list_changed)
        case mcp.PromptListChangedNotification():
            return bool(wanted.prompts_list_changed)
        case mcp.ResourceListChangedNotification():
            return bool(wanted.resources_list_changed)
        case mcp.ResourceUpdatedNotification():
            return notification.params.uri in (wanted.resource_subscriptions or [])
    return False
