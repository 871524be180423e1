"""The gateway: other MCP servers' tools, with every call judged in a room before it is passed on."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import anyio
import mcp_types as types
from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for
from referencing import Registry

from agel.engine import gate_text
from agel.engine.errors import AgelError
from agel.engine.redact import redact
from agel.engine.store import Row
from agel.engine.store.directory import Caller
from agel.engine.team.room import Action
from agel.engine.team.team import local_user

from .authority import Authority
from .gateway_settings import GatewaySettings
from .gateway_upstream import Upstream
from .settings import section

logger = logging.getLogger(__name__)

JOINT = "__"
MIRROR = "x-mcp-header"
LISTING_SECONDS = 10  # one slow server must not cost a client the others' tools


class Gateway:
    def __init__(self, authority: Authority) -> None:
        self._authority = authority
        self._settings = section(authority.team.settings, "gateway", GatewaySettings)
        self._upstreams: dict[str, Upstream] = {}
        for name, server in self._settings.servers.items():
            try:
                server.room = authority.team.directory.find(local_user(is_person=False), server.room).slug
            except AgelError as error:
                raise AgelError(f"In the setting `gateway`: `servers.{name}.room`: {error}") from None

    @asynccontextmanager
    async def connected(self, _: object) -> AsyncIterator[None]:
        async with anyio.create_task_group() as tasks:
            self._upstreams = {
                name: Upstream(name, one, tasks) for name, one in self._settings.servers.items()
            }
            yield
            tasks.cancel_scope.cancel()

    async def tools(self, caller: Caller) -> list[types.Tool]:
        listings = await asyncio.gather(*map(_listing, self._open_to(caller).values()))
        return [tool for listing in listings for tool in listing]

    async def call(self, caller: Caller, name: str, arguments: dict[str, Any]) -> types.CallToolResult | None:
        """None if the caller has no such tool."""
        server, _, own_name = name.partition(JOINT)
        upstream = self._open_to(caller).get(server)
        if upstream is None or (tool := (await upstream.tools()).get(own_name)) is None:
            return None
        _check_arguments(tool, arguments)
        is_strict = (upstream.settings.mode or self._settings.mode) == "strict"
        room = self._authority.team.enter(caller, upstream.settings.room)
        action = _action(upstream, tool, arguments)
        decision, ruling = await self._authority.rule_on(caller, room, action, holds=is_strict)
        if _stops(ruling, is_strict):
            raise AgelError(gate_text.stopped_in_room(ruling))
        result = await upstream.call(own_name, arguments)
        if decision.searches:
            _screen(result, partial(room.guard.screen, decision))
        if ruling["verdict"] != "allow":
            result.content.append(types.TextContent(text=gate_text.warning_from_room(ruling)))
        return types.CallToolResult(content=result.content, is_error=result.is_error, **_structured(result))

    def _open_to(self, caller: Caller) -> dict[str, Upstream]:
        if not self._upstreams:
            return {}
        rooms = {room.slug for room in self._authority.team.directory.rooms_of(caller)}
        return {name: one for name, one in self._upstreams.items() if one.settings.room in rooms}


async def _listing(upstream: Upstream) -> list[types.Tool]:
    try:
        with anyio.fail_after(LISTING_SECONDS):
            tools = await upstream.tools()
    except (AgelError, TimeoutError) as fault:
        logger.warning("The tools of %s are left out. %s", upstream.name, redact(str(fault)) or "It is slow.")
        return []
    return [_offered(tool, upstream.name + JOINT + name) for name, tool in tools.items()]


def _offered(tool: types.Tool, name: str) -> types.Tool:
    """Without what only its own server honours: tasks, and arguments mirrored in headers."""
    schema = json.loads(json.dumps(tool.input_schema), object_hook=_without_header)
    return tool.model_copy(update={"name": name, "input_schema": schema, "execution": None})


def _without_header(schema: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in schema.items() if not (key == MIRROR and isinstance(value, str))}


def _screen(result: types.CallToolResult, screen: Callable[[str], str]) -> None:
    """Take the lines of secret files out of each form in which a search's result comes."""

    def as_json(value: Any) -> Any:
        return json.loads(screen(json.dumps(value)))

    def screened(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: screened(item) for name, item in value.items()}
        if isinstance(value, list):
            return list(map(screened, value))
        return as_json(screen(value)) if isinstance(value, str) else value  # as JSON, and then as lines

    for block in result.content:
        part = block.resource if isinstance(block, types.EmbeddedResource) else block
        if isinstance(part, types.TextContent | types.TextResourceContents):
            part.text = screened(part.text)
    result.structured_content = screened(as_json(result.structured_content))


def _check_arguments(tool: types.Tool, arguments: dict[str, Any]) -> None:
    """Some servers read a string as the list that they expected, and so would run what was not judged."""
    validator = validator_for(tool.input_schema)(tool.input_schema, registry=Registry())  # fetches no `$ref`
    if fault := best_match(validator.iter_errors(arguments)):
        wanted = f"`{fault.validator}`: {fault.validator_value}"
        raise AgelError(f"The call did not run, as {fault.json_path} does not meet the tool's {wanted:.300}.")


def _action(upstream: Upstream, tool: types.Tool, arguments: dict[str, Any]) -> Action:
    """Named as Hermes would name it, so that no tool is taken for one of Hermes's own."""
    is_here = upstream.settings.cwd is not None
    return Action(
        JOINT.join(["mcp", upstream.name, tool.name]),
        arguments,
        "through the gateway",
        upstream.settings.cwd,
        tool.annotations.model_dump(by_alias=True) if tool.annotations else None,
        ("on_server",) if is_here else (),
        is_here,
    )


def _stops(ruling: Row, is_strict: bool) -> bool:
    if ruling["verdict"] == "require_approval":
        return is_strict
    return ruling["verdict"] not in ("allow", "caution")


def _structured(result: types.CallToolResult) -> dict[str, Any]:
    return {} if result.structured_content is None else {"structured_content": result.structured_content}
