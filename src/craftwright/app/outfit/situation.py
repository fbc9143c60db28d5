"""Where the party stands, as a plan needs it. It is read in a transaction, and worked out after that."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from math import ceil
from typing import Any, NamedTuple

from craftwright.app.outfit.request import Outfit
from craftwright.campaign.commands.outfit import basis_of
from craftwright.campaign.outfitter import Forecast, Manner, Offer
from craftwright.campaign.records import (
    ZERO,
    Artisan,
    Character,
    Holder,
    Item,
    JobRecord,
    Stash,
    Want,
    Wish,
    WishList,
    Worker,
)
from craftwright.campaign.view import View
from craftwright.campaign.wants import read_wish_list
from craftwright.core.errors import Illegal, Malformed, Refusal, TooLarge, about, quoted
from craftwright.core.names import key
from craftwright.core.numbers import exact
from craftwright.engine.distribution import Distribution
from craftwright.engine.options import given
from craftwright.engine.prospect import Joint, Prospect
from craftwright.planner.problem import Problem, Tick, Way
from craftwright.planner.small import MAX_WANTS

MAX_MAKERS, MAX_HELPERS, MAX_HOURS = 12, 8, 10_000
_NEVER = Prospect(Distribution.of([(1e9, 1.0)]), 0, 0, 0, 0, lambda: Joint([1e9], [0], [0]))


@lru_cache(maxsize=8192)
def _worked_out(forecast: Forecast) -> Prospect | None:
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


class Situation:
    """A wish list against the campaign as it stands.

    `lines` has each want with any item or job that already serves it, and `open` the places of the rest.
    With no request, it is the kept list just as it is, and nothing more is planned. If it `releases`, a
    kept list's jobs that have not been begun are planned afresh.
    """

    def __init__(self, view: View, asked: Outfit | None, releases: bool = True) -> None:
        self._releases = releases
        self.rules, self.day, self.outfitter = view.rules, view.settings.day, view.bench.outfitter
        self.kept: WishList | None = next(iter(view.all(WishList)), None)
        self._is_again, self._is_fixed = asked is None or not asked.wants, asked is None
        if self._is_again and not self.kept:
            raise Malformed(
                "Nothing is wanted, and no wish list is kept.", "Name what the party needs.", "wants"
            )
        earlier = self.kept.asked if self.kept and self._is_again else {}
        self.keeps_time = self._is_again and not (asked and asked.within)
        if asked:  # An option that is given at its default clears the kept one.
            cleared = asked.model_fields_set - {"wants", "within"}
            earlier = {name: value for name, value in earlier.items() if name not in cleared} | given(asked)
        self.asked = Outfit.model_validate(earlier)
        self.confidence = _confidence(self.asked.confidence)
        self._read_time(view)
        self._read_lines(view)
        self._read_money(view)
        self.names = {r.id: r.name for r in [*view.workers(), *view.all(Stash), *view.all(Artisan)]}
        self.makers, self.basis = self._read_makers(view), basis_of(view)
        self.offers: dict[Way, tuple[Maker, Manner]] = {}

    def _read_time(self, view: View) -> None:
        downtime, day = view.settings.downtime, self.rules.calendar.day_hours
        if self.keeps_time and self.kept:
            last = max(self.kept.until.values(), default=ZERO)
            self.until = {worker.id: self.kept.until.get(worker.id, last) for worker in view.workers()}
            self.due, self.hours, self.is_cut_short = self.kept.due, ZERO, False
            if view.settings.day >= self.due and not self._is_fixed:
                raise Illegal(f"The list was due on day {self.due:,}.", "Give a new deadline.", "within")
            return
        if self.asked.within is None and not downtime:
            raise Malformed("No deadline was given.", "Say how long there is, like “40 days”.", "within")
        with about("within"):
            within = self.asked.within or f"{downtime.days if downtime else 0} days"
            self.hours = self.rules.calendar.read_with_unit(within)
            if self.hours > MAX_HOURS:
                raise TooLarge(f"A plan looks at most {MAX_HOURS // day:,} days ahead.", "Plan it in parts.")
        self.until = {worker.id: view.deadline(worker, self.hours) for worker in view.workers()}
        self.is_cut_short = bool(downtime and downtime.days * day < self.hours)
        self.due = min(view.today + ceil(self.hours / day), self.day + downtime.days if downtime else 10**9)

    def _served(self, view: View, line: Wish) -> Wish | None:
        """A kept line as it stands, if its job is still going or its item is what was wanted."""
        job = view.maybe(line.job) if line.job else None
        if isinstance(job, JobRecord) and not job.gone:
            return line
        item = view.maybe((job.item if isinstance(job, JobRecord) else line.item) or "")
        is_good = isinstance(item, Item) and not item.gone and self.outfitter.fills(view, item, line.want)
        is_late = isinstance(item, Item) and (item.due or item.day + bool(job)) > self.due
        return line if is_good and not is_late else None

    def _read_lines(self, view: View) -> None:
        kept = list(self.kept.lines) if self.kept else []
        wants, self.how_read = [line.want for line in kept], list[str]()
        if not self._is_again:
            wants, self.how_read = read_wish_list(view, self.asked.wants)
        served = [line for line in kept if self._served(view, line)]
        jobs, self.released = {job.id: job for job in view.jobs()}, list[JobRecord]()
        if (
            self._is_again and self._releases and not self._is_fixed
        ):  # What has not been begun is planned afresh.
            self.released = [jobs.pop(n.job) for n in served if n.job in jobs and jobs[n.job].queued]
            served = [line for line in served if line.job not in [job.id for job in self.released]]
        spare = [
            job for job in jobs.values() if not (job.item or job.sell or job.id in [n.job for n in served])
        ]
        self.lines: list[Wish] = []
        for want in wants:
            line = next((line for line in served if line.want == want), None)
            like = (
                j
                for j in spare
                if key(j.name) == key(want.name) and want.owner in (None, j.recipient or j.owner)
            )
            if line:
                served.remove(line)
            elif not self._is_fixed and (job := next(like, None)):
                line = Wish(want=want, job=spare.pop(spare.index(job)).id)
            self.lines.append(line or Wish(want=want))
        self.jobs = jobs
        self.open = [n for n, line in enumerate(self.lines) if not (line.job or line.item)]
        self.wants: list[Want] = [self.lines[n].want for n in self.open]

    def _read_money(self, view: View) -> None:
        outfitter, coins = self.outfitter, self.rules.coins
        self.sells = outfitter.sells(view) and not (view.settings.market and not view.settings.market.sells)
        self.list_prices = [outfitter.price(view, line.want) for line in self.lines]
        self.prices = [
            coins.payable(price) if price is not None and self._can_buy(view, want) else None
            for want, price in ((self.lines[n].want, self.list_prices[n]) for n in self.open)
        ]
        self.what, self.worth = outfitter.funds(view)
        holders: list[Holder] = [*view.all(Stash), *view.all(Character)]
        self.purses = {h.id: -coins.payable(-h.purse.get(self.what, ZERO)) * self.worth for h in holders}
        self.stocks = {holder.id: outfitter.stock(view, holder) for holder in holders}
        with about("budget"):
            self.budget = None if self.asked.budget is None else Fraction(self.rules.money(self.asked.budget))
        kept = self.kept if self._is_again else None
        jobs = [view.maybe(line.job) for line in kept.lines if line.job] if kept else []
        self.spent = (kept.spent if kept else ZERO) + sum(outfitter.spent(view, job) for job in jobs if job)
        self.spent_on = {job.id: outfitter.spent(view, job) for job in jobs if job}

    def _can_buy(self, view: View, want: Want) -> bool:
        return self.sells and not want.make_only and self.outfitter.is_met_by_buying(view, want)

    def _hours(self, view: View, worker: Worker) -> Fraction:
        return max(self.until[worker.id] - view.spent_to(worker), ZERO) * view.pace(worker.id)

    def _read_makers(self, view: View) -> list[Maker]:
        characters, makers = view.all(Character), []
        artisans = view.all(Artisan) if self.sells and not self._is_fixed else []
        if len(characters) + len(artisans) > MAX_MAKERS and not self._is_fixed:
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
            if self.wants and not self._is_fixed:
                manners = self.outfitter.manners(view, character, self.wants, choices, helpers)
            first = view.spent_to(character) - view.settings.hour
            makers.append(Maker(character.id, character.name, hours, pace, first, manners, queue))
        return makers + [self._artisan(view, artisan) for artisan in artisans]

    def _artisan(self, view: View, artisan: Artisan) -> Maker:
        @cache
        def terms(want: Want) -> tuple[Offer | None, Fraction | None]:
            with suppress(Refusal):
                if not want.make_only and (price := self.outfitter.price(view, want)) is not None:
                    return self.outfitter.commissioned(view, artisan, want), artisan.fee_for(
                        self.rules, price
                    )
            return None, None

        hours, found = artisan.hours_before(view, self.due), [terms(want) for want in self.wants]
        first = (artisan.begins(view) - self.day) * self.rules.calendar.day_hours
        manner, fees = Manner([offer for offer, _ in found]), [fee for _, fee in found]
        return Maker(artisan.id, artisan.name, hours, Fraction(1), first, [manner], fees=fees)

    def ahead(self, maker: Maker) -> list[tuple[JobRecord, Prospect]]:
        """A maker's queue. The helper of another's job only gives it time."""
        found = [(job, _worked_out(forecast) or _NEVER) for job, forecast in maker.queue]
        return [(job, p if job.owner == maker.id else _for_fee(p, 0)) for job, p in found]

    def _way(self, number: int, maker: Maker, manner: Manner, people: list[str]) -> Way:
        prospects = [offer and _worked_out(offer.forecast) for offer in manner.offers]
        if maker.fees:
            prospects = [p and _for_fee(p, fee) for p, fee in zip(prospects, maker.fees, strict=True)]
        opening = [offer and _worked_out(offer.opening or offer.forecast) for offer in manner.offers]
        ahead, wanted = self.ahead(maker), [line.job for line in self.lines]
        ours = [job.id in wanted and job.owner == maker.id for job, _ in ahead]
        # A job that is not wanted counts only as far as the maker must get through it.
        reach = max((n + 1 for n, is_ours in enumerate(ours) if is_ours), default=0)
        stock = manner.stock if manner.offers else self.stocks.get(maker.id, ZERO)
        way = Way(
            maker=number,
            people=(number, *([people.index(manner.helper)] if manner.helper else [])),
            hours=float(maker.hours),
            prospects=prospects,
            opening=opening if any(offer and offer.opening for offer in manner.offers) else None,
            ahead=tuple(prospect for _, prospect in ahead),
            wanted=reach,
            aside=sum(p.cost for (_, p), is_ours in zip(ahead, ours, strict=True) if not is_ours),
            stock=float(stock + (self.purses[maker.id] if self._is_fixed else 0)),
        )
        if manner.calmer:
            calm = manner._replace(offers=manner.calmer, calmer=None)
            way = replace(way, calmer=cache(lambda: self._way(number, maker, calm, people)))
        self.offers[way] = maker, manner
        return way

    def problem(self, tick: Tick = lambda: None) -> Problem:
        people, ways = list(dict.fromkeys([*(maker.id for maker in self.makers), *self.names])), []
        for number, maker in enumerate(self.makers):
            for manner in maker.manners:
                tick()
                ways.append(self._way(number, maker, manner, people))
        coin = 0.0 if self._is_fixed else float(sum(self.purses.values()))
        budget = None if self.budget is None else float(self.budget - self.spent)
        prices = [] if self._is_fixed else [price if price is None else float(price) for price in self.prices]
        problem = Problem(prices, ways, coin, budget, float(self.rules.coins.payable(Fraction(1, 10**9))))
        for want, number in zip(self.wants, range(len(prices)), strict=False):
            if prices[number] is None and not problem.prospects_of(number):
                why = "it cannot be bought" if self.sells else "nothing is sold here"
                cause = f"No one can make {want.name} as it is wanted, and {why}."
                raise Illegal(cause, "Plan it as one job to see why, or leave it off the list.", "wants")
        return problem


@lru_cache(maxsize=8192)
def _for_fee(prospect: Prospect, fee: Fraction | int) -> Prospect:
    return prospect.for_fee(float(fee))
