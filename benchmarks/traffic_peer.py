"""Checks a log as a script on the official SDK would: `python traffic_peer.py REVISION LOG`."""

import sys
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from mcp_types import JSONRPCRequest, JSONRPCResponse, jsonrpc_message_adapter, methods


def main(revision: str, log: str) -> None:
    """Parse each message by its method, and hold each tool's result to its output schema."""
    requests: dict[object, Any] = {}
    validators = {}
    with Path(log).open("rb") as lines:
        for line in lines:
            message = jsonrpc_message_adapter.validate_json(line)
            if isinstance(message, JSONRPCRequest):
                request = methods.parse_client_request(message.method, revision, message.params)
                requests[message.id] = request
            elif isinstance(message, JSONRPCResponse):
                asked = requests.pop(message.id)
                result: Any = methods.parse_server_result(asked.method, revision, message.result)
                if asked.method == "tools/list":
                    validators = {
                        tool.name: Draft202012Validator(tool.output_schema) for tool in result.tools
                    }
                elif asked.method == "tools/call":
                    validators[asked.params.name].validate(result.structured_content)


if __name__ == "__main__":
    main(*sys.argv[1:])
