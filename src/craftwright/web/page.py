"""One request for a page: who is asking, what they posted, and how a page is drawn for them."""

from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from fastapi import APIRouter, Request
from fastapi.routing import APIRoute
from starlette.datastructures import FormData, UploadFile
from starlette.responses import HTMLResponse, RedirectResponse, Response

from craftwright import rulesets
from craftwright.app.background.worker_pool import Busy
from craftwright.app.campaign import Campaign
from craftwright.app.previews.preview import Changed, Preview
from craftwright.app.reports.done import Done
from craftwright.app.reports.status import Status
from craftwright.app.running import AT_ONCE, Stamp
from craftwright.app.server.limits import NoRoom, TooOften
from craftwright.app.server.seats import Seat
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.jobs import BaseEditJob, Begin
from craftwright.campaign.work.deadlines import as_typed
from craftwright.core.errors import Forbidden, Malformed, Refusal, TooLarge, Unknown
from craftwright.core.files import MAX_FILES, File
from craftwright.core.model import Document
from craftwright.core.names import printable, words
from craftwright.rulesets.commands import VERBS
from craftwright.web.acting_seat import acting_seat, mark_of, stay_seated
from craftwright.web.asker import with_workers
from craftwright.web.controls import Control, controls_of
from craftwright.web.forms import FilledForm, Form, edited, laid_over, read_form
from craftwright.web.scheduler import Scheduler
from craftwright.web.site import Site
from craftwright.web.templating import TEMPLATES, parts_of


def status_of(refusal: Refusal) -> int:
    if isinstance(refusal, Forbidden):
        return 403
    if isinstance(refusal, Busy | TooOften):
        return 429
    if isinstance(refusal, NoRoom):
        return 413
    return 404 if isinstance(refusal, Unknown) and not refusal.field else 422


def files_of(uploads: Iterable[UploadFile]) -> list[File]:
    return [File(printable(Path(upload.filename or "upload").name), upload.file.read()) for upload in uploads]


