"""The page where the party lists what it wants, and plans how to get it."""

from fractions import Fraction

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.app.outfit.report import OutfitPlan
from craftwright.app.outfit.request import Outfit
from craftwright.app.reports.plan_timeline import plan_timeline
from craftwright.campaign.commands.wants import check_size, sets
from craftwright.campaign.state.records import WishList
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import deadline_text
from craftwright.core.errors import Malformed, Refusal
from craftwright.core.model import Document
from craftwright.core.names import key, search
from craftwright.web.forms import Fields, FilledForm, Form, edited, read_form
from craftwright.web.page import PageRequest, route
from craftwright.web.planner import offers_for
from craftwright.web.wish_rows import WantRow, new_row, posted_rows, rows_of, shown_row

router = APIRouter()


def _kept_rows(view: View) -> list[WantRow]:
    return rows_of(view, (line for kept in view.all(WishList) for line in kept.asked.get("wants", ())))


def _linked_lines(fields: Fields) -> list[str]:
    """Return the list that a link gives as text, in `wants`."""
    return [line for line in str(fields.get("wants", "")).splitlines() if line.strip()]


def _name_to_add(view: View, fields: Fields) -> str:
    """Return what was tapped, or what was typed in the search box if that can only mean one thing."""
    typed = "" if "remove" in fields else str(fields.get("q", "")).strip()
    if view.pack.articles and ("search" in fields or "enter" in fields or not view.pack.listed(typed)):
        typed = ""
    return str(fields.get("add_wish") or typed).strip()


def _rows(view: View, fields: Fields) -> list[WantRow]:
    """Return the rows of the wish list, after any tap on Add or Remove."""
    if "has_rows" not in fields:
        return rows_of(view, _linked_lines(fields)) or _kept_rows(view)
    rows = [row for n, row in enumerate(posted_rows(fields)) if str(n) != fields.get("remove")]
    if name := _name_to_add(view, fields):
        check_size(len(rows) + 1)
        rows.append(new_row(view, name))
    return rows


def _matches(view: View, text: str) -> Document:
    """Return what to offer for the words in the search box: sets, and then articles."""
    offers = offers_for(view.pack, text)
    named_sets = search(offers["text"], sets(view)) if offers["text"] else list(sets(view))
    return offers | {"sets": named_sets, "is_new": offers["is_new"] and key(text) not in map(key, named_sets)}


def _plan(page: PageRequest, fields: Fields) -> OutfitPlan:
    with page.campaign.view() as view:
        rows, kept_rows = _rows(view, fields), _kept_rows(view)
    lines = [row.line for row in rows] if "has_rows" in fields else _linked_lines(fields)
    if "has_rows" in fields and not rows:
        raise Malformed("The wish list is empty.", "Add something to it first.", "wants")
    if "drawn" in fields and rows == kept_rows:
        # The kept list is planned again, with only the edits laid over it.
        lines, fields = [], edited(fields)
    asked = read_form(Outfit, Fields([pair for pair in fields.multi_items() if pair[0] != "wants"]))
    # A field that was emptied is given too, so that it clears the kept list's.
    posted = {name.partition(".")[0] for name in fields}
    options = {name: value for name, value in asked if name in posted - {"wants"}}
    return page.campaign.outfit(*lines, **options)


def _start(page: PageRequest) -> Response:
    if page.field("verb"):
        return page.act()
    plan = _plan(page, page.posted)
    plan.check_can_start(page.field("token"))
    if not plan.command.steps and not page.campaign.preview(plan.command).lines:
        # After the first half of a double tap nothing is left to start, so there is nothing to confirm.
        return page.tell(page.campaign.start_plan(plan), f"{page.base}/")
    return page.carry_out(plan.command)


@route(router, "/outfit", post=_start, slow=True)
def outfit(page: PageRequest) -> Response:
    asked, plan = FilledForm("outfit", page.request.query_params), None
    fields = asked.fields
    with page.campaign.view() as view:
        try:
            rows = _rows(view, fields)
        except Refusal as refusal:
            # Only the row that could not be added is lost.
            rows, asked.refusal = posted_rows(fields), refusal
        shown_rows, searches = [shown_row(view, row) for row in rows], bool(view.pack.articles)
        is_searching = searches and not _name_to_add(view, fields)
        matches = _matches(view, fields.get("q", "") if is_searching else "")
    is_typing = bool(fields.get("q", "").strip()) and (is_searching or "enter" in fields)
    is_editing = is_typing or any(fields.get(name, "").strip() for name in ("add_wish", "remove", "search"))
    has_faults = "has_rows" in fields and any(each.refusal for each in shown_rows)
    if page.query("plan") and not (is_editing or has_faults):
        with asked.catching_refusal():
            plan = _plan(page, fields)
    preview = hindrance = None
    if plan:
        try:
            plan.check_can_start(None)
            preview = page.campaign.preview(plan.command)
        except Refusal as refusal:
            hindrance = refusal
    status = page.status(forecasts=True)
    with page.campaign.view() as view:
        wishes = next(iter(view.all(WishList)), None)
        kept, deadline = (wishes.asked, deadline_text(view, Fraction(wishes.due))) if wishes else ({}, "")
    form = Form("outfit", asked, "", page.seat_mark)
    shown: Document = {"plan": plan, "preview": preview, "hindrance": hindrance, "deadline": deadline}
    shown |= {"rows": shown_rows, "matches": matches, "searches": searches, "is_editing": is_editing}
    shown["plan_timeline"] = plan and plan_timeline(plan, status)
    return page.render("outfit.html", status=status, asked=form, kept=kept, **shown)


@route(router, "/outfit/matches", post=None)
def matching(page: PageRequest) -> Response:
    """Draw only the offers under the search box, for the script that follows the typing."""
    with page.campaign.view() as view:
        return page.render("wish_matches.html", matches=_matches(view, page.query("q") or ""))
