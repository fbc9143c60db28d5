"""The hourly rules in the party's plan."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from craftwright.campaign.outfitter import Forecast, Manner, Offer, Outfitter, promised
from craftwright.campaign.state.records import COIN, MATERIALS, ZERO, Holder, Want, Worker
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal
from craftwright.core.model import Document, Keyed
from craftwright.engine.prospect import Prospect
from craftwright.rulesets.hourly.campaign.artisans import artisan_job
from craftwright.rulesets.hourly.campaign.records import (
    HourlyArtisan,
    HourlyCharacter,
    HourlyItem,
    HourlyRecord,
)
from craftwright.rulesets.hourly.campaign.work import is_doubled, job_now
from craftwright.rulesets.hourly.odds.chain import spent
from craftwright.rulesets.hourly.odds.prospect import prospect
from craftwright.rulesets.hourly.odds.report import plain_standing
from craftwright.rulesets.hourly.options import HourlyChoices, priced
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan, Progress

_CHEAP, _QUICK = ("injury",), ("tools",)


def _forecast(rulebook: str, job: HourlyJob, standing: Sequence[str], mint: bool, owed: int = 0) -> Forecast:
    plan, future = job.plan, job.progress.without_totals()
    rolled = plan.activity, plan.bonus, plan.doubled, plan.take_mint, job.remaining
    cache_key = rulebook, rolled, future, tuple(standing), mint, owed
    return Keyed(cache_key, partial(prospect, job, standing, mint, owed))


class HourlyOutfitter(
    Outfitter[HourlyJob, HourlyRecord, HourlyItem, HourlyCharacter, HourlyArtisan, HourlyChoices]
):
    def resolved(self, view: View, want: Want) -> Want:
        if want.quality:
            raise Illegal(f"Under these rules {want.name} has no quality.", "Ask for (mint) instead.")
        if want.price is None and not view.pack.articles:
            raise Illegal(f"{want.name} has no price.", f"Give it like {want.name}=60.")
        return want.model_copy(update={"name": priced(view.pack, want.name, want.price)[0]})

    def qualities(self, view: View, name: str) -> dict[str, str]:
        return {"mint": "Mint"}

    def price(self, view: View, want: Want) -> Fraction:
        return Fraction(priced(view.pack, want.name, want.price)[1])

    def is_met_by_buying(self, view: View, want: Want) -> bool:
        return not want.mint

    def funds(self, view: View) -> tuple[str, int]:
        return (COIN, 1) if view.is_friendly else (MATERIALS, view.rules.materials_price)

    def stock(self, view: View, holder: Holder) -> Fraction:
        if not view.is_friendly:
            return ZERO
        return holder.purse.get(MATERIALS, ZERO) * int(view.rules.materials_price)

    def manners(
        self,
        view: View,
        maker: HourlyCharacter,
        wants: Sequence[Want],
        choices: HourlyChoices,
        helpers: Sequence[Worker],
    ) -> list[Manner]:
        downtime, rulebook, rules = view.settings.downtime, view.in_force.rulebook, view.rules
        edge = 0 if view.jobs(maker.id) else maker.favour - maker.slight

        def offer(want: Want, standing: Sequence[str]) -> Offer:
            standing = [thing for thing in standing if thing != "mar" or not want.mint] or ["injury"]
            price = int(self.price(view, want))
            plan = HourlyPlan(rules, "craft", want.name, price, maker.edu, maker.dex, is_doubled(downtime))
            jobs = HourlyJob(plan), HourlyJob(plan, Progress(edge=edge))
            usual, first = (_forecast(rulebook, job, standing, want.mint) for job in jobs)
            fields = {"choices": {"bad_thing": standing}} | ({} if downtime else {"buy": True})
            return Offer(fields, f"Bad Things: {', then '.join(standing)}", usual, first if edge else None)

        standings: list[Sequence[str]] = [_CHEAP, _QUICK] if view.is_friendly else [_CHEAP]
        if choices.standing and "best" not in choices.standing:
            standings = [choices.standing]
        # Tools are mended with coin, so stock is not counted on where they may have to be.
        stock = self.stock(view, maker)
        return [
            Manner([offer(want, each) for want in wants], None, ZERO if "tools" in each else stock)
            for each in standings
        ]

    def commissioned(self, view: View, artisan: HourlyArtisan, want: Want) -> Offer | None:
        job = artisan_job(view, artisan, want.name, want.price)
        forecast = _forecast(view.in_force.rulebook, job, ["injury"], want.mint)
        return Offer({}, "", promised(view, job, {}, forecast))

    def on_order(self, job: HourlyJob, choices: Document, want: Want) -> Prospect | None:
        return prospect(job, choices["bad_thing"], want.mint)

    def under_way(self, view: View, record: HourlyRecord, want: Want | None, who: str) -> Forecast:
        job, crafter = job_now(view, record), view.get(HourlyCharacter, record.owner)
        owed = record.owed * job.plan.rules.materials_price
        if view.jobs(record.owner)[0].id == record.id:
            owed += crafter.tools_owed
        else:
            job = HourlyJob(job.plan, replace(job.progress, edge=0))
        standing = plain_standing(HourlyChoices.model_validate(record.choices_now), record.take_mint)
        return _forecast(record.rulebook, job, standing, bool(want and want.mint), owed)

    def spent(self, view: View, record: HourlyRecord) -> Fraction:
        return Fraction(spent(job_now(view, record)) - record.owed * view.rules.materials_price)

    def fills(self, view: View, item: HourlyItem, want: Want) -> bool:
        return item.conditions[0] == "mint" or (item.conditions[0] == "intact" and not want.mint)

    def least_price(self, view: View, want: Want) -> Fraction:
        return self.price(view, want)

    def could_fill(self, view: View, record: HourlyRecord, want: Want) -> bool:
        job = job_now(view, record)
        if want.mint and (job.progress.marred or not job.plan.take_mint):
            return False
        return job.plan.activity == "craft" and job.plan.target >= self.price(view, want)
