"""Puts the routes and middleware together as one web application."""

from importlib import metadata

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from craftwright import rulesets
from craftwright.app.server.hosting import Hosting
from craftwright.core.errors import Malformed, Refusal, listed
from craftwright.core.model import advice
from craftwright.store.database import Damaged
from craftwright.web import (
    actions,
    api,
    backups,
    desk,
    host_api,
    host_pages,
    house_rules,
    imports,
    joining,
    links,
    lobby,
    outfit,
    party,
    planner,
    recipes,
    seat_list,
    updates,
)
from craftwright.web.guard import Guard, is_api, refuse
from craftwright.web.page import PageRequest, status_of
from craftwright.web.page_process import PageProcess
from craftwright.web.quotas import Quotas
from craftwright.web.scheduler import Scheduler
from craftwright.web.site import Site
from craftwright.web.templating import STATIC_FOLDER


def create_app(site: Site, page_process: PageProcess | None = None) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN, so only the description itself is served.
    app = FastAPI(title="Craftwright", version=metadata.version("craftwright"), docs_url=None, redoc_url=None)
    app.state.site = site
    app.state.page_process = page_process
    app.state.updates = updates.Updates()
    app.state.scheduler = Scheduler()
    prefix = "/c/{slug}" if site.seats.folder else ""
    for router in (
        updates.router,
        party.router,
        planner.router,
        outfit.router,
        recipes.router,
        actions.router,
        desk.router,
        links.router,
        joining.router,
        backups.router,
        imports.router,
        house_rules.router,
    ):
        app.include_router(router, prefix=prefix)
    # The guard checks tokens; this only describes them.
    bearer = HTTPBearer(auto_error=False, description="The token in your link.")
    token = [] if site.seats.local else [Depends(bearer)]
    app.include_router(
        api.router, prefix=prefix, dependencies=[*token, Depends(_declare_slug)] if prefix else token
    )
    app.include_router(api.alone, dependencies=token)
    app.include_router(planner.alone)
    if not site.seats.local:
        app.include_router(seat_list.router)
    if site.seats.folder:
        app.include_router(lobby.router)
        app.state.hosting = Hosting(site.seats, site.seats.folder)
        app.include_router(host_pages.router)
        app.include_router(host_pages.of_campaign, prefix=prefix)
        app.include_router(host_api.router, dependencies=token)
        app.include_router(host_api.of_campaign, prefix=prefix, dependencies=token)
    app.mount("/static", StaticFiles(directory=STATIC_FOLDER))
    for error in (Refusal, HTTPException, RequestValidationError):
        app.add_exception_handler(error, _error_response)
    if site.is_shared and site.seats.room:
        app.add_middleware(Quotas, site=site, room=site.seats.room)
    app.add_middleware(Guard, site=site)
    return app


async def _declare_slug(slug: str) -> None:
    """Do nothing. Depending on this makes the API's description list the `slug` parameter."""


def _error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        refusal, code = error, status_of(error)
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        field = str(fault["loc"][-1]) if fault["type"] != "json_invalid" else "body"
        if fault["type"].startswith("union_tag"):
            field, fault["msg"] = "rules", f"Give {listed(rulesets.NAMES, 'or')}"
        refusal, code = Malformed(f"The request's {field} cannot be read.", advice(fault["msg"]), field), 422
    else:
        assert isinstance(error, HTTPException)
        code = error.status_code
        cause = "There is no such page." if code == 404 else str(error.detail).rstrip(".") + "."
        refusal = Refusal(cause, "Go back, and try again.")
    if is_api(request.scope["path"]):
        return refuse(request, code, refusal.cause, refusal.remedy, refusal.field)
    is_damaged = isinstance(refusal, Damaged)
    return PageRequest(request).render("trouble.html", code=code, trouble=refusal, is_damaged=is_damaged)