class PageRequest:
    """One request for a page, with who sent it and what they posted.

    Attributes:
        held: Each seat that the browser holds, with its token.
        base: The address under which the campaign's pages are.
        filled: The form to draw with what was typed into it, if any.
        home: Where the page's forms post, if not to the page's own address.
    """

    def __init__(self, request: Request, posted: FormData | None = None, seat: Seat | None = None) -> None:
        self.request, self.posted = request, posted or FormData()
        self.site: Site = request.app.state.site
        self.seat: Seat = seat or request.state.seat
        self.seat_mark = mark_of(self.seat)
        self.held: dict[Seat, str] = request.state.held
        self.slug: str = request.path_params.get("slug", "")
        self.base = self.site.base(self.slug)
        self.filled: FilledForm | None = None
        self.home = ""
        self._controls: dict[str, dict[str, Control]] = {}

    @cached_property
    def campaign(self) -> Campaign:
        return self.site.seats.campaign(self.slug, self.seat)

    def read_stamp(self) -> Stamp:
        self.note_stamp(stamp := self.campaign.stamp)
        return stamp

    def note_stamp(self, stamp: Stamp) -> None:
        """Remember the campaign's stamp, so that a page can wait for a change without opening the file."""
        self.site.stamps[self.slug, self.seat] = self.site.stamps[self.slug, None] = stamp

    @cached_property
    def news(self) -> Done | None:
        """What the command did that led to this page, if one did."""
        return self.site.news.get(self.slug, self.query("news"), Done)

    def status(self, forecasts: bool = False) -> Status:
        """Return the campaign's status. It is cached, since every open page asks for it after a change."""
        stamp, kept = self.read_stamp(), self.site.statuses.get((self.slug, True))
        if not forecasts and (kept is None or kept[0] != stamp):  # One with forecasts serves for both.
            kept = self.site.statuses.get((self.slug, False))
        if kept is None or kept[0] != stamp:
            try:
                kept = stamp, self.campaign.status(forecasts=forecasts, card=False)
            except (Busy, TooLarge):  # The party can play on without its forecasts.
                return self.campaign.status(forecasts=False, card=False)
            self.site.statuses[self.slug, forecasts] = kept
        return kept[1]

    def query(self, name: str) -> str | None:
        return self.request.query_params.get(name, "").strip() or None

    def number(self, name: str) -> int | None:
        text = self.query(name) or ""
        return int(text) if text.isdecimal() and len(text) < 15 else None

    def field(self, name: str) -> str:
        return str(self.posted.get(name, ""))

    def files(self, name: str) -> list[File]:
        uploads = [u for u in self.posted.getlist(name) if isinstance(u, UploadFile) and u.filename]
        if not uploads:
            raise Malformed("No file was chosen.", "Choose one first.", name)
        return files_of(uploads)

    def check_gm(self) -> None:
        if not self.seat.is_gm_of(self.slug):
            raise Forbidden("This page is the GM's.", "Go back to the party.")

    def acts_for(self, who: str) -> bool:
        return self.seat.is_gm or self.seat.who == who

    def form(self, name: str) -> Form:
        return Form(name, self.filled, self.home, self.seat_mark)

    def query_form(self, name: str) -> FilledForm:
        """Return the form whose fields are in the address. The page shows it, unless another was posted."""
        form = FilledForm(name, self.request.query_params)
        self.filled = self.filled or form
        return form

    def controls(self, verb: str) -> dict[str, Control]:
        """Return the controls for the options of a command that this seat may use."""
        if verb not in self._controls:
            self._controls[verb] = controls_of(verb, self.campaign, self.status(), self.seat)
        return self._controls[verb]

    def hindrance(self, command: Begin) -> Refusal | None:
        """Return why a job cannot be started, or could not be worked once started. None if it can."""
        if refusal := self.campaign.check(command):
            return refusal
        with self.campaign.view() as view:
            own = bench_of(view).command(command.verb, command)
            return own.obstacle(view) if isinstance(own, Begin) else None

    def offer(self, verb: str, fields: Document) -> tuple[str, Refusal | None]:
        """Return the odds of the job that a command would start, as text, or else why it cannot start."""
        command = VERBS[verb].model_validate(fields)
        assert isinstance(command, Begin)
        try:
            hindrance = self.hindrance(command)
            return ("", hindrance) if hindrance else (str(self.campaign.forecast(command)), None)
        except Refusal as refusal:
            return "", refusal

    def preview(self, verb: str, fields: Document) -> Preview:
        """Return the preview of a command that a page offers as a single button."""
        return self.campaign.preview(VERBS[verb].model_validate(fields))

    def render(self, template: str, ruleset: str = "", code: int = 200, **context: Any) -> Response:
        ruleset = context["status"].ruleset if "status" in context else ruleset
        refusal = self.filled.refusal if self.filled and self.request.method == "POST" else None
        shared = {
            "page": self,
            "base": self.base,
            "gm": self.seat.is_gm,
            "parts": ruleset and parts_of(ruleset),
            "rulesets": rulesets.every(),
            "refusal": refusal,
            "news": None if refusal else self.news,
            "status": None,
        }
        text = TEMPLATES.get_template(template).render(shared | context)
        return HTMLResponse(text, status_of(refusal) if refusal else code)

    def download(self, data: str | bytes, ending: str, media_type: str) -> Response:
        """Return a file to save, whose name is the campaign's followed by `ending`."""
        with self.campaign.view() as view:
            stem = "-".join(words(view.settings.name))[:60] or "campaign"
        return attachment(data, f"{stem}-{ending}", media_type)

    def tell(self, done: Done, path: str | None = None) -> Response:
        """Redirect to a page, by default this one, with a banner that says what was done."""
        query = {} if path else dict(self.request.query_params)
        query["news"] = self.site.news.put(self.slug, done)
        return RedirectResponse(f"{path or self.request.url.path}?{urlencode(query)}", 303)

    def act(self) -> Response:
        """Carry out the command that a form posted."""
        if (model := VERBS.get(self.field("verb"))) is None:
            raise Malformed("That form names no command.", "Reload the page, and try again.")
        fields = edited(self.posted)
        if self.field("verb") == BaseEditJob.verb:
            with self.campaign.view() as view:
                fields = laid_over(fields, as_typed(view, view.job(self.field("job"))), "choices.")
        return self.carry_out(read_form(model, fields))

    def carry_out(self, command: Command) -> Response:
        """Run a form's command, or first show its preview if the user has yet to see what it will do.

        A form that has shown the preview posts the preview's `terms` as `previewed`. A form whose button says
        that it makes a proposal posts who must agree as `asks`.
        """
        try:
            outcome = self._do_or_preview(command)
        except Changed as change:
            return self._confirmation(command, change.preview, changed=True)
        if isinstance(outcome, Preview):
            return self._confirmation(command, outcome, changed=False)
        return self._page_after(outcome)

    def _do_or_preview(self, command: Command) -> Done | Preview:
        request_id = self.field("request_id") or None
        if terms := self.field("previewed"):
            return self.campaign.do(command, request_id=request_id, terms=terms)
        if command.confirm == "never" and not self.field("asks"):
            with suppress(Changed):  # There is a preview to show only if someone turns out to have to agree.
                return self.campaign.do(command, request_id=request_id, terms=AT_ONCE)
        return self.campaign.do_or_preview(command, self._must_be_seen, request_id)

    def _must_be_seen(self, preview: Preview) -> bool:
        return preview.needs_confirming or preview.needs != self.field("asks").split()

    def _confirmation(self, command: Command, preview: Preview, changed: bool) -> Response:
        fields = [(name, value) for name, value in self.posted.multi_items() if name != "previewed"]
        shown: Document = {"verb": command.verb, "preview": preview, "fields": fields, "changed": changed}
        return self.render("confirm.html", code=409 if changed else 200, status=self.status(), **shown)

    def _page_after(self, done: Done) -> Response:
        """Redirect to the page that the form names in `then`, or by default to the form's own page."""
        if self.field("then") == "back":
            came_from = urlsplit(self.request.headers.get("referer", self.request.url.path))
            address = self.request.url.replace(path=came_from.path, query=came_from.query)
            return RedirectResponse(address, 303)
        if self.field("then") == "bench" and not done.proposed:
            with self.campaign.view() as view:
                return self.tell(done, f"{self.base}/bench/{view.character(self.field('who')).number}")
        return self.tell(done, f"{self.base}/" if self.field("then") else None)


