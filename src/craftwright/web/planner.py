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
from craftwright.web.forms import Fields, FilledForm, read_form
from craftwright.web.page import PageRequest, route

_SUGGESTED = 400
_MATCHES = 12
_RANKED_UNASKED = 2_000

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
        fields, context = _form(page, view.bench, view.pack, view, usual)
        can_rank = view.bench.ranks and not context["name"]
        ranks_now = can_rank and (page.query("rank") or len(view.pack.articles) <= _RANKED_UNASKED)
    crafter, ranking = next((c for c in crafters if c.id == fields.get("who")), None), None
    if crafter and ranks_now:
        with suppress(Refusal):
            ranking = campaign.rank(crafter.id, stars=fields.get("stars") or None).articles[:6]
    odds = _odds(page, context, lambda: campaign.forecast(read_form(Start, fields))) if crafters else None
    # The check that would refuse the job is the one that explains the button.
    hindrance = campaign.check(read_form(Start, fields)) if odds else None
    context |= {"crafters": crafters, "crafter": crafter, "can_rank": can_rank and not ranks_now}
    return page.render("plan.html", status=status, odds=odds, ranking=ranking, hindrance=hindrance, **context)


@route(alone, "/planner", post=None, slow=True)
def planner(page: PageRequest) -> Response:
    asked = page.query("rules")
    bench = rulesets.bench(asked if asked in rulesets.NAMES else rulesets.WITH_CATALOGUE)
    ruleset, pack = bench.ruleset, builtin(bench.ruleset.name)
    fields, context = _form(page, bench, pack, None, {})

    def odds() -> Report:
        job = read_form(ruleset.any_task, fields).job(pack)
        return forecast(job, read_form(ruleset.choices, fields, "choices."))

    context |= {"odds": _odds(page, context, odds), "ranking": None, "can_rank": False}
    return page.render("plan.html", ruleset.name, **context)


def _form(
    page: PageRequest, bench: Bench, pack: Pack, view: View | None, usual: Document
) -> tuple[Fields, Document]:
    """The fields as they should now stand, and what the catalogue says of the name in them."""
    given = page.filled.fields if page.filled else page.request.query_params
    fields = [(field, str(value)) for field, value in given.multi_items()]
    name, drawn_for = (str(given.get(field, "")).strip() for field in ("name", "drawn_for"))
    listed = pack.listed(name) if name else None
    if "drawn_for" in given and key(name) != key(drawn_for) and (listed or pack.listed(drawn_for)):
        # These were typed for another article, and are about to leave the screen.
        fields = [pair for pair in fields if not pair[0].startswith(("design.", "price", "crew", "proxies."))]
    facts, matches = bench.form_facts(pack, listed, dict(fields), view), []
    whole = QueryParams(fields + [pair for pair in (usual | facts["usual"]).items() if pair[0] not in given])
    page.filled = page.filled or FilledForm("plan", whole)
    if not listed and not facts["described"]:
        with suppress(Refusal):
            matches = catalogue.articles(name, limit=_MATCHES, pack=pack).articles
    named = {"name": name, "listed": listed, "matches": matches}
    return whole, named | {"rules": pack.rules, "names": suggestions(pack), "job": facts | named}


def _odds(page: PageRequest, context: Document, work_out: Callable[[], Report]) -> Report | None:
    if context["name"] and not context["matches"] and page.filled:
        try:
            return work_out()
        except Refusal as refusal:
            page.filled.refusal = page.filled.refusal or refusal
    return None
