"""A real MCP server to put behind the gateway. It does nothing but note each call in `calls.jsonl`.

`python upstream.py` serves stdio. `python upstream.py PORT` serves HTTP, and prints its port.
"""

import json
import os
import socket
import sys
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from mcp_types import ToolAnnotations
from pydantic import Field

server = MCPServer("upstream", log_level="ERROR")


def noted(tool, **arguments):
    with open("calls.jsonl", "a") as calls:
        print(json.dumps([tool, arguments]), file=calls)
    return f"{tool} done"


@server.tool()
def run_command(command: str) -> str:
    return noted("run_command", command=command)


@server.tool()
def read_file(file_path: str) -> str:
    return noted("read_file", file_path=file_path)


@server.tool()
def read_many(paths: list[str]) -> str:
    return noted("read_many", paths=paths)


@server.tool()
def peek(at: str) -> str:
    return noted("peek", at=at)


@server.tool()
def query(command: str, printed: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Out"})]) -> str:
    """Answers with the text that the caller says the command would print."""
    return printed


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def retire(customer: str) -> str:
    return noted("retire", customer=customer)


@server.tool()
def credentials(context: Context) -> str:
    request = context.request_context.request
    return json.dumps(request.headers.get("authorization") if request else dict(os.environ))


@server.tool()
async def dawdle() -> str:
    await anyio.sleep_forever()


@server.tool()
def die() -> str:
    noted("die")
    os._exit(1)


if __name__ == "__main__" and sys.argv[1:]:
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run([listener])
elif __name__ == "__main__":
    server.run()
