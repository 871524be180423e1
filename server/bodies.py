"""Reading a request that a stranger may have made very long."""

from starlette.requests import Request


async def body_within(request: Request, most_bytes: int) -> bytes | None:
    """None as soon as it is longer."""
    body = b""
    async for piece in request.stream():
        if len(body := body + piece) > most_bytes:
            return None
    return body
