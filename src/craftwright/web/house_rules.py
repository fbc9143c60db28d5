"""The GM's pages for house rules and the catalogue."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import Response

from craftwright import rulesets
from craftwright.app import house_rules
from craftwright.campaign.commands.rules import Prune
from craftwright.core.card import Table
from craftwright.core.errors import Illegal, Malformed, listed, quoted
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.rules import Article, trade_of
from craftwright.packs.changes import figures_of
from craftwright.rulesets.commands import SetArticle
from craftwright.web.desk import preview_adoption
from craftwright.web.forms import read_form
from craftwright.web.page import PageRequest, route
from craftwright.web.rule_errors import mark_mistakes, mark_refusal
from craftwright.web.schema_form import Part, Path, SchemaForm

router = APIRouter()
_PAGE = 50


def _form(page: PageRequest) -> tuple[Part, Document, list[Part]]:
    """Return the form for the part of the rules in the address, the rules as edited, and any faulty parts."""
    rules = page.campaign.rules
    path = tuple(filter(None, map(str.strip, page.request.query_params.getlist("at"))))
    form, figures = SchemaForm(rules, page.posted).page(figures_of(rules), path, page.query("like") or "")
    return form, figures, mark_mistakes(form, type(rules), figures) if page.posted else []


def _preview(page: PageRequest) -> Response:
    _, figures, at_fault = _form(page)
    if at_fault:
        labels = listed(dict.fromkeys(quoted(part.label) for part in at_fault))
        raise Malformed(f"Check {labels} below.", field=at_fault[0].name)
    return preview_adoption(page, partial(house_rules.editing, page.campaign, figures))


@route(router, "/desk/rules", post=_preview, gm=True, slow=True)
def editor(page: PageRequest) -> Response:
    def address(path: Path) -> str:
        return f"{page.base}/desk/rules?{urlencode({'at': path}, doseq=True)}"

    form, _, _ = _form(page)
    if page.filled and page.filled.refusal:
        mark_refusal(form, page.filled.refusal)
    return page.render("rules.html", status=page.status(), top=form, address=address)


@route(router, "/desk/rules.toml", post=None, gm=True, slow=True)
def rules_in_force(page: PageRequest) -> Response:
    text = house_rules.text_in_force(page.campaign)
    return page.download(text, "rules.toml", "application/toml")


def _check_is_new(page: PageRequest) -> None:
    """Refuse to add an article if that would change one that is listed."""
    with page.campaign.view() as view:
        known = view.pack.listed(page.field("name"))
    # The second half of a double tap would change nothing, and is answered as the first was.
    if known and not page.campaign.check(read_form(SetArticle, page.posted)):
        raise Illegal(f"{known.name} is already in the catalogue.", "Use another name, or edit it.", "name")


def _change_catalogue(page: PageRequest) -> Response:
    if page.field("adding"):
        _check_is_new(page)
    if page.field("verb"):
        return page.act()
    if not (names := tuple(map(str, page.posted.getlist("names")))):
        raise Malformed("No article is ticked.", "Tick those to remove.")
    return page.tell(page.campaign.do(Prune(names=names), request_id=page.field("request_id") or None))


@route(router, "/desk/catalogue", post=_change_catalogue, gm=True)
def catalogue(page: PageRequest) -> Response:
    text, start, editing = page.query("q") or "", page.number("start") or 0, page.query("edit")
    with page.campaign.view() as view:
        rules, articles = view.rules, view.pack.articles
        found, total = articles.search(text, limit=min(start, len(articles)) + _PAGE)
        chosen, namesake = articles.get(key(editing or "")), articles.get(key(page.field("name")))
    trade = page.query("trade") or (trade_of(chosen) if chosen else "")
    ruleset = rulesets.named(rules.ruleset)

    def table(shown: list[Article]) -> Table:
        return ruleset.entry_table(rules, [ruleset.entry(rules, article) for article in shown], "")

    return page.render(
        "catalogue.html",
        status=page.status(),
        text=text,
        start=start,
        step=_PAGE,
        total=total,
        articles=found[start:],
        table=table(found[start:]),
        chosen=chosen,
        namesake=namesake,
        trade=trade if rules.has_trade(trade) else "",
        chosen_table=chosen and table([chosen]),
    )
