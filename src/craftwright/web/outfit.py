"""The page that equips the party."""

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.app.outfit.patience import patience
from craftwright.app.outfit.request import Outfit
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
    done = page.campaign.start_plan(
        plan, token=page.field("token"), request_id=page.field("request_id") or None
    )
    return page.tell(done, f"{page.base}/")


@route(router, "/outfit", post=_start, slow=True)
def outfit(page: PageRequest) -> Response:
    asked, plan = FilledForm("outfit", page.request.query_params), None
    if page.query("plan"):
        try:
            options = _options(asked.fields)
            plan = page.campaign.outfit(*options.pop("wants"), watch=patience(), **options)
        except Refusal as refusal:
            asked.refusal = refusal
    status, sets = page.status(forecasts=True), page.campaign.sets().sets
    with page.campaign.view() as view:
        kept = next((wishes.asked for wishes in view.all(WishList)), {})
    form = Form("outfit", asked, "", page.seat_mark)
    return page.render("outfit.html", status=status, plan=plan, sets=sets, asked=form, kept=kept)
