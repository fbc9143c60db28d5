"""Planning a job, in a campaign or with none."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import QueryParams
from starlette.responses import Response

from craftwright.app import catalogue
from craftwright.app.odds import forecast
from craftwright.app.sketch import Sketch
from craftwright.campaign.commands import Start
from craftwright.core.errors import Refusal
from craftwright.core.model import Report
from craftwright.core.names import key
from craftwright.engine.pack import Pack
from craftwright.packs.load import builtin
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.web.forms import Attempt, Fields, read_form
from craftwright.web.page import PageRequest, page

SUGGESTED = 400
_MATCHES = 12

router = APIRouter()
alone = APIRouter()


@page(router, "/plan", slow=True)
def plan(visit: PageRequest) -> Response:
    campaign, status = visit.campaign, visit.status()
    crafters = [c for c in status.characters if visit.acts_for(c.id)]
    pack = campaign.pack
    usual = {"who": crafters[0].id} if crafters else {}
    usual |= {"stars": "3"} if status.ruleset == "workshop" and not status.workshops else {}
    fields = _fields(visit, pack, usual)
    crafter = next((c for c in crafters if c.id == fields.get("who")), None)
    ranking = None
    if crafter and status.ruleset == "workshop" and not fields.get("name"):
        with suppress(Refusal):
            ranking = campaign.rank(crafter.id, stars=None if status.workshops else 3, top=6).articles[:6]

    def odds() -> Report:
        return campaign.forecast(read_form(Start, fields))

    context = _planned(visit, pack, fields, odds if crafters else None)
    # The check that would refuse the job is the one that explains the button.
    hindrance = campaign.check(read_form(Start, fields)) if context["odds"] else None
    return visit.render(
        "plan.html",
        status=status,
        crafters=crafters,
        crafter=crafter,
        ranking=ranking,
        hindrance=hindrance,
        **context,
    )


@page(alone, "/planner", post=None, slow=True)
def planner(visit: PageRequest) -> Response:
    ruleset = "hourly" if visit.query("rules") == "hourly" else "workshop"
    pack = builtin(ruleset)
    fields = _fields(visit, pack, {"edu": "1", "dex": "1"} if ruleset == "hourly" else {"stars": "3"})

    def odds() -> Report:
        # A skill that the visitor has not given starts at a journeyman's 60.
        skills = {
            f"skills.{skill}": "60"
            for skill in _particulars(pack, fields)["skills"]
            if f"skills.{skill}" not in fields
        }
        sketch = read_form(Sketch, QueryParams([*fields.multi_items(), *skills.items()]), rules=ruleset)
        return forecast(sketch.job(), sketch.choices)

    return visit.render("plan.html", ranking=None, **_planned(visit, pack, fields, odds))


def _fields(visit: PageRequest, pack: Pack, usual: dict[str, str]) -> Fields:
    given = visit.attempt.fields if visit.attempt else visit.request.query_params
    fields = [(name, str(value)) for name, value in given.multi_items()]
    name, drawn_for = (str(given.get(field, "")).strip() or "?" for field in ("name", "drawn_for"))
    if "drawn_for" in given and key(name) != key(drawn_for) and (pack.listed(name) or pack.listed(drawn_for)):
        # These were typed for another article, and are about to leave the screen.
        fields = [
            (field, value)
            for field, value in fields
            if not field.startswith(("design.", "price", "crew", "proxies."))
        ]
    return QueryParams(fields + [(name, value) for name, value in usual.items() if name not in given])


def _planned(
    visit: PageRequest, pack: Pack, fields: Fields, odds: Callable[[], Report] | None
) -> dict[str, Any]:
    name, report, matches = fields.get("name", "").strip(), None, []
    visit.attempt = visit.attempt or Attempt("plan", fields)
    listed = pack.listed(name) if name else None
    own = fields.get("design.trade") or (pack.rules.ruleset == "hourly" and fields.get("price"))
    if not listed and not own:
        with suppress(Refusal):
            matches = catalogue.articles(name, limit=_MATCHES, pack=pack).articles
    if name and odds and not matches:
        try:
            report = odds()
        except Refusal as refusal:
            visit.attempt.refusal = visit.attempt.refusal or refusal
    names = [article.name for article in islice(pack.articles.values(), SUGGESTED)]
    return {
        "rules": pack.rules,
        "name": name,
        "listed": listed,
        "matches": matches,
        "names": names,
        "odds": report,
    } | _particulars(pack, fields)


def _particulars(pack: Pack, fields: Fields) -> dict[str, Any]:
    """The trade and skills of the article named, which decide what else the form asks."""
    rules, article = pack.rules, pack.listed(fields.get("name", "").strip() or "?")
    found: dict[str, Any] = {"trade": None, "skills": [], "secondaries": (), "complete": True}
    if isinstance(rules, WorkshopRules):
        title = fields.get("design.trade") or getattr(article, "trade", "")
        if not (isinstance(article, WorkshopArticle) and article.trade == title):
            article = WorkshopArticle(name="?", trade=title if title in rules.trades else "")
        found["complete"] = (
            bool(article.trade) and article.name != "?" and not catalogue.entry_of(pack, article).missing
        )
        if trade := rules.trades.get(title):
            found["trade"] = trade
            with suppress(Refusal):
                test = rules.tests_of(
                    article.model_copy(update={"material": fields.get("design.material") or article.material})
                )[0]
                design = (
                    [
                        article.design_test.tested,
                        *article.design_test.secondaries,
                        getattr(trade.expense, "design_skill", ""),
                    ]
                    if article.design_test
                    else []
                )
                found |= {
                    "skills": list(dict.fromkeys(filter(None, [test.tested, *test.secondaries, *design]))),
                    "secondaries": test.secondaries,
                }
    return found
