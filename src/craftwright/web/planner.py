"""The pages that plan a job, in a campaign or with none."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, cast

from fastapi import APIRouter
from starlette.datastructures import QueryParams
from starlette.responses import Response

from craftwright import rulesets
from craftwright.app.forecasts.side_by_side import side_by_side
from craftwright.app.play import forecast
from craftwright.app.reports import catalogue
from craftwright.app.reports.supply_list import supply_list
from craftwright.campaign.commands.bench import Bench, bench_of
from craftwright.campaign.goods.supplies import MissingSupplies
from craftwright.campaign.state.view import View
from craftwright.core.dates import Dates
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.engine.pack import CatalogueEntry, Pack
from craftwright.engine.timing import Odds
from craftwright.packs.load import builtin
from craftwright.rulesets.commands import Start
from craftwright.web.forms import Fields, FilledForm, Form, Pairs, read_form
from craftwright.web.page import PageRequest, route
from craftwright.web.plan_fields import Shortlist, current_fields

_SUGGESTED = 400
_MATCHES = 12
_RANKED_UNASKED = 2_000
# These describe the crafter, so they outlast an article that has no use for them.
_REMEMBERED = ("skills.", "stars")

router = APIRouter()
alone = APIRouter()


class Compared(NamedTuple):
    """One article in a comparison, with its odds or the reason that it has none."""

    name: str
    odds: Odds | None = None
    refusal: Refusal | None = None


def suggestions(pack: Pack) -> list[str]:
    return [article.name for article in pack.articles.search("", limit=_SUGGESTED)[0]]


def matching_articles(pack: Pack, text: str, limit: int = 6) -> list[CatalogueEntry]:
    """Return the catalogue's entries that match some typed words, which may be none."""
    try:
        return catalogue.articles(text, limit=limit, pack=pack).articles
    except Refusal:
        return []


def offers_for(pack: Pack, typed: str) -> Document:
    """Return what to offer under a search box: listed articles, and the words themselves if they are new."""
    text = " ".join(typed.split())
    found, is_new = matching_articles(pack, text) if text else [], bool(text) and not pack.listed(text)
    return {"text": text, "articles": found, "is_new": is_new, "coins": pack.rules.coins}


@route(router, "/plan", slow=True)
def plan(page: PageRequest) -> Response:
    campaign, status = page.campaign, page.status()
    crafters = [c for c in status.characters if page.acts_for(c.id)]
    with campaign.view() as view:
        usual = {"who": crafters[0].id} if crafters else {}
        filled, context = _form(page, bench_of(view), view.pack, view, usual)
        fields, dates = filled.fields, view.settings.dates
        can_rank = view.bench.ranks and not context["name"]
        ranks_now = can_rank and (page.query("rank") or len(view.pack.articles) <= _RANKED_UNASKED)
    crafter, ranking = next((c for c in crafters if c.id == fields.get("who")), None), None
    if crafter and ranks_now:
        with suppress(Refusal):
            ranking = campaign.rank(crafter.id, stars=fields.get("stars") or None).articles[:6]
    if crafters:
        context |= _odds(page, filled, context, lambda each: campaign.forecast(read_form(Start, each)), dates)
    hindrance = preview = None
    if context.get("odds"):
        start = read_form(Start, fields)
        try:
            with campaign.view() as view:
                context["supplies"] = supply_list(view, start)
            preview = None if (hindrance := page.hindrance(start)) else campaign.preview(start)
        except Refusal as refusal:
            hindrance = refusal
        if isinstance(hindrance, MissingSupplies):
            # The checklist beside it already has a line for each thing that is missing.
            hindrance = Refusal(hindrance.headline, hindrance.remedy)
    context |= {"crafters": crafters, "crafter": crafter, "can_rank": can_rank and not ranks_now}
    context |= {"ranking": ranking, "hindrance": hindrance, "preview": preview}
    return page.render("plan.html", status=status, **context)


