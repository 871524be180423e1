"""`agel mcp`: the tools for the user of this machine, over standard input and output."""

from mcp.server.stdio import stdio_server

from agel.engine.team.team import local_user

from .authority import Authority
from .protocol import mcp_server


async def serve(authority: Authority) -> None:
    agent = local_user(is_person=False)
    server = mcp_server(authority, lambda _: agent)
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())
