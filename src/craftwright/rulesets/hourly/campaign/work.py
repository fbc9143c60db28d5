"""Working on an hourly job in a campaign, and paying for it from the crafter's materials and coin."""

import shlex
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from math import ceil, sqrt

from craftwright.campaign.commands.goods import draw
from craftwright.campaign.goods.supplies import is_being_made_for, lack_of_supplies, take_ingredients
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import Event
from craftwright.campaign.state.records import COIN, MATERIALS, Downtime
from craftwright.campaign.state.view import View
from craftwright.campaign.work.stint import Halt, Stint, too_many_hours
from craftwright.core.errors import Illegal, Refusal, listed
from craftwright.core.model import Document, Keyed
from craftwright.core.numbers import counted
from craftwright.rulesets.hourly.campaign.aftermath import record_noise
from craftwright.rulesets.hourly.campaign.records import HourlyCharacter, HourlyItem, HourlyRecord, Source
from craftwright.rulesets.hourly.odds.chain import hours_at_two_paces, rough_hours
from craftwright.rulesets.hourly.odds.standing import BadThingChooser
from craftwright.rulesets.hourly.rules.figures import MAX_EDGE, HourlyRules
from craftwright.rulesets.hourly.rules.job import Attempt, HourlyJob, Progress, Step
from craftwright.rulesets.hourly.rules.stock import suits
from craftwright.rulesets.hourly.rules.wording import caption, step_text
from craftwright.rulesets.hourly.saved import progress_fields

_SAMPLE_PRICE = 6_000


def is_doubled(downtime: Downtime | None) -> bool:
    """Return whether a downtime doubles work, as one with a friendly community and proper tools does."""
    return bool(downtime and downtime.friendly and downtime.tools)


def job_now(view: View, record: HourlyRecord) -> HourlyJob:
    """Build the job from its record, with the crafter's present stats and the present downtime."""
    crafter, doubled = view.get(HourlyCharacter, record.owner), is_doubled(view.settings.downtime)
    if record.place:
        doubled &= view.get(Source, record.place).in_community
    name = view.name(record.place or record.item or "") if record.activity != "craft" else record.name
    edge = crafter.favour - crafter.slight
    return record.job_of(view.rulebook(record.rulebook), name, crafter.edu, crafter.dex, doubled, edge)


def job_on_the_calendar(view: View, record: HourlyRecord) -> HourlyJob:
    """Like `job_now`, but any doubling of work ends when the crafter's downtime does."""
    job, hours_left = job_now(view, record), view.hours_left(view.get(HourlyCharacter, record.owner))
    return job if hours_left is None else job.doubled_for(int(hours_left))


def progress_text(rules: HourlyRules, record: HourlyRecord, done: HourlyRecord | Progress) -> str:
    if record.activity == "gather":
        return f"{done.hours} of {counted(record.target, 'hour')}, {rules.coins.show(done.work)} gathered"
    if record.activity == "gather-amount":
        return f"{done.work:,} of {rules.coins.show(record.target)} gathered"
    return f"{min(done.work, record.target):,} of {rules.coins.show(record.target)}"


def made_fields(job: HourlyJob) -> Document:
    """Return the fields of the item that a finished job has made."""
    return {
        "name": job.plan.name,
        "value": job.plan.target,
        "conditions": ("mint",) if job.mint else ("intact",),
        "amateurish": not job.progress.excelled,
    }


def crafted_fields(job: HourlyJob) -> Document:
    """Return `made_fields`, with a note of how a character crafted the item."""
    marred = ", and marred" if job.progress.marred else ""
    return made_fields(job) | {"how": f"Crafted {_spent(job)}{marred}"}


def logged_as(step: Step) -> tuple[str, tuple[int, ...] | str, str | None]:
    """Return what the log keeps of a step: the kind of event, the answer, and any roll's outcome."""
    if isinstance(step, Attempt):
        return "roll", step.faces or step.outcome, step.outcome
    return "noise" if step.thing == "noise" else "mishap", step.faces or step.thing, None


def _spent(job: HourlyJob) -> str:
    return f"in {counted(job.progress.hours, 'hour')} for {job.plan.rules.coins.show(job.progress.cost)}"


