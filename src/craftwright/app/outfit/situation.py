"""Reading a campaign and a wish list, and turning them into a problem for the planner."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from craftwright.app.outfit.deadline import kept_deadline, new_deadline, party_day
from craftwright.app.outfit.holdings import Holdings
from craftwright.app.outfit.provisions import OutfitTask, Provision, Stores
from craftwright.app.outfit.request import Outfit
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.outfit import basis_of
from craftwright.campaign.commands.wants import check_size, read_wish_list
from craftwright.campaign.goods.deliveries import first_free_day, free_hours_before
from craftwright.campaign.outfitter import Forecast, Manner, Offer
from craftwright.campaign.state.records import (
    COIN,
    GM,
    ZERO,
    Artisan,
    Character,
    Holder,
    JobRecord,
    Stash,
    TrackedWant,
    Want,
    WishList,
    Worker,
)
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import deadline_text
from craftwright.core.errors import Illegal, Malformed, Refusal, TooLarge, about, listed, quoted
from craftwright.core.model import Amount, Keyed
from craftwright.core.names import key
from craftwright.core.numbers import exact
from craftwright.engine.distribution import Distribution
from craftwright.engine.options import given
from craftwright.engine.prospect import Joint, Prospect
from craftwright.engine.recipe_book import price_of_work
from craftwright.planner.problem import Plan, Problem, Tick, Way
from craftwright.planner.small import MAX_WANTS

MAX_MAKERS, MAX_HELPERS = 12, 8
_NEVER = Prospect(Distribution.of([(1e9, 1.0)]), 0, 0, 0, 0, lambda: Joint([1e9], [0], [0]))


@lru_cache(maxsize=8192)
def _prospect_of(forecast: Forecast) -> Prospect | None:
    return forecast.value()


def _confidence(typed: Any) -> float:
    text = str(0.9 if typed is None else typed).strip()
    with about("confidence"):
        chance = float(exact(text.removesuffix("%"))) / (100 if text.endswith("%") else 1)
        if not 0.01 <= chance <= 1:
            raise Malformed(f"{quoted(typed)} is not a chance.", "Give one from 0.01 to 1, like 0.9 or 90%.")
    return chance


class Maker(NamedTuple):
    """A character or an artisan, with the hours that they have and the jobs that come first."""

    id: str
    name: str
    hours: Fraction
    pace: Fraction
    first_hour: Fraction
    manners: Sequence[Manner]
    queue: Sequence[tuple[JobRecord, Forecast]] = ()
    fees: Sequence[Fraction | None] | None = None
    orders: Sequence[Forecast] = ()


class Situation:
    """A wish list, and what the party has to meet it with. Make it in a transaction, and use it afterwards.

    Args:
        view: The campaign.
        asked: The request. With None, it only reports on the stored list, and plans nothing new.
        releases: Whether the stored list's jobs that have not begun may be planned afresh.
        seat: Who asks.

    Attributes:
        lines: Each want, with any item or job that already serves it.
        open: The indexes of the lines that nothing serves yet. `wants` has their wants.
    """

    def __init__(self, view: View, asked: Outfit | None, releases: bool = True, seat: str = GM) -> None:
        self.rules, self.day, self.outfitter = view.rules, view.settings.day, bench_of(view).outfitter
        self.date = view.settings.dates.show
        self.kept: WishList | None = next(iter(view.all(WishList)), None)
        self._uses_kept_list, self._only_reports = asked is None or not asked.wants, asked is None
        self.pick = asked.pick if asked else None
        wants = self._read_request(view, asked or Outfit())
        self.confidence = _confidence(self.asked.confidence)
        self._read_time(view, asked.within if asked else None, seat)
        self._read_lines(view, wants, releases and self._uses_kept_list)
        self.is_past_due = party_day(view) >= self.due
        if self.is_past_due and not self._only_reports and len(self.held) < len(self.lines):
            raise Illegal(f"The list was due by {self.due_text}.", "Give a new deadline.", "within")
        self._read_money(view)
        wished = (pair for items in self.held.values() for pair in items)
        self.stores = Stores(view, self.wants, self.jobs.values(), wished)
        self._supply_costs: dict[OutfitTask, Fraction | None] = {}
        self.names = {r.id: r.name for r in [*view.workers(), *view.all(Stash), *view.all(Artisan)]}
        self.makers, self.basis = self._read_makers(view), basis_of(view)
        self.offers: dict[Way, tuple[Maker, Manner]] = {}

    def _read_request(self, view: View, asked: Outfit) -> list[Want]:
        """Return the wants. If the request continues the stored list, add that list's wants and options."""
        if self._uses_kept_list and not self.kept:
            raise Malformed(
                "Nothing is wanted, and no wish list is kept.", "Name what the party needs.", "wants"
            )
        wants, self.how_read = read_wish_list(view, asked.wants)
        options = {name: value for name, value in given(asked).items() if name not in ("add", "pick")}
        kept = [line.want for line in self.kept.lines] if self.kept else []
        self._is_extended = self._uses_kept_list or asked.add
        # A list that names a thing from the kept one is that list, edited.
        self._is_edited = bool({key(want.name) for want in kept} & {key(want.name) for want in wants})
        if self.kept and self._is_extended:
            cleared = asked.model_fields_set - {"wants", "within"}  # Given at its default, it is cleared.
            options = {
                name: value for name, value in self.kept.asked.items() if name not in cleared
            } | options
            options["wants"], wants = (*self.kept.asked.get("wants", ()), *asked.wants), kept + wants
            check_size(len(wants))
        self.asked = Outfit.model_validate(options)
        return wants

    def _read_time(self, view: View, within: Amount | None, seat: str) -> None:
        kept = self.kept
        is_live = kept is not None and party_day(view) < kept.due
        goes_on = self._uses_kept_list or (is_live and (self._is_extended or self._is_edited))
        self._keeps_time = goes_on and within is None
        self.due, self.until = (
            kept_deadline(view, kept) if kept and self._keeps_time else new_deadline(view, within, seat)
        )
        self.due_text, self.moved_from = deadline_text(view, Fraction(self.due)), ""
        if kept and goes_on and kept.due != self.due:
            self.moved_from = deadline_text(view, Fraction(kept.due))
        self.is_cut_short = view.closing is not None and view.closing < max(self.until.values(), default=ZERO)

    def _read_lines(self, view: View, wants: list[Want], releases: bool) -> None:
        kept = self.kept.lines if self.kept else ()
        holdings = Holdings(view, wants, kept, self.due)
        self.lines, self.held = holdings.lines, holdings.items
        self.left_behind = holdings.left_behind()
        self.on_order = {place for place, items in self.held.items() if view.on_order(items[0][0])}
        self.jobs = {job.id: job for job in view.jobs()}
        serving = {line.job for line in self.lines}
        own = [(self.jobs[n.job], n.want) for n in kept if n.job in self.jobs and not self._only_reports]
        had = {self.lines[place].want for place in self.held}
        self.needless = [job for job, want in own if job.id not in serving and want in had]
        self.released = [job for job, _ in own if job.queued and (releases or job in self.needless)]
        for job in self.released:
            del self.jobs[job.id]
            self.lines = [TrackedWant(want=line.want) if line.job == job.id else line for line in self.lines]
        self.open = [n for n, line in enumerate(self.lines) if not (line.job or line.item)]
        self.wants: list[Want] = [self.lines[n].want for n in self.open]

    def _read_money(self, view: View) -> None:
        outfitter, coins = self.outfitter, self.rules.coins
        articles = (view.pack.listed(want.name) for want in self.wants)
        self._can_make = [article is None or article.craftable for article in articles]
        self.sells = not (view.market and not view.market.sells)
        self.list_prices = [outfitter.price(view, line.want) for line in self.lines]
        self.prices = [
            coins.payable(price) if price is not None and self._can_buy(view, want) else None
            for want, price in ((self.lines[n].want, self.list_prices[n]) for n in self.open)
        ]
        self.what, self.worth = outfitter.funds(view)
        holders: list[Holder] = [*view.all(Stash), *view.all(Character)]
        self.purses = {h.id: coins.receivable(h.purse.get(self.what, ZERO)) * self.worth for h in holders}
        self.cash = {h.id: Fraction(coins.receivable(h.purse.get(COIN, ZERO))) for h in holders}
        self.stocks = {holder.id: outfitter.stock(view, holder) for holder in holders}
        with about("budget"):
            self.budget = None if self.asked.budget is None else Fraction(self.rules.money(self.asked.budget))
        kept = self.kept if self._is_extended or self._keeps_time else None
        jobs = [view.maybe(line.job) for line in kept.lines if line.job] if kept else []
        costs = [(job.id, outfitter.spent(view, job)) for job in jobs if isinstance(job, JobRecord)]
        self.spent = (kept.spent if kept else ZERO) + sum(cost for _, cost in costs)
        self.spent_on = dict(costs)

    def _can_buy(self, view: View, want: Want) -> bool:
        if (article := view.pack.listed(want.name)) and not article.for_sale and want.price is None:
            return False
        return self.sells and not want.make_only and self.outfitter.is_met_by_buying(view, want)

    def _hours(self, view: View, worker: Worker) -> Fraction:
        """Return the hours that someone can work before the deadline, and before any downtime ends."""
        end = self.until[worker.id] if view.closing is None else min(self.until[worker.id], view.closing)
        return max(end - view.spent_to(worker), ZERO) * view.pace(worker.id)

    def _read_makers(self, view: View) -> list[Maker]:
        characters, makers = view.all(Character), []
        artisans = [] if self._only_reports else view.here(Artisan)
        if len(characters) + len(artisans) > MAX_MAKERS and not self._only_reports:
            raise TooLarge(
                f"A plan is for at most {MAX_MAKERS} characters and artisans.", "Retire some first."
            )
        busy = {who for job in self.jobs.values() for who in job.people}
        free = [w for w in view.workers() if w.id not in busy and not self.asked.no_helpers]
        # In a long list every character has work enough of their own.
        free = [w for w in free if len(self.wants) <= MAX_WANTS or not isinstance(w, Character)]
        wanted = {line.job: line.want for line in self.lines}
        choices = view.bench.ruleset.read_choices(given(self.asked.choices))
        for character in characters:
            hours, pace, queue = self._hours(view, character), view.pace(character.id), []
            helpers = [
                w
                for w in free
                if w is not character and self._hours(view, w) >= hours and view.pace(w.id) >= pace
            ]
            for job in (job for job in self.jobs.values() if character.id in job.people):
                with suppress(Refusal):  # A job that cannot be rolled takes no time.
                    want = wanted.get(job.id) if job.owner == character.id else None
                    queue.append((job, self.outfitter.under_way(view, job, want, character.id)))
            helpers = [] if character.id in busy else helpers[:MAX_HELPERS]
            manners = [Manner([])]
            if self.wants and not self._only_reports:
                manners = self.outfitter.manners(view, character, self.wants, choices, helpers)
            first = view.spent_to(character) - view.settings.hour
            makers.append(Maker(character.id, character.name, hours, pace, first, manners, queue))
        return makers + [self._artisan(view, artisan) for artisan in artisans] + self._ordered(view)

    def _ordered(self, view: View) -> list[Maker]:
        """Return a dummy maker for the items on order, which take no time but may not come out as wanted."""
        orders: dict[str, Forecast] = {}
        for place, items in self.held.items():
            for item, _ in items:
                if item.commission and item.commission.job:
                    job, want = view.bench.ruleset.load(item.commission.job), self.lines[place].want
                    work_out = partial(self.outfitter.on_order, job, item.commission.choices, want)
                    orders[item.origin] = Keyed((item.commission.model_dump_json(), want), work_out)
        if not orders:
            return []
        nothing, one = [None] * len(self.wants), Fraction(1)
        manners, forecasts = [Manner(nothing)], list(orders.values())
        return [Maker("orders", "what is on order", one, one, ZERO, manners, fees=nothing, orders=forecasts)]

    def _artisan(self, view: View, artisan: Artisan) -> Maker:
        @cache
        def terms(want: Want) -> tuple[Offer | None, Fraction | None]:
            with suppress(Refusal):
                if not want.make_only and (price := self.outfitter.price(view, want)) is not None:
                    fee = artisan.fee_for(self.rules, price_of_work(view.pack, want.name, price))
                    return self.outfitter.commissioned(view, artisan, want), fee
            return None, None

        clients = {want.owner or Stash.kind for want in self.wants}
        hours = free_hours_before(view, artisan, self.due, *clients)
        found = [terms(want) for want in self.wants]
        first = (first_free_day(view, artisan, *clients) - self.day) * self.rules.calendar.day_hours
        manner, fees = Manner([offer for offer, _ in found]), [fee for _, fee in found]
        return Maker(artisan.id, artisan.name, hours, Fraction(1), first, [manner], fees=fees)

    def ahead(self, maker: Maker) -> list[tuple[JobRecord, Prospect]]:
        """Return the jobs already in a maker's queue. One that they only help with costs them no coin."""
        found = [(job, _prospect_of(forecast) or _NEVER) for job, forecast in maker.queue]
        return [(job, p if job.owner == maker.id else p.for_fee(0)) for job, p in found]

    def _task(self, maker: Maker, want: int) -> OutfitTask:
        if maker.fees:
            return OutfitTask(want, self.wants[want].owner or Stash.kind, is_commission=True)
        return OutfitTask(want, maker.id, is_commission=False)

    def _supply_cost(self, maker: Maker, want: int) -> Fraction | None:
        """Return what a maker's ingredients and tools cost for a want, or None if they cannot be had."""
        if not self.stores.recipes[want]:
            return ZERO if self._can_make[want] else None
        if (task := self._task(maker, want)) not in self._supply_costs:
            self._supply_costs[task] = self.stores.least_cost(task) if self._can_make[want] else None
        return self._supply_costs[task]

    def provision(self, plan: Plan) -> Provision:
        """Return how a plan's jobs get their ingredients and tools. What cannot be bought has first pick."""
        tasks = (self._task(self.makers[way.maker], want) for way, wants in plan for want in wants)
        needy = (task for task in tasks if self.stores.recipes[task.want])
        return self.stores.provide(sorted(needy, key=lambda task: (self.prices[task.want] is not None, task)))

    def learn_supply_costs(self, plan: Plan) -> bool:
        """Charge a plan's jobs what their supplies really cost together. Return whether any charge changed.

        The search prices each job alone, so two jobs may both have counted on the same ingredients.
        """
        costs = self.provision(plan).costs
        is_news = not costs.items() <= self._supply_costs.items()
        self._supply_costs |= costs
        return is_news

    def _way(self, number: int, maker: Maker, manner: Manner, people: list[str]) -> Way:
        prospects = [offer and _prospect_of(offer.forecast) for offer in manner.offers]
        if maker.fees:
            prospects = [
                p and p.for_fee(float(fee or 0)) for p, fee in zip(prospects, maker.fees, strict=True)
            ]
        opening = [offer and _prospect_of(offer.opening or offer.forecast) for offer in manner.offers]
        supplies = [self._supply_cost(maker, want) for want in range(len(prospects))]
        prospects, opening = (list(map(_with_supplies, each, supplies)) for each in (prospects, opening))
        ahead, wanted = self.ahead(maker), [line.job for line in self.lines]
        ours = [job.id in wanted and job.owner == maker.id for job, _ in ahead]
        # A job that is not wanted counts only as far as the maker must get through it.
        reach = max((n + 1 for n, is_ours in enumerate(ours) if is_ours), default=0)
        orders = [(_prospect_of(forecast) or _NEVER).in_exactly(0) for forecast in maker.orders]
        stock = manner.stock if manner.offers else self.stocks.get(maker.id, ZERO)
        way = Way(
            maker=number,
            people=(number, *([people.index(manner.helper)] if manner.helper else [])),
            hours=float(maker.hours),
            prospects=prospects,
            opening=opening if any(offer and offer.opening for offer in manner.offers) else None,
            ahead=(*(prospect for _, prospect in ahead), *orders),
            wanted=reach + len(orders),
            budgeted=tuple(p if mine else p.for_fee(0) for (_, p), mine in zip(ahead, ours, strict=True)),
            aside=sum(p.cost for (_, p), is_ours in zip(ahead, ours, strict=True) if not is_ours),
            stock=float(stock + (self.purses.get(maker.id, ZERO) if self._only_reports else 0)),
            supplies=[float(cost or 0) for cost in supplies],
            takes_fees=bool(maker.fees),
        )
        if orders:
            way = replace(way, budgeted=way.ahead)
        if manner.calmer:
            calm = manner._replace(offers=manner.calmer, calmer=None)
            way = replace(way, calmer=cache(lambda: self._way(number, maker, calm, people)))
        self.offers[way] = maker, manner
        return way

    @property
    def _people(self) -> list[str]:
        return list(dict.fromkeys([*(maker.id for maker in self.makers), *self.names]))

    def repriced(self, way: Way) -> Way:
        """Return a way with the latest costs of its ingredients and tools."""
        return self._way(way.maker, *self.offers[way], self._people)

    def problem(self, tick: Tick = lambda: None) -> Problem:
        """Return the planner's problem, or refuse a want that can be neither made nor bought."""
        people, ways = self._people, []
        for number, maker in enumerate(self.makers):
            for manner in maker.manners:
                tick()
                ways.append(self._way(number, maker, manner, people))
        coin = 0.0 if self._only_reports else float(sum(self.purses.values()))
        budget = None if self.budget is None else float(self.budget - self.spent)
        prices = (
            [] if self._only_reports else [price if price is None else float(price) for price in self.prices]
        )
        problem = Problem(prices, ways, coin, budget, float(self.rules.coins.payable(Fraction(1, 10**9))))
        if self.what != COIN and not self._only_reports:
            cash = float(sum(self.cash.values()))
            problem = replace(problem, coin=coin + cash, cash=cash)
        for want, number in zip(self.wants, range(len(prices)), strict=False):
            if prices[number] is None and not problem.prospects_of(number):
                has_maker = any(manner.offers[number] for maker in self.makers for manner in maker.manners)
                if has_maker and (rare := self.stores.not_for_sale(number)):
                    cause = f"Each {want.name} takes {listed(rare)}, and the party has too few to spare."
                    remedy = "Those are not for sale here. Find or make more first, or shorten the list."
                    raise Illegal(cause, remedy, "wants")
                why = "it cannot be bought" if self.sells else "nothing is sold here"
                cause = f"No one can make {want.name} as it is wanted, and {why}."
                raise Illegal(cause, "Plan it as one job to see why, or leave it off the list.", "wants")
        return problem


@lru_cache(maxsize=8192)
def _with_supplies(prospect: Prospect | None, cost: Fraction | None) -> Prospect | None:
    if prospect is None or cost is None:
        return None
    return prospect.costing_more(float(cost)) if cost else prospect
