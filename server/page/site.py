"""The page's routes, and what each request must prove before it reaches a room.

A browser sends a host's cookies to all of its ports, such as that of an agent's development server. So over
plain HTTP, which is only ever loopback, each session lives under a random path, and so does its cookie.
"""

import hmac
import logging
import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from agel.engine.errors import AgelError
from agel.engine.store import StoreError
from agel.engine.team.urls import LOOPBACK

from ..bodies import body_within
from ..desk import Desk
from .access import Access
from .answers import ANSWERS, DONE
from .rendering import render
from .views import ITEMS, LISTS, counts
from .visit import Visit, number_in

Handler = Callable[[Request], Awaitable[Response]]

LONGEST_FORM = 4096
SHARED_PLACE = "team"  # over HTTPS, where links can be shared
STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; form-action 'self'; "
    "frame-ancestors 'none'; base-uri 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Site:
    def __init__(self, access: Access, desk: Desk, url: str) -> None:
        self._access, self._desk, self._url = access, desk, urlsplit(url)
        self._root = self._url.path.rstrip("/")
        self._is_secure = self._url.scheme == "https"
        self._cookie = "__Host-agel" if self._is_secure else "agel"

    def routes(self) -> list[BaseRoute]:
        table: list[tuple[str, str, Handler]] = [
            ("GET", "/", self._front),
            ("POST", "/", self._sign_in),
            ("GET", "/review/style.css", self._style),
            ("GET", "/review/{place}/", self._first_room),
            ("POST", "/review/{place}/", self._sign_out),
            ("GET", "/review/{place}/{room}/{tab}", self._show),
            ("GET", "/review/{place}/{room}/{tab}/{number}", self._show),
            ("POST", "/review/{place}/{room}/{tab}/{number}", self._answer),
        ]
        return [Route(path, partial(self._serve, handler), methods=[verb]) for verb, path, handler in table]

    # Every request

    async def _serve(self, handler: Handler, request: Request) -> Response:
        request.state.shown = {"root": self._root, "by_link": self._access.signs_in_by_link}
        try:
            self._require_own_site(request)
            response = await handler(request)
        except HTTPException as refusal:
            template = "sign_in" if refusal.status_code == 401 else "message"
            response = _page(request, template, refusal.status_code, message=refusal.detail)
        except StoreError as fault:
            logging.getLogger(__name__).error("%s", fault)
            message = "The store cannot be used just now. Try again; the server's log names the cause."
            response = _page(request, "message", 503, message=message)
        except AgelError as error:
            response = _page(request, "message", 409 if request.method == "POST" else 404, message=str(error))
        response.headers.update(HEADERS)
        return response

    def _require_own_site(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        if (host if host.endswith("]") else host.rsplit(":", 1)[0]).strip("[]") not in (
            self._url.hostname,
            *LOOPBACK,
        ):
            raise HTTPException(421, "This server does not go by that name.")
        own = (
            f"https://{self._url.netloc.lower()}".removesuffix(":443")
            if self._is_secure
            else f"http://{host}"
        )
        sender = request.headers.get("origin"), request.headers.get("sec-fetch-site", "same-origin")
        if request.method == "POST" and sender != (own, "same-origin"):
            raise HTTPException(403, "That request came from another site, so nothing was done.")

    def _secret(self, request: Request) -> str:
        return request.cookies.get(self._cookie, "")

    def _visit(self, request: Request) -> Visit:
        """Leaves what every template needs in the request, step by step, so that an error page has it too."""
        if not (viewer := self._access.viewer(self._secret(request))):
            raise HTTPException(401, "You are not signed in, or your session has ended.")
        rooms, home = self._access.rooms(viewer), self._home(request.path_params["place"])
        request.state.shown |= {"viewer": viewer, "rooms": rooms, "home": home, "csrf": self._csrf(request)}
        if not rooms:
            raise AgelError("You are in no room yet. The server's operator adds you with `agel room join`.")
        room = self._access.enter(viewer, request.path_params.get("room", rooms[0].slug))
        room.catch_up()
        request.state.shown |= {
            "room": room.listing,
            "here": f"{home}{room.listing.slug}",
            "tab": request.path_params.get("tab"),
            "is_owner": room.is_owner(viewer),
            "counts": counts(room),
        }
        return Visit(viewer, room, dict(request.query_params))

    def _home(self, place: str) -> str:
        if not (place.isascii() and place.isalnum()):
            raise HTTPException(404, "There is no such page.")
        return f"{self._root}/review/{place}/"

    def _csrf(self, request: Request) -> str:
        return hmac.new(self._secret(request).encode(), b"review page form", "sha256").hexdigest()

    async def _own_form(self, request: Request) -> dict[str, str]:
        form = await _form(request)
        if not hmac.compare_digest(form.get("csrf", "").encode(), self._csrf(request).encode()):
            raise HTTPException(403, "That form is not from this session, so nothing was done.")
        return form

    # Signing in and out

    async def _front(self, request: Request) -> Response:
        if self._access.signs_in_by_link and "key" in request.query_params:
            return self._admit(request.query_params["key"], "That link has been used, or is not this page's.")
        if self._is_secure and self._access.viewer(self._secret(request)):
            return RedirectResponse(self._home(SHARED_PLACE), 303)
        return _page(request, "sign_in", message=None)

    async def _sign_in(self, request: Request) -> Response:
        refusal = "That is not a person's token, or it has expired or been revoked."
        return self._admit((await _form(request)).get("token", "").strip(), refusal)

    def _admit(self, offered: str, refusal: str) -> Response:
        if not (secret := self._access.admit(offered)):
            raise HTTPException(401, refusal)
        return self._with_cookie(SHARED_PLACE if self._is_secure else secrets.token_hex(16), secret)

    async def _sign_out(self, request: Request) -> Response:
        await self._own_form(request)
        return self._with_cookie(request.path_params["place"], "")

    def _with_cookie(self, place: str, secret: str) -> Response:
        """An empty secret removes it."""
        response = RedirectResponse(self._home(place) if secret else f"{self._root}/", 303)
        response.set_cookie(
            self._cookie,
            secret,
            max_age=None if secret else 0,
            path="/" if self._is_secure else self._home(place),
            secure=self._is_secure,
            httponly=True,
            samesite="strict",
        )
        return response

    # Pages

    async def _style(self, _: Request) -> Response:
        return Response(STYLE, media_type="text/css")

    async def _first_room(self, request: Request) -> Response:
        self._visit(request)
        return RedirectResponse(f"{request.state.shown['here']}/holds", 303)

    async def _show(self, request: Request) -> Response:
        visit, tab = self._visit(request), request.path_params["tab"]
        if "number" not in request.path_params and tab in LISTS:
            done = DONE.get((tab, visit.given.get("done", "")))
            return _page(request, tab, done=done, given=visit.given, **await LISTS[tab](visit))
        if "number" in request.path_params and tab in ITEMS:
            template, view = ITEMS[tab]
            return _page(request, template, **view(visit, number_in(request.path_params["number"])))
        raise HTTPException(404, "There is no such page.")

    async def _answer(self, request: Request) -> Response:
        form = await self._own_form(request) if self._secret(request) else {}
        visit, tab = self._visit(request)._replace(given=form), request.path_params["tab"]
        if (tab, form.get("answer")) not in DONE:
            raise HTTPException(400, "That is no answer that this page knows.")
        number = number_in(request.path_params["number"])
        await self._desk.do(visit.room, lambda: ANSWERS[tab](visit, number))
        return RedirectResponse(f"{request.state.shown['here']}/{tab}?done={form['answer']}", 303)


def _page(request: Request, template: str, status: int = 200, /, **shown: object) -> Response:
    return HTMLResponse(render(template, request.state.shown | shown), status)


async def _form(request: Request) -> dict[str, str]:
    if (body := await body_within(request, LONGEST_FORM)) is None:
        raise HTTPException(413, "That form is too long.")
    return dict(parse_qsl(body.decode(errors="replace")))
