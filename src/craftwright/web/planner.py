"""Planning a job, in a campaign or with none."""

from collections.abc import Callable
from contextlib import suppress

from fastapi import APIRouter
from starlette.datastructures import QueryParams
from starlette.responses import Response

from craftwright import rulesets
from craftwright.app import catalogue
from craftwright.app.play import forecast
from craftwright.campaign.bench import Bench
from craftwright.campaign.view import View
from craftwright.core.errors import Refusal
from craftwright.core.model import Document, Report
from craftwright.core.names import key
from craftwright.engine.pack import Pack
from craftwright.packs.load import builtin
from craftwright.rulesets.commands import Start
from craftwright.web.forms import FilledForm, Form, read_form
from craftwright.web.page import PageRequest, route

_SUGGESTED = 400
_MATCHES = 12
_RANKED_UNASKED = 2_000
# These describe the crafter, so they outlast an article that has no use for them.
_REMEMBERED = ("skills.", "stars")

router = APIRouter()
alone = APIRouter()


def suggestions(pack: Pack) -> list[str]:
    return [article.name for article in pack.articles.search("", limit=_SUGGESTED)[0]]


@route(router, "/plan", slow=True)
def plan(page: PageRequest) -> Response:
    campaign, status = page.campaign, page.status()
    crafters = [c for c in status.characters if page.acts_for(c.id)]
    with campaign.view() as view:
        usual = {"who": crafters[0].id} if crafters else {}
        filled, context = _form(page, view.bench, view.pack, view, usual)
        fields = filled.fields
        can_rank = view.bench.ranks and not context["name"]
        ranks_now = can_rank and (page.query("rank") or len(view.pack.articles) <= _RANKED_UNASKED)
    crafter, ranking = next((c for c in crafters if c.id == fields.get("who")), None), None
    if crafter and ranks_now:
        with suppress(Refusal):
            ranking = campaign.rank(crafter.id, stars=fields.get("stars") or None).articles[:6]
    if crafters:
        context |= _odds(page, filled, context, lambda: campaign.forecast(read_form(Start, fields)))
    hindrance = preview = None
    if context.get("odds"):
        start = read_form(Start, fields)
        try:
            preview = None if (hindrance := page.hindrance(start)) else campaign.preview(start)
        except Refusal as refusal:
            hindrance = refusal
    context |= {"crafters": crafters, "crafter": crafter, "can_rank": can_rank and not ranks_now}
    context |= {"ranking": ranking, "hindrance": hindrance, "preview": preview}
    return page.render("plan.html", status=status, **context)


@route(alone, "/planner", post=None, slow=True)
def planner(page: PageRequest) -> Response:
    asked = page.query("rules")
    bench = rulesets.bench(asked if asked in rulesets.NAMES else rulesets.WITH_CATALOGUE)
    ruleset, pack = bench.ruleset, builtin(bench.ruleset.name)
    filled, context = _form(page, bench, pack, None, {})
    fields = filled.fields

    def odds() -> Report:
        job = read_form(ruleset.any_task, fields).job(pack)
        return forecast(job, read_form(ruleset.choices, fields, "choices."))

    context |= _odds(page, filled, context, odds)
    context |= {"hindrance": None, "preview": None, "ranking": None, "can_rank": False}
    return page.render("plan.html", ruleset.name, **context)


def _form(
    page: PageRequest, bench: Bench, pack: Pack, view: View | None, usual: Document
) -> tuple[FilledForm, Document]:
    """The fields as they should now stand, and what the catalogue says of the name in them."""
    refused = page.filled if page.filled and page.filled.form == "plan" else None
    given = refused.fields if refused else page.request.query_params
    fields = [(field, str(value)) for field, value in given.multi_items()]
    # The crafter has no box among the helpers, so a tick made before they were chosen goes.
    crafter = given.get("who")
    fields = [(f, v) for f, v in fields if v != crafter or not f.startswith(("assistants", "proxies."))]
    name, drawn_for = (str(given.get(field, "")).strip() for field in ("name", "drawn_for"))
    listed = pack.listed(name) if name else None
    if "drawn_for" in given and key(name) != key(drawn_for) and (listed or pack.listed(drawn_for)):
        # These were typed for another article, and are about to leave the screen.
        fields = [pair for pair in fields if not pair[0].startswith(("design.", "price", "crew", "proxies."))]
    facts, matches = bench.form_facts(pack, listed, dict(fields), view), []
    kept = {field.removeprefix("kept."): value for field, value in fields if field.startswith("kept.")}
    kept |= {field: value for field, value in fields if field.startswith(_REMEMBERED)}
    usual = {field: kept.get(field, value) for field, value in (usual | facts["usual"]).items()}
    whole = QueryParams(fields + [pair for pair in usual.items() if pair[0] not in given])
    if is_new := not listed and not facts["described"]:
        with suppress(Refusal):
            matches = catalogue.articles(name, limit=_MATCHES, pack=pack).articles
    named = {"name": name, "listed": listed, "matches": matches}
    context = {"rules": pack.rules, "searches": bool(pack.articles), "is_new": is_new, "kept": kept}
    filled = FilledForm("plan", whole, refused.refusal if refused else None)
    return filled, named | context | {"job": facts | named}


def _odds(
    page: PageRequest, filled: FilledForm, context: Document, work_out: Callable[[], Report]
) -> Document:
    """The odds and the form. A figure that is yet to be given is asked for, and is no error."""
    odds = asks = None
    if context["name"] and not context["is_new"]:
        try:
            odds = work_out()
        except Refusal as refusal:
            typed = (field.split(".") for field, value in filled.fields.multi_items() if value)
            if refusal.field and not any(refusal.field in path for path in typed):
                asks = refusal
            else:
                filled.refusal = filled.refusal or refusal
    return {"odds": odds, "asks": asks, "f": Form("plan", filled, "", page.seat_mark)}