@route(alone, "/planner", post=None, slow=True)
def planner(page: PageRequest) -> Response:
    asked = page.query("rules")
    bench = rulesets.bench(asked if asked in rulesets.NAMES else rulesets.WITH_CATALOGUE)
    ruleset, pack = bench.ruleset, builtin(bench.ruleset.name)
    filled, context = _form(page, bench, pack, None, {})

    def odds(fields: Fields) -> Odds:
        job = read_form(ruleset.any_task, fields).job(pack)
        return cast(Odds, forecast(job, read_form(ruleset.choices, fields, "choices.")))

    context |= _odds(page, filled, context, odds)
    context |= {"hindrance": None, "preview": None, "ranking": None, "can_rank": False}
    return page.render("plan.html", ruleset.name, **context)


def _form(
    page: PageRequest, bench: Bench, pack: Pack, view: View | None, usual: Document
) -> tuple[FilledForm, Document]:
    """Return the planner's form with its usual values filled in, and what the page shows of the article."""
    refused = page.filled if page.filled and page.filled.form == "plan" else None
    given = refused.fields if refused else page.request.query_params
    fields = current_fields(given, pack)
    name, matches = dict(fields).get("name", "").strip(), []
    listed = pack.listed(name) if name else None
    kept = {field.removeprefix("kept."): value for field, value in fields if field.startswith("kept.")}
    kept |= {field: value for field, value in fields if field.startswith(_REMEMBERED)}

    def complete(typed: Pairs) -> tuple[Fields, Document]:
        """Drop the fields that an article has no use for, and fill in the usual value of any not given."""
        title = dict(typed).get("name", "").strip()
        facts = bench.form_facts(pack, pack.listed(title) if title else None, dict(typed), view)
        defaults = [(f, kept.get(f, v)) for f, v in (usual | facts["usual"]).items() if f not in dict(typed)]
        used = [pair for pair in typed + defaults if pair[0] not in facts.get("unused", ())]
        return QueryParams(used), facts

    whole, facts = complete(fields)
    shortlist = Shortlist.read(fields)
    aside = [complete(shortlist.shared + article)[0] for article in shortlist.aside]
    if is_new := not listed and not facts["described"]:
        matches = matching_articles(pack, name, _MATCHES)
    named = {"name": name, "listed": listed, "matches": matches}
    context = {"rules": pack.rules, "searches": bool(pack.articles), "is_new": is_new, "kept": kept}
    context |= {"shortlist": shortlist, "aside": aside, "query": QueryParams(fields)}
    filled = FilledForm("plan", whole, refused.refusal if refused else None)
    return filled, named | context | {"job": facts | named}


def _odds(
    page: PageRequest,
    filled: FilledForm,
    context: Document,
    work_out: Callable[[Fields], Odds],
    dates: Dates | None = None,
) -> Document:
    """Return the odds and the form for the template. A figure not yet given is asked for, not an error."""
    odds = asks = None
    if context["name"] and not context["is_new"]:
        try:
            odds = work_out(filled.fields)
        except Refusal as refusal:
            typed = (field.split(".") for field, value in filled.fields.multi_items() if value)
            if refusal.field and not any(refusal.field in path for path in typed):
                asks = refusal
            else:
                filled.refusal = filled.refusal or refusal
    columns = [_column(fields, work_out) for fields in context["aside"]]
    if columns and odds:
        columns.append(Compared(odds.name, odds))
    compared = {"columns": columns, "rows": side_by_side([column.odds for column in columns], dates)}
    return compared | {"odds": odds, "asks": asks, "f": Form("plan", filled, "", page.seat_mark)}


def _column(fields: Fields, work_out: Callable[[Fields], Odds]) -> Compared:
    try:
        odds = work_out(fields)
    except Refusal as refusal:
        return Compared(fields["name"], refusal=refusal)
    return Compared(odds.name, odds)
