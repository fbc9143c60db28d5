"""The GM's pages for house rules and the catalogue."""

from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import Response

from craftwright import rulesets
from craftwright.app import house_rules
from craftwright.campaign.commands.rules import Prune
from craftwright.core.card import Table
from craftwright.core.errors import Malformed
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.rules import Article
from craftwright.packs.changes import figures_of
from craftwright.packs.writing import pack_text
from craftwright.web.desk import download_as, preview_adoption
from craftwright.web.page import PageRequest, route
from craftwright.web.schema_form import Part, Path, SchemaForm

router = APIRouter()
_PAGE = 50


def _form(page: PageRequest) -> tuple[Part, Document]:
    page.check_gm()
    rules = page.campaign.rules
    path = tuple(filter(None, map(str.strip, page.request.query_params.getlist("at"))))
    form = SchemaForm(type(rules).model_json_schema(), page.posted)
    return form.page(figures_of(rules), path, page.query("like") or "")


def _preview(page: PageRequest) -> Response:
    _, figures = _form(page)
    return preview_adoption(page, house_rules.editing(page.campaign, figures))


@route(router, "/desk/rules", post=_preview, slow=True)
def editor(page: PageRequest) -> Response:
    def address(path: Path) -> str:
        return f"{page.base}/desk/rules?{urlencode({'at': path}, doseq=True)}"

    part, _ = _form(page)
    return page.render("rules.html", status=page.status(), top=part, address=address)


@route(router, "/desk/rules.toml", post=None, slow=True)
def rules_in_force(page: PageRequest) -> Response:
    page.check_gm()
    text = pack_text(house_rules.pack_in_force(page.campaign))
    return download_as(page, text, "rules.toml", "application/toml")


def _change_catalogue(page: PageRequest) -> Response:
    page.check_gm()
    if page.field("verb"):
        return page.act()
    if not (names := tuple(map(str, page.posted.getlist("names")))):
        raise Malformed("No article is ticked.", "Tick those to remove.")
    return page.tell(page.campaign.do(Prune(names=names), request_id=page.field("request_id") or None))


@route(router, "/desk/catalogue", post=_change_catalogue)
def catalogue(page: PageRequest) -> Response:
    page.check_gm()
    text, start, editing = page.query("q") or "", page.number("start") or 0, page.query("edit")
    with page.campaign.view() as view:
        rules, articles = view.rules, view.pack.articles
        found, total = articles.search(text, limit=min(start, len(articles)) + _PAGE)
        chosen = articles.get(key(editing or ""))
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
        chosen_table=chosen and table([chosen]),
    )
