"""`POST /judge`: a room's signed ruling on a call that an agent's own guard has already judged."""

import json
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from agel.engine.errors import AgelError
from agel.engine.perceive.paths import normal
from agel.engine.store import Row, StoreError
from agel.engine.store.directory import Caller
from agel.engine.team.remote_call import MOST_BYTES
from agel.engine.team.room import Action, Room
from agel.engine.team.room_guard import Homes
from agel.engine.team.signatures import HEADER, Signer

from .authority import Authority
from .bodies import body_within
from .identity import caller_of
from .settings import ServerSettings, faults_of, section

Folder = Annotated[str, Field(pattern="^/", max_length=4_096), AfterValidator(normal)]


class Call(BaseModel):
    tool: str = Field(min_length=1, max_length=200)
    args: dict[str, Any]
    cwd: Folder
    home: Folder
    hermes_home: Folder


class Question(BaseModel):
    room: str = Field(max_length=200)
    nonce: str = Field(min_length=16, max_length=100)
    call: Call | None = None  # without one, it asks only whether the room answers
    approval: Literal["spend", "keep", "ignore"] = "spend"

    async def put_to(self, authority: Authority, caller: Caller, room: Room) -> Row:
        if (call := self.call) is None:
            return {"room": room.listing.slug}
        homes = Homes(call.home, call.hermes_home)
        action = Action(call.tool, call.args, cwd=call.cwd, traits=("guarded_locally",), homes=homes)
        _, ruling = await authority.rule_on(
            caller, room, action, holds=self.approval != "ignore", spends=self.approval == "spend"
        )
        return {name: value for name, value in ruling.items() if name != "proof"}


def routes(authority: Authority) -> list[Route]:
    oauth = section(authority.team.settings, "server", ServerSettings).oauth
    scopes = set(oauth.scopes if oauth else ())
    signer = cache(lambda: Signer(authority.team.home))

    async def judge(request: Request) -> Response:
        if not request.user.is_authenticated:
            return _refusal(401, "The token is missing, unknown, expired, revoked or a person's.")
        if not scopes <= set(request.auth.scopes):
            return _refusal(403, f"The token needs these scopes: {' '.join(sorted(scopes))}.")
        if (body := await body_within(request, MOST_BYTES)) is None:
            return _refusal(413, "The call is too large to judge.")
        try:
            question = Question.model_validate_json(body)
        except ValidationError as error:
            return _refusal(400, faults_of(error))
        caller = caller_of(request)
        try:
            room, sign = authority.team.enter(caller, question.room), signer().sign
        except StoreError:
            raise
        except AgelError as error:
            return _refusal(403, str(error))
        ruling = json.dumps(await question.put_to(authority, caller, room)).encode()
        return Response(ruling, headers={HEADER: sign(body, ruling)}, media_type="application/json")

    return [Route("/judge", judge, methods=["POST"])]


def _refusal(status: int, why: str) -> Response:
    return JSONResponse({"error": why}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)
