"""The `gateway` section of the plugin's settings."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from agel.engine.team.urls import is_safe_url

from .settings import Section

Mode = Literal["assisted", "strict"]
Name = Annotated[str, Field(pattern="^[a-z][a-z0-9]*(-[a-z0-9]+)*$", max_length=24)]  # so `__` ends it
Variable = Annotated[str, Field(pattern="^[A-Z_][A-Z0-9_]*$")]


class UpstreamSettings(Section):
    room: str
    command: tuple[str, ...] = ()
    url: str | None = None
    cwd: str | None = None  # given only for a server that acts on this disk
    env: tuple[Variable, ...] = ()
    token_env: Variable | None = None
    mode: Mode | None = None
    timeout: float = Field(60, gt=0)

    @field_validator("cwd")
    @classmethod
    def _is_folder(cls, cwd: str | None) -> str | None:
        if cwd is not None and not ((folder := Path(cwd).expanduser()).is_absolute() and folder.is_dir()):
            raise ValueError("it must be the full path of a folder")
        return cwd and str(folder.resolve())

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either `command` or `url`")
        if self.command and (self.token_env or not self.cwd):
            raise ValueError(
                "a `command` needs `cwd`, where its relative paths start, and takes no `token_env`"
            )
        if self.url and (self.env or not is_safe_url(self.url)):
            raise ValueError("a `url` must be https, or http on this machine, and takes no `env`")
        if unset := [name for name in (*self.env, self.token_env) if name and not os.environ.get(name)]:
            raise ValueError(f"these variables are not set: {', '.join(unset)}")
        return self


class GatewaySettings(Section):
    mode: Mode = "strict"
    servers: dict[Name, UpstreamSettings] = Field({})