class Means:
    """A crafter's materials, coin and debts while they work on one job.

    `lots` are the kinds of material that the job may use, in the order in which they are spent.
    Payments add up in `moves` until `write_moves`, since one command may roll thousands of hours.
    """

    def __init__(self, view: View, record: HourlyRecord, buy: bool | None = None) -> None:
        self.crafter, self.record = view.get(HourlyCharacter, record.owner), record
        self._view = view
        self.rules: HourlyRules = view.rulebook(record.rulebook)
        self.purse = Counter({what: int(amount) for what, amount in self.crafter.purse.items()})
        self.owed, self.tools_owed = record.owed, self.crafter.tools_owed
        self.moves: Counter[tuple[str, str]] = Counter()
        restricted = sorted(self.purse.keys() - {COIN, MATERIALS})
        if record.activity == "craft":
            restricted = [
                s for s in restricted if s in record.allowed or suits(view.get(Source, s).suits, record.name)
            ]
        source = view.get(Source, record.place) if record.place else None
        self.yield_lot = source.id if source and source.suits else MATERIALS
        self.lots = list(dict.fromkeys([*restricted, self.yield_lot, MATERIALS]))
        downtime, self._price = view.settings.downtime, int(view.rules.materials_price)
        self._buys = view.is_friendly and buy is not False and bool(downtime or buy or record.buys)
        self._could_buy = view.is_friendly and (not downtime or buy is False)
        self._source_is_away = view.why_not_here(source) if source else ""
        self.lacks_supplies = lack_of_supplies(view, record)

    @property
    def stock(self) -> int:
        return sum(self.purse[lot] for lot in self.lots)

    def can_pay(self, amount: int) -> bool:
        """Return whether the crafter has this amount of materials, or can buy what is missing."""
        if self.purse[MATERIALS] >= amount:
            return True
        return (amount - self.stock) * self._price <= (self.purse[COIN] if self._buys else 0)

    def move(self, what: str, amount: int, why: str) -> None:
        self.purse[what] += amount
        self.moves[what, why] += amount

    def write_moves(self, draft: Draft) -> None:
        """Apply the payments so far to the crafter's purse, with what comes in before what goes out."""
        for (what, why), amount in sorted(self.moves.items(), key=lambda move: move[1] < 0):
            draft.move(self.crafter.id, what, amount, why)
        self.moves.clear()

    def pay(self, amount: int, why: str) -> None:
        """Spend materials, using restricted ones first. Buy any that are missing."""
        if self.purse[self.lots[0]] >= amount:
            self.move(self.lots[0], -amount, why)
            return
        if (short := amount - self.stock) > 0:
            self.move(COIN, -short * self._price, why)
            self.move(MATERIALS, short, "bought")
        for lot, part in draw(self.purse, self.lots, amount).items():
            self.move(lot, -part, why)

    def settle(self) -> list[str]:
        """Pay whatever debts from Bad Things the crafter can. Return a phrase for each payment."""
        paid, coins = [], self.rules.coins
        if 0 < self.tools_owed <= self.purse[COIN]:
            self.move(COIN, -self.tools_owed, "tools")
            paid.append(f"{coins.show(self.tools_owed)} to repair the tools")
            self.tools_owed = 0
        # What a gatherer's stock cannot cover comes out of later yield.
        amount = self.owed if self.record.activity == "craft" else min(self.owed, self.stock)
        if amount and self.can_pay(amount):
            self.pay(amount, "waste")
            self.owed -= amount
            paid.append(f"{coins.show(amount)} for wasted materials")
        return paid

    def hindrance(self, job: HourlyJob | None = None) -> Refusal | None:
        """Return why the next hour cannot be worked, or None. Pass `job` if it is newer than the record."""
        if self._source_is_away:
            return Illegal(self._source_is_away, "The gathering goes on when the party is back.")
        if self.lacks_supplies:
            return self.lacks_supplies
        lack = self.tools_owed - self.purse[COIN]
        has_materials = self.record.activity != "craft" or self.can_pay(self.owed + self.rules.attempt_cost)
        if lack <= 0 and has_materials:
            return None
        name, title, coins = self.crafter.name, self.record.title, self.rules.coins
        if lack > 0:
            remedy = f"Find {coins.show(lack)} more in coin."
            if short := self.shortfall(job):
                remedy += f" The rest of {title} then needs about {coins.show(short)} more in materials."
            return Illegal(f"{name}'s tools need {coins.show(self.tools_owed)} of repairs.", remedy)
        cause, short = f"{name} has no materials for {title}.", self.shortfall(job)
        if self.owed:
            owed = coins.show(self.owed)
            cause = f"{name} owes {owed} of wasted materials on {title}, and has too little to go on."
        cause += f" The rest of it needs about {coins.show(short)} more in materials."
        remedy, to_type = f"{'Buy, gather' if self._could_buy else 'Gather'} or salvage some.", ""
        if self._buys:
            coin = coins.show(short * self._price + lack)
            remedy = f"There is not the coin to buy them: find about {coin} more, or gather or salvage."
        if unsuited := [lot for lot in sorted(self.purse.keys() - {COIN, *self.lots}) if self.purse[lot]]:
            sources = [self._view.get(Source, lot) for lot in unsuited]
            for source in sources:
                stock = coins.show(self.purse[source.id])
                cause += f" The {stock} from {source.name} suits only {listed(source.suits)}."
            if known := [source.name for source in sources if not source.gone]:
                remedy += " Or, if the GM agrees, change the job to allow that stock."
                to_type = f"That is `job {self.record.number} --allow {shlex.quote(known[0])}`."
        return Illegal(cause, remedy, to_type=to_type)

    def unpaid(self, job: HourlyJob) -> dict[str, str]:
        """Return the Bad Things that the crafter cannot safely afford, each with the reason."""
        name, coins, prices = self.crafter.name, self.rules.coins, self.rules.bad_things
        found, spare = {}, self.purse[COIN] - self.tools_owed
        # Coin counts here whether or not this order buys, since the crafter may yet.
        lacking = self.shortfall(job) * self.rules.materials_price
        if prices.tools_cost > spare:
            found["tools"] = f"{name} has not the {coins.show(prices.tools_cost)} in coin, so work would stop"
        elif prices.tools_cost + lacking > spare:
            found["tools"] = f"{name} would then be short of materials to finish"
        most = prices.waste_dice.size * prices.waste_dice.sides
        if self.record.activity != "craft":
            return found
        if not self.can_pay(self.owed + most):
            found["waste"] = f"{name} cannot cover up to {coins.show(most)} of materials, so work could stop"
        elif self.shortfall(job, most, unlucky=True) * self.rules.materials_price > spare:
            found["waste"] = f"{name} could then be short of materials to finish"
        return found

    def shortfall(self, job: HourlyJob | None, more: int = 0, *, unlucky: bool = False) -> int:
        """Estimate the materials that the crafter lacks to finish a craft, if every Bad Thing is an injury.

        `unlucky` allows for slow dice. The spread of a job's hours grows as their square root.
        """
        if self.record.activity != "craft":
            return 0
        job = job or job_on_the_calendar(self._view, self.record)
        to_go = self._hours_at_one_pace(job)
        if doubled_hours := job.progress.doubled_hours:
            to_go = hours_at_two_paces(doubled_hours, to_go, self._hours_at_one_pace(job.undoubled()))
        if unlucky:
            to_go += 2 * sqrt(max(to_go, 0))
        hours = max(ceil(to_go), 1)
        return max(self.owed + more + hours * self.rules.attempt_cost - self.stock, 0)

    def _hours_at_one_pace(self, job: HourlyJob) -> float:
        """Estimate the hours left if the job's conditions never change. Return 0 if it would never end."""
        return job.remaining * _pace(Keyed((self.record.rulebook, job.plan.bonus, job.plan.doubled), job))


