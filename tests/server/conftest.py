from support.fixtures import agel, guard, project  # noqa: F401
from support.team import serve, server, tokens  # noqa: F401
