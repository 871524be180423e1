"""The four tools. Each is its arguments, with what it does."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from agel.engine.store import Row
from agel.engine.store.directory import Caller
from agel.engine.team import actions, brain, records

from .authority import Authority

RoomName = Annotated[str, Field(max_length=200, description="a slug or a display name, as list_rooms gives")]


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid")  # or a command under a wrong name would go unjudged

    name: ClassVar[str]
    only_reads: ClassVar[bool] = False

    async def run(self, authority: Authority, caller: Caller) -> Row:
        raise NotImplementedError


class ListRooms(Tool):
    """List the rooms that you are a member of. Each has its own rules, facts and decisions."""

    name, only_reads = "list_rooms", True

    async def run(self, authority: Authority, caller: Caller) -> Row:
        return {"rooms": [room._asdict() for room in authority.team.directory.rooms_of(caller)]}


class ValidateAction(Tool):
    """Ask before anything destructive, outward-facing or hard to undo. Nothing is run.

    The verdict is allow, caution (go on, with care), require_approval (wait for a person, then ask again) or
    block. Name the tool if you can: an exact call is judged by its effects, and prose only by its words.
    """

    name = "validate_action"
    room: RoomName
    action: str = Field(max_length=2_000, description="what you mean to do, in a few words")
    content: str | dict[str, Any] = Field(
        "", description="with `tool`: the command or JSON arguments; else details"
    )
    tool: str | None = Field(None, max_length=200, description="such as terminal or write_file")
    cwd: str | None = Field(None, max_length=4_096, description="the folder that it would run in")

    async def run(self, authority: Authority, caller: Caller) -> Row:
        room = authority.team.enter(caller, self.room)
        action = actions.described(self.action, self.content, self.tool, self.cwd)
        _, ruling = await authority.rule_on(caller, room, action)
        return ruling


class AskBrain(Tool):
    """Ask about the room's facts, rules and accepted decisions. It cites them, or says it does not know."""

    name, only_reads = "ask_brain", True
    room: RoomName
    question: str = Field(min_length=1, max_length=2_000)
    conversation_id: str | None = Field(
        None, max_length=100, description="from the last answer, for a follow-up"
    )

    async def run(self, authority: Authority, caller: Caller) -> Row:
        room = authority.team.enter(caller, self.room)
        return await authority.desk.do(
            room, lambda: brain.ask(room, caller, self.question, self.conversation_id)
        )


class ProposeDecision(Tool):
    """Draft an architecture (ADR), business (BDR) or security (SDR) decision, for the owner to accept."""

    name = "propose_decision"
    room: RoomName
    type: Annotated[Literal["ADR", "BDR", "SDR"], BeforeValidator(lambda text: str(text).strip().upper())]
    title: str = Field(min_length=1, max_length=200)
    context_md: str = Field(max_length=20_000)
    options_md: str = Field(max_length=20_000)
    recommendation_md: str = Field(min_length=1, max_length=20_000)

    async def run(self, authority: Authority, caller: Caller) -> Row:
        room = authority.team.enter(caller, self.room)
        draft = await authority.desk.do(room, lambda: room.records.propose(caller, self.model_dump()))
        told = {name: draft[name] for name in ("type", "title", "state", "proposer")}
        return {
            "id": records.label(draft),
            **told,
            "note": "It binds nobody until the room's owner accepts it.",
        }


TOOLS = {tool.name: tool for tool in (ListRooms, ValidateAction, AskBrain, ProposeDecision)}
