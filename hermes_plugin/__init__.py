"""The Hermes plugin. It uses the standard library only, and leaves all judging to a worker process."""

from typing import Any


def register(ctx: Any) -> None:
    """Hermes may call this again at any time, so all state lives in `hooks.for_home`."""
    from . import commands, graph_tool, hooks, tool

    hooks.register(ctx)
    commands.register(ctx)
    tool.register(ctx)
    graph_tool.register(ctx)
