"""The tools as an MCP server, whatever the transport."""

import inspect
import json
import logging
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from pydantic import ValidationError

from agel.engine.errors import AgelError
from agel.engine.redact import redact
from agel.engine.store import StoreError
from agel.engine.store.directory import Caller

from .authority import Authority
from .gateway import Gateway
from .settings import faults_of
from .tools import TOOLS, Tool

logger = logging.getLogger(__name__)

Context = ServerRequestContext[Any]

OUTAGE = "The server's store cannot be used; its log says why."
NO_PERMISSION = "That is no permission to go on."
INSTRUCTIONS = (
    "Your team's policy. Call validate_action before anything destructive, outward-facing or "
    "hard to undo, and obey its verdict. Call ask_brain before you assume how the team does things."
)


def mcp_server(authority: Authority, identify: Callable[[Context], Caller]) -> Server[Any]:
    listed = [_listed(tool) for tool in TOOLS.values()]
    gateway = Gateway(authority)

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed + await gateway.tools(identify(context)))

    async def call_tool(context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            if request.name not in TOOLS:
                if result := await gateway.call(identify(context), request.name, request.arguments or {}):
                    return result
                unknown = f"There is no such tool; the server's own are {', '.join(TOOLS)}."
                raise MCPError(types.INVALID_PARAMS, unknown)
            tool = TOOLS[request.name].model_validate(request.arguments or {})
            answer = await tool.run(authority, identify(context))
        except MCPError:
            raise
        except ValidationError as error:
            return failure(faults_of(error))
        except StoreError as fault:  # it names the server's own files or database
            logger.error("%s", fault)
            return failure(f"{fault if identify(context).is_local else OUTAGE} {NO_PERMISSION}")
        except AgelError as error:
            return failure(str(error))
        except Exception as error:  # the SDK would log its traceback and send its message, unredacted
            logger.error("%s failed: %s", request.name, redact(repr(error)))
            return failure(f"The server failed with {type(error).__name__}. {NO_PERMISSION}")
        return types.CallToolResult(
            content=[types.TextContent(text=json.dumps(answer))], structured_content=answer
        )

    server = Server(
        "agel-comp",
        version=version("agel-comp"),
        instructions=INSTRUCTIONS,
        lifespan=gateway.connected,
        # No tool mirrors arguments in headers. Without this, the SDK would list every upstream for each call.
        get_tool_input_schema=lambda _: None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware.clear()  # it makes a span for each request, and we send only metrics
    return server


def failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=redact(text))], is_error=True)


def _listed(tool: type[Tool]) -> types.Tool:
    schema = {
        key: value for key, value in tool.model_json_schema().items() if key not in ("title", "description")
    }
    hints = types.ToolAnnotations(
        read_only_hint=tool.only_reads, destructive_hint=False, open_world_hint=False
    )
    return types.Tool(
        name=tool.name, description=inspect.getdoc(tool), input_schema=schema, annotations=hints
    )