class PageRoute(APIRoute):
    """A route whose function takes the request and returns the response, so FastAPI has nothing to add."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


Draw = Callable[[PageRequest], Response]


def route(
    router: APIRouter,
    path: str,
    post: Draw | None = PageRequest.act,
    gm: bool = False,
    slow: bool = False,
    busy: bool = False,
) -> Callable[[Draw], Draw]:
    """Return a decorator that serves a page and its forms. A refused form redraws the page as it was typed.

    Args:
        router: The router to add the page to.
        path: The page's address.
        post: Handles a form, or is None if the page has none. By default, it runs the form's command.
        gm: Whether only the campaign's GM may see the page or post to it.
        slow: Whether it may wait for a worker process. It then holds up no other page.
        busy: Whether it is drawn after nearly every action. A shared server sends those to a `PageProcess`.
    """

    def register(draw: Draw) -> Draw:
        def respond(page: PageRequest) -> Response:
            if gm:
                page.check_gm()
            if page.field("go_back"):
                page.filled = FilledForm(page.field("form"), page.posted, is_reopened=True)
            elif page.request.method == "POST" and post:
                try:
                    return post(page)
                except Refusal as refusal:
                    page.filled = FilledForm(page.field("form"), page.posted, refusal)
            return draw(page)

        async def serve(request: Request, posted: FormData) -> Response:
            scheduler: Scheduler = request.app.state.scheduler
            seat = acting_seat(request, posted)
            run = partial(scheduler.slowly, seat) if slow else scheduler.in_turn
            page, page_process = PageRequest(request, posted, seat), request.app.state.page_process
            if busy and page_process and request.method == "GET":
                drawn: Response | None = await page_process.draw(draw, page)
                if drawn:
                    return drawn
            response = await with_workers(request, lambda: run(partial(respond, page)))
            return stay_seated(response, request, seat) if request.method == "POST" else response

        async def endpoint(request: Request) -> Response:
            if request.method != "POST":
                return await serve(request, FormData())
            async with request.form(max_files=MAX_FILES) as posted:
                return await serve(request, posted)

        methods = ["GET", "POST"] if post else ["GET"]
        router.add_api_route(
            path, endpoint, methods=methods, include_in_schema=False, route_class_override=PageRoute
        )
        return draw

    return register


def attachment(data: str | bytes, name: str, media_type: str) -> Response:
    """Return a file for the browser to save under this name."""
    safe = quote(name, safe="")
    header = f'attachment; filename="{safe}"' + (f"; filename*=UTF-8''{safe}" if safe != name else "")
    return Response(data, media_type=media_type, headers={"content-disposition": header})
