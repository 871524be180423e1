"""A connection to another MCP server, made again whenever that server has died or hung."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anyio
import mcp_types as types
from anyio.abc import TaskGroup
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

from agel.engine.errors import AgelError

from .gateway_settings import UpstreamSettings


class Link:
    """One connection. The SDK's client must be closed by the task that opened it, so it has its own."""

    def __init__(self, client: Client, tasks: TaskGroup) -> None:
        self.scope = anyio.CancelScope()
        self._client = client
        self._fault: Exception | None = None
        self._settled = anyio.Event()
        tasks.start_soon(self._hold_open)

    async def _hold_open(self) -> None:
        try:
            with self.scope:
                async with self._client:
                    self._settled.set()
                    await anyio.sleep_forever()
        except Exception as fault:
            self._fault = fault
        finally:
            self._settled.set()

    async def client(self) -> Client:
        await self._settled.wait()
        if self._fault:
            raise self._fault
        return self._client


class Upstream:
    def __init__(self, name: str, settings: UpstreamSettings, tasks: TaskGroup) -> None:
        self.name, self.settings, self._tasks = name, settings, tasks
        self._link = self._connect()

    async def tools(self) -> dict[str, types.Tool]:
        """Asked before each call too, so that no approval is spent on a server that is gone."""
        with self._faults_told("is not available"):
            try:
                return await self._list(self._link)
            except TimeoutError:
                raise
            except Exception:
                return await self._list(self._link)

    async def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Never sent twice."""
        with self._faults_told("failed, and the call may or may not have run"):
            with anyio.fail_after(self.settings.timeout):
                return await (await self._link.client()).session.call_tool(tool, arguments)

    async def _list(self, link: Link) -> dict[str, types.Tool]:
        try:
            with anyio.fail_after(self.settings.timeout):
                client = await link.client()
                pages = [await client.list_tools()]
                while cursor := pages[-1].next_cursor:
                    pages.append(await client.list_tools(cursor=cursor))
        except Exception:
            if link is self._link:
                link.scope.cancel()
                self._link = self._connect()
            raise
        return {tool.name: tool for page in pages for tool in page.tools}

    def _connect(self) -> Link:
        settings = self.settings
        target = settings.url or StdioServerParameters(
            command=settings.command[0],
            args=[*settings.command[1:]],
            cwd=settings.cwd,
            env={name: os.environ[name] for name in settings.env},
        )
        auth = BearerAuth(os.environ[settings.token_env].strip()) if settings.token_env else None
        return Link(Client(target, auth=auth, cache=None, validate_tool_results=False), self._tasks)

    @contextmanager
    def _faults_told(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as fault:
            raise AgelError(f"The server {self.name} {what}: {self._cause(fault)}.") from None

    def _cause(self, fault: BaseException) -> str:
        if isinstance(fault, BaseExceptionGroup):
            return self._cause(fault.exceptions[0])
        if isinstance(fault, TimeoutError):
            return f"it gave no answer within {self.settings.timeout:g} seconds"
        text = str(fault) or type(fault).__name__
        for name in filter(None, (*self.settings.env, self.settings.token_env)):
            text = text.replace(os.environ[name].strip(), f"${name}")
        return text.rstrip(".")
