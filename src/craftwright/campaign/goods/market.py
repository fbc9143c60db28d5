"""The market: what it pays, how much it takes from each seller, and the sale of what a job has made.

No seller's limit depends on another's sales. In a downtime the limit is one total, and what jobs make
is sold only at the close, so that neither who worked first nor how they split the work changes a purse.
"""

from fractions import Fraction
from math import ceil

from craftwright.campaign.goods.stacks import Picked, counted_as, job_on, take
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, ZERO, Holder, Item, JobRecord, Market, Worker
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal
from craftwright.core.names import key
from craftwright.core.numbers import show


def market_text(market: Market) -> str:
    pays = f"pays {show(market.pays * 100)}% of value"
    takes = f"takes {market.takes:,} of an article a week from each seller"
    return f"{pays} and {takes}" if market.sells else f"{pays}, {takes}, and has nothing to sell"


def _limit(view: View, market: Market) -> tuple[int, int]:
    """Return how many of an article the market takes from one seller, and over how many days."""
    week, downtime = view.rules.calendar.week_days, view.settings.downtime
    days = downtime.days if downtime else week
    return market.takes * ceil(days / week), days


def sales_a_day(view: View, market: Market) -> float:
    most, days = _limit(view, market)
    return most / days


def _period(view: View, seller: Holder) -> str:
    if view.settings.downtime:
        return f"downtime {view.downtime_number}"
    day = view.day_at(view.spent_to(seller)) if isinstance(seller, Worker) else view.today
    return f"week {(day - 1) // view.rules.calendar.week_days + 1}"


def _sold(view: View, seller: Holder) -> dict[str, int]:
    return seller.sold if seller.sold_in == _period(view, seller) else {}


def _sales_key(view: View, item: Item) -> str:
    """Return the key that an item's sales are counted under. Each town's own market counts separately."""
    town = view.town
    return f"{town.id} {key(item.name)}" if town and town.market else key(item.name)


def _room(view: View, market: Market, item: Item) -> int:
    """Return how many more of this item the market takes from its owner. A batch counts as one article."""
    batch: int = getattr(view.pack.listed(item.name), "batch", 1)
    sold = _sold(view, view.get(Holder, item.owner)).get(_sales_key(view, item), 0)
    return max(_limit(view, market)[0] * batch - sold, 0)


def _price(view: View, market: Market, picked: Picked) -> Fraction:
    worth = picked.share_of(picked.first.suggested_price(view.rules)) or ZERO
    return Fraction(view.rules.coins.receivable(worth * market.pays))


def why_gm_must_agree(view: View, item: Item) -> str:
    """Return why the GM must agree before a player sells an item at market, or "" if there is no need."""
    if view.bench.is_implausible(view, item):
        return "its price is implausible"
    if item.is_damaged:
        return "it is damaged"
    if item.is_past_its_date(view.day_of(item.owner)):
        return "it is past its date"
    return ""


def sale_remarks(view: View, picked: Picked) -> list[str]:
    """Return what someone should know about these items' price before they agree to a sale."""
    item, show_coins = picked.first, view.rules.coins.show
    article, worth = view.pack.listed(item.name), picked.share_of(item.worth)
    in_all = f" for {picked.count:,}" if picked.count > 1 else ""
    remarks, listed = [], None
    if article and article.price is not None:
        listed = Fraction(article.price) * picked.count / getattr(article, "batch", 1)
        remarks.append(f"The listed price is {show_coins(listed)}{in_all}.")
    if worth is None and listed is None:
        remarks.append(f"{item.name} has no listed price.")
    elif worth is not None and worth != listed:
        undamaged = " when undamaged" if item.is_damaged and not item.why_whole else ""
        remarks.append(f"The value{undamaged} is {show_coins(worth)}{in_all}.")
    if item.is_damaged:
        remarks.append(f"{item.name} is damaged: {view.bench.item_facts(view, item)['state']}.")
        if (suggested := picked.share_of(item.suggested_price(view.rules))) is not None:
            suggested = view.rules.coins.receivable(suggested)
            remarks.append(f"With that damage, the suggested price is {show_coins(suggested)}{in_all}.")
    if item.is_past_its_date(view.day_of(item.owner)):
        remarks.append(f"{item.name} is past its date.")
    return remarks


def _period_text(view: View) -> str:
    return "in this downtime" if view.settings.downtime else "this week"


def take_to_market(draft: Draft, market: Market, picked: Picked) -> Fraction:
    """Count items against their owner's limit, and return what the market pays for them."""
    item, seller = picked.first, draft.get(Holder, picked.first.owner)
    if not (price := _price(draft, market, picked)):
        raise Illegal(f"The market would pay nothing for {item.title}.", "Give an agreed price.", "price")
    if picked.count > (room := _room(draft, market, item)):
        more = f"only {room:,}" if room else "no"
        cause = f"The market takes {more} more of {item.name} from {seller.name} {_period_text(draft)}."
        raise Illegal(cause, f"{'Sell fewer' if room else 'Wait'}, or give an agreed price.", "count")
    sold, name = _sold(draft, seller), _sales_key(draft, item)
    draft.change(seller, sold=sold | {name: sold.get(name, 0) + picked.count}, sold_in=_period(draft, seller))
    return price


def check_open(view: View) -> None:
    if view.market is None:
        raise Illegal("There is no market to sell at.", "The GM can open one.", "sell")


def offer(draft: Draft, job: JobRecord) -> None:
    """Sell what a finished job has made, or in a downtime set it aside for the close."""
    if not (job.sell and job.item):
        return
    item = draft.change(draft.get(Item, job.item), offered_by=job.id)
    if draft.settings.downtime:
        text = f"{item.title} goes to market when the downtime closes."
        draft.note("notice", text, job.owner, job=job.id)
    else:
        _sell(draft, item)


def sell_offered(draft: Draft) -> None:
    """Sell what was set aside, in the order that its jobs were started."""
    offered = [item for item in draft.all(Item) if item.offered_by]
    for item in sorted(offered, key=lambda item: int(draft.get(JobRecord, item.offered_by or "").number)):
        _sell(draft, item)


def _why_kept(view: View, market: Market, item: Item) -> str:
    if item.owner != item.maker or job_on(view, item):
        return "it has changed hands, or is on a bench"
    if why := why_gm_must_agree(view, item):
        return f"{why}, so a sale needs the GM's word"
    if not (room := _room(view, market, item)):
        return f"the market takes no more {_period_text(view)}"
    if not _price(view, market, Picked([item], min(room, item.count))):
        return "the market would pay nothing for it"
    return ""


def _sell(draft: Draft, item: Item) -> None:
    market, job, name = draft.market, item.offered_by, draft.name(item.owner)
    item = draft.change(item, offered_by=None)
    why = _why_kept(draft, market, item) if market else "there is no market here"
    if why or not market:
        draft.note("notice", f"{name} keeps {item.title}: {why}.", item.owner, job=job)
        return
    picked = Picked([item], min(_room(draft, market, item), item.count))
    price, sold = take_to_market(draft, market, picked), take(draft, picked, gone=True)
    draft.move(item.owner, COIN, price, "sales")
    text = f"{name} sells {counted_as(sold, item.title)} at market for {draft.rules.coins.show(price)}."
    if kept := picked.left:
        text += f" It will not take the other {kept:,}."
    draft.note("sell", text, item.owner, job=job)
