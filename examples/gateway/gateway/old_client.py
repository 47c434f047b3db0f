"""Lets a client that shakes hands use a 2026-07-28 server."""

import asyncio
import contextlib
from typing import Any

from .peer import HANDSHAKE_REVISIONS, Peer
from .wire import unified as mcp

MOST_ROUNDS = 20
SECONDS_BETWEEN_POLLS = 0.1


class OldClientBridge:
    """Keeps the session that the client expects, and repeats its terms in every request."""

    def __init__(self, client: Peer, server: Peer) -> None:
        self._client, self._server = client, server
        self._hello: mcp.InitializeRequestParams | None = None
        self._is_initialized = False
        self._log_level: mcp.LoggingLevel = "info"
        self._subscriptions: dict[str | None, asyncio.Task[None]] = {}
        """The open `subscriptions/listen` for each URI, and under None the one for the lists."""
        self._acknowledged: dict[object, asyncio.Event] = {}
        self._progress: dict[mcp.ProgressToken, float] = {}
        """For the token of each open request, the progress that the client was last told."""

    async def client_request(self, request: mcp.JSONRPCRequest) -> Any:
        match request:
            case mcp.InitializeRequest():
                return await self._initialize(request.params)
            case mcp.PingRequest():
                pass
            case mcp.SetLevelRequest():
                self._log_level = request.params.level
            case mcp.SubscribeRequest():
                uri = request.params.uri
                await self._listen(uri, mcp.SubscriptionFilter(resource_subscriptions=[uri]))
            case mcp.UnsubscribeRequest():
                if subscription := self._subscriptions.pop(request.params.uri, None):
                    subscription.cancel()
            case _:
                return await self._forward(request)
        return mcp.Result()

    def client_notification(self, notification: mcp.JSONRPCNotification) -> None:
        if isinstance(notification, mcp.InitializedNotification):
            self._is_initialized = True
        elif notification.method not in mcp.METHODS:
            self._server.notify(notification.method, notification.params)

    async def server_request(self, request: mcp.JSONRPCRequest) -> Any:
        return await self._client.request(request.method, request.params)

    def server_notification(self, notification: mcp.JSONRPCNotification) -> None:
        if isinstance(notification, mcp.SubscriptionsAcknowledgedNotification):
            meta = notification.params.meta
            if meta and meta.subscription_id in self._acknowledged:
                self._acknowledged[meta.subscription_id].set()
            return
        if isinstance(notification, mcp.ProgressNotification):
            # A retry counts from the start again, but for the client progress may only grow.
            token, progress = notification.params.progress_token, notification.params.progress
            if token not in self._progress or progress <= self._progress[token]:
                return
            self._progress[token] = progress
        if self._is_initialized:
            self._client.notify(notification.method, notification.params)

    def _with_terms(self, meta: mcp.RequestMetaObject | None = None) -> mcp.RequestMetaObject:
        """Add to a request's `_meta` what the client has said once for the whole session."""
        if self._hello is None:
            raise mcp.ProtocolError(mcp.INVALID_REQUEST, "Send initialize first")
        terms = {
            "client_capabilities": self._hello.capabilities,
            "client_info": self._hello.client_info,
            "log_level": self._log_level,
        }
        return (meta or mcp.RequestMetaObject()).model_copy(update=terms)

    async def _initialize(self, hello: mcp.InitializeRequestParams) -> mcp.InitializeResult:
        self._hello = hello
        if hello.protocol_version in HANDSHAKE_REVISIONS:
            self._client.revision = hello.protocol_version
        params = mcp.RequestParams(meta=self._with_terms())
        found: mcp.DiscoverResult = await self._server.request("server/discover", params)

        # The client expects to hear of changes to the lists without asking.
        offer = found.capabilities
        lists = mcp.SubscriptionFilter(
            tools_list_changed=offer.tools.list_changed if offer.tools else None,
            prompts_list_changed=offer.prompts.list_changed if offer.prompts else None,
            resources_list_changed=offer.resources.list_changed if offer.resources else None,
        )
        if lists.tools_list_changed or lists.prompts_list_changed or lists.resources_list_changed:
            with contextlib.suppress(mcp.ProtocolError):
                await self._listen(None, lists)

        info = found.meta.server_info if found.meta else None
        return mcp.InitializeResult(
            protocol_version=self._client.revision,
            capabilities=offer,
            server_info=info or mcp.Implementation(name="unnamed server", version="0"),
            instructions=found.instructions,
        )

    async def _listen(self, key: str | None, wanted: mcp.SubscriptionFilter) -> None:
        """Open a subscription, and return once the server has acknowledged it."""
        if key in self._subscriptions and not self._subscriptions[key].done():
            return
        id = self._server.new_id()
        # This request stays open for long, so a level here would outlast `logging/setLevel`.
        meta = self._with_terms().model_copy(update={"log_level": None})
        params = mcp.SubscriptionsListenRequestParams(notifications=wanted, meta=meta)
        answered = self._acknowledged[id] = asyncio.Event()
        errors: list[mcp.ProtocolError] = []

        async def stay_open() -> None:
            try:
                await self._server.request("subscriptions/listen", params, id=id)
            except mcp.ProtocolError as error:
                errors.append(error)
            finally:
                answered.set()
                del self._acknowledged[id]

        self._subscriptions[key] = asyncio.create_task(stay_open())
        await answered.wait()
        if errors:
            raise errors[0]

    async def _forward(self, request: mcp.JSONRPCRequest) -> Any:
        params = request.params or mcp.RequestParams()
        meta = self._with_terms(params.meta)
        if meta.progress_token is not None:
            self._progress[meta.progress_token] = float("-inf")
        try:
            return await self._until_complete(
                request.method, params.model_copy(update={"meta": meta})
            )
        finally:
            if meta.progress_token is not None:
                self._progress.pop(meta.progress_token, None)

    async def _until_complete(self, method: str, params: mcp.RequestParams) -> Any:
        """Put each of the server's questions to the client as a request, and then try again."""
        for _ in range(MOST_ROUNDS):
            result = await self._server.request(method, params)
            if not isinstance(result, mcp.InputRequiredResult):
                return result
            answers = {}
            for name, question in (result.input_requests or {}).items():
                answers[name] = await self._client.request(question.method, question.params)
            if not answers:
                await asyncio.sleep(SECONDS_BETWEEN_POLLS)
            retry = {"input_responses": answers or None, "request_state": result.request_state}
            params = params.model_copy(update=retry)
        raise mcp.ProtocolError(mcp.INTERNAL_ERROR, "The server keeps asking for input")
