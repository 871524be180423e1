"""What the commands that serve have in common."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING

from agel.engine.errors import AgelError

if TYPE_CHECKING:
    from agel.server.authority import Authority


@contextmanager
def needing_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        if error.name == "janus_swi":
            raise
        raise AgelError(
            f"{error}. Install agel-comp with its extra, as in: pipx install --force '.[server]'"
        ) from error


@contextmanager
def open_authority() -> Iterator[Authority]:
    with needing_extra():
        import mcp.server  # noqa: F401

        from agel.engine.team.team import Team
        from agel.server import telemetry
        from agel.server.authority import Authority
    with closing(Team()) as team, telemetry.exporting(), suppress(KeyboardInterrupt):
        yield Authority(team)