@lru_cache(maxsize=256)
def _pace(job: Keyed[HourlyJob]) -> float:
    """Return the mean hours for each unit of work, in a long job whose Bad Things are injuries."""
    long_job = HourlyJob(replace(job.value.plan, target=_SAMPLE_PRICE))
    return 0 if long_job.plan.why_hopeless() else rough_hours(long_job, ("injury",)) / _SAMPLE_PRICE


class HourlyLabour:
    """One stint's work on one job. Each roll is logged at once, and the records are changed at the end."""

    def __init__(self, draft: Draft, record: HourlyRecord, stint: Stint) -> None:
        self._draft, self._record, self._stint = draft, record, stint
        self._means = Means(draft, record, stint.order.options.get("buy"))
        self._crafter, self._job = self._means.crafter, job_on_the_calendar(draft, record)
        self._prefix = f"{self._crafter.name}, {record.title}, hour "
        self._room = int(stint.room(Fraction(stint.session.rolls_left)))
        self._slight, self._favour = self._crafter.slight, self._crafter.favour
        self._hours, self._day = 0, stint.day(self._crafter)
        self._day_length = draft.day_hours(self._crafter)
        self._first_day = draft.settings.day
        elapsed = draft.spent_to(self._crafter) - draft.settings.hour
        self._first_hour = int(elapsed * draft.pace(record.owner))
        self._halt: Halt | None = None
        self._last_roll: tuple[Event, Step] | None = None
        self._step_text = cache(partial(step_text, self._job.plan))

    def work(self) -> Halt | None:
        chooser = partial(BadThingChooser, unpaid=self._means.unpaid)
        job, need = self._stint.drive(self._job, self._record_step, self._ready, chooser)
        if self._last_roll:  # The bench shows only this roll, and a caption on each would swell the log.
            event, step = self._last_roll
            event.caption = caption(job.plan, step)
        self._update_records(job.progress)
        if halt := Halt(need=need) if need else self._halt:
            return halt
        self._finish(job)
        return None

    def _ready(self, job: HourlyJob) -> bool:
        """Pay any debts, and return whether the next step can be taken. If not, set `_halt`."""
        means = self._means
        if (means.owed or means.tools_owed) and (paid := means.settle()):
            self._note("payment", f"{self._crafter.name} pays {' and '.join(paid)}.")
        if job.progress.pending or job.remaining <= 0:
            return True
        if self._hours == self._room:
            capped = self._hours == self._stint.session.rolls_left and self._hours != self._stint.hours
            self._halt = Halt(too_many_hours("Work again to go on.")) if capped else Halt()
        elif refusal := means.hindrance(job) or (None if self._hours else job.plan.why_hopeless()):
            waits = refusal is means.lacks_supplies and is_being_made_for(self._draft, self._record)
            self._halt = Halt(refusal, waits=waits)
        elif self._record.recipe.ingredients and not self._record.has_ingredients:
            take_ingredients(self._draft, self._record)
            self._record = self._draft.get(HourlyRecord, self._record.id)
        return self._halt is None

    def _record_step(self, job: HourlyJob, step: Step) -> None:
        was, now, means = self._job.progress, job.progress, self._means
        kind, answer, outcome = logged_as(step)
        if isinstance(step, Attempt):
            day = self._first_day + (self._first_hour + self._hours) // self._day_length
            if day != self._day and any(means.moves.values()):
                done = progress_text(means.rules, self._record, was)
                self._note("day", f"{self._crafter.name} ends the day on {self._record.title}: {done}.")
            self._day, self._hours, self._slight, self._favour = day, self._hours + 1, 0, 0
            if self._record.activity == "craft":
                means.pay(now.materials - was.materials, "materials")
            else:
                means.move(means.yield_lot, step.work, "gathered" if self._record.place else "salvaged")
        else:
            means.owed += now.materials - was.materials
            means.tools_owed += now.coin - was.coin
            self._slight = min(self._slight + was.edge - now.edge, MAX_EDGE)
            if kind == "noise":
                record_noise(self._draft, self._record, 1, self._day)
        self._job = job
        text = f"{self._prefix}{now.hours}: {self._step_text(step)}."
        self._stint.log(kind, text, answer, self._day, outcome)
        if outcome or step.faces:
            self._last_roll = self._draft.events[-1], step

    def _note(self, kind: str, text: str, hours: int = 0, number_hint: str = "") -> None:
        self._means.write_moves(self._draft)
        who, job = self._crafter.id, self._record.id
        self._draft.note(
            kind, text, who, job=job, day=self._day, hours=Fraction(hours), number_hint=number_hint
        )

    def _update_records(self, progress: Progress) -> None:
        draft, record, means, crafter = self._draft, self._record, self._means, self._crafter
        draft.change(crafter, slight=self._slight, favour=self._favour, tools_owed=means.tools_owed)
        queued = record.queued and not self._hours
        draft.change(record, owed=means.owed, queued=queued, **progress_fields(progress))
        if self._hours:
            self._stint.spend([crafter], Fraction(self._hours))
            self._stint.session.rolls_left -= self._hours
            if record.item:
                item = draft.get(HourlyItem, record.item)
                draft.change(item, pool=(item.pool or 0) - (progress.work - record.work))
            text = f"{crafter.name} works {counted(self._hours, 'hour')} on {record.title}"
            self._note("stint", f"{text}: {progress_text(means.rules, record, progress)}.", self._hours)
        if self._halt == Halt():
            self._halt = self._stint.held_up()

    def _finish(self, job: HourlyJob) -> None:
        draft, record, progress, coins = self._draft, self._record, job.progress, job.plan.rules.coins
        text, made, hint = f"{self._crafter.name} finishes {record.title}", record.item, ""
        if record.activity == "craft":
            item = draft.add(
                HourlyItem,
                **crafted_fields(job),
                owner=record.recipient or record.owner,
                maker=record.owner,
                day=self._day,
            )
            look = "sound but amateurish" if item.amateurish else "intact"
            text += f": {'Mint' if job.mint else look}, {_spent(job)}."
            made, hint = item.id, f" It is item {item.number}."
        else:
            if record.item:
                draft.change(draft.get(HourlyItem, record.item), gone=True)
            text += f", with {coins.show(progress.work)} of materials."
        draft.change(record, gone=True, item=made)
        self._note("finish", text + hint, number_hint=hint)
