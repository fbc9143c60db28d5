"""The page that equips the party."""

from fractions import Fraction

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.app.outfit.patience import patience
from craftwright.app.outfit.request import Outfit
from craftwright.campaign.deadlines import deadline_text
from craftwright.campaign.records import WishList
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.web.forms import Fields, FilledForm, Form, edited, read_form
from craftwright.web.page import PageRequest, route

router = APIRouter()


def _options(fields: Fields) -> Document:
    if "wants" not in edited(fields):  # The kept list is planned again, with only the edits laid over it.
        fields = edited(fields)
    lines = [line for line in str(fields.get("wants", "")).splitlines() if line.strip()]
    asked = read_form(Outfit, Fields([pair for pair in fields.multi_items() if pair[0] != "wants"]))
    # A field that was emptied is given too, so that it clears the kept list's.
    posted = {name.partition(".")[0] for name in fields}
    return {name: value for name, value in asked if name in posted} | {"wants": lines}


def _start(page: PageRequest) -> Response:
    if page.field("verb"):
        return page.act()
    options = _options(page.posted)
    plan = page.campaign.outfit(*options.pop("wants"), watch=patience(), **options)
    plan.check_can_start(page.field("token"))
    if not plan.command.steps and not page.campaign.preview(plan.command).lines:
        # After the first half of a double tap nothing is left to start, so there is nothing to confirm.
        return page.tell(page.campaign.start_plan(plan), f"{page.base}/")
    return page.carry_out(plan.command)


@route(router, "/outfit", post=_start, slow=True)
def outfit(page: PageRequest) -> Response:
    asked, plan = FilledForm("outfit", page.request.query_params), None
    if page.query("plan"):
        try:
            options = _options(asked.fields)
            plan = page.campaign.outfit(*options.pop("wants"), watch=patience(), **options)
        except Refusal as refusal:
            asked.refusal = refusal
    preview = hindrance = None
    if plan:
        try:
            plan.check_can_start(None)
            preview = page.campaign.preview(plan.command)
        except Refusal as refusal:
            hindrance = refusal
    status, sets = page.status(forecasts=True), page.campaign.sets().sets
    with page.campaign.view() as view:
        wishes = next(iter(view.all(WishList)), None)
        kept, deadline = (wishes.asked, deadline_text(view, Fraction(wishes.due))) if wishes else ({}, "")
    form = Form("outfit", asked, "", page.seat_mark)
    shown: Document = {"plan": plan, "preview": preview, "hindrance": hindrance, "deadline": deadline}
    return page.render("outfit.html", status=status, sets=sets, asked=form, kept=kept, **shown)
