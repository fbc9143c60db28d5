"""The pages about recipes: what the party can make, and the GM's form for writing one."""

from itertools import count, takewhile
from typing import NamedTuple

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.campaign.commands.rules import SetRecipe
from craftwright.core.errors import Malformed
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.engine.pack import Pack
from craftwright.engine.recipe import MOST_OF_ONE
from craftwright.engine.rules import Article
from craftwright.web.forms import Fields
from craftwright.web.page import PageRequest, route
from craftwright.web.planner import offers_for

router = APIRouter()


class Row(NamedTuple):
    """One ingredient or tool, as typed. `price` and `is_found` are for one that is not listed yet."""

    name: str
    how_many: str = "1"
    is_tool: bool = False
    price: str = ""
    is_found: bool = False


@route(router, "/can-make", post=None)
def can_make(page: PageRequest) -> Response:
    answer = page.campaign.can_make(page.query("who"))
    return page.render("can_make.html", status=page.status(), answer=answer)


def _posted_rows(fields: Fields) -> list[Row]:
    def row(number: int) -> Row:
        name, how_many, use, price, found = (
            str(fields.get(f"part.{number}.{part}", "")).strip()
            for part in ("name", "count", "use", "price", "found")
        )
        return Row(name, how_many, use == "tool", price, bool(found))

    return list(takewhile(lambda each: each.name, map(row, count())))


def _rows(page: PageRequest, article: Article) -> list[Row]:
    """Return the rows of the recipe, after any tap on Add or Remove."""
    if not page.posted:
        rows = [Row(each.name, str(each.count)) for each in article.recipe.ingredients]
        return rows + [Row(each.name, str(each.count), is_tool=True) for each in article.recipe.tools]
    rows = [row for n, row in enumerate(_posted_rows(page.posted)) if str(n) != page.field("remove")]
    if (name := page.field("add").strip()) and key(name) not in (key(row.name) for row in rows):
        rows.append(Row(name))
    return rows


def _command(pack: Pack, name: str, rows: list[Row]) -> SetRecipe:
    new = [row for row in rows if not pack.listed(row.name)]
    for row in rows:
        if not (row.how_many.isdecimal() and len(row.how_many) < 9 and 1 <= int(row.how_many) <= MOST_OF_ONE):
            raise Malformed(f"How many of {row.name}?", f"Give a whole number from 1 to {MOST_OF_ONE:,}.")
        if row in new and not row.price:
            raise Malformed(f"{row.name} is new, and has no price yet.", "Say what one is worth.")
    return SetRecipe(
        name=name,
        ingredients=tuple(f"{row.how_many} x {row.name}" for row in rows if not row.is_tool),
        tools=tuple(f"{row.how_many} x {row.name}" for row in rows if row.is_tool),
        new={row.name: row.price for row in new},
        found=tuple(row.name for row in new if row.is_found),
    )


def _save_or_redraw(page: PageRequest) -> Response:
    if not page.field("save"):
        return editor(page)
    with page.campaign.view() as view:
        command = _command(view.pack, page.query("name") or "", _posted_rows(page.posted))
    return page.carry_out(command)


@route(router, "/desk/recipe", post=_save_or_redraw, gm=True)
def editor(page: PageRequest) -> Response:
    with page.campaign.view() as view:
        article = view.pack.article(page.query("name") or "")
        rows = _rows(page, article)
        shown: Document = {"new": [row.name for row in rows if not view.pack.listed(row.name)]}
        shown["matches"] = offers_for(view.pack, "" if page.field("add") else page.field("q"))
    return page.render("recipe.html", status=page.status(), article=article, rows=rows, **shown)


@route(router, "/desk/recipe/matches", post=None, gm=True)
def matching(page: PageRequest) -> Response:
    """Draw only the offers under the search box, for the script that follows the typing."""
    with page.campaign.view() as view:
        return page.render("recipe_matches.html", matches=offers_for(view.pack, page.query("q") or ""))
