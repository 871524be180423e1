"""The review page: held calls, decisions, lessons, the review queue and decision records."""

from typing import TYPE_CHECKING

from starlette.routing import BaseRoute

from .access import TeamAccess
from .site import Site

if TYPE_CHECKING:
    from ..authority import Authority


def routes(authority: Authority, url: str) -> list[BaseRoute]:
    """For a team. `url` is the server's address as browsers see it."""
    return Site(TeamAccess(authority.team), authority.desk, url).routes()
