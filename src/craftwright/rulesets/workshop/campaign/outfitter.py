"""The workshop rules in the party's plan."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import Any

from craftwright.campaign.outfitter import Forecast, Manner, Offer, Outfitter, promised
from craftwright.campaign.state.records import ZERO, Want, Worker
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import choices_document
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.model import Document, Keyed
from craftwright.engine.prospect import Prospect
from craftwright.rulesets.workshop.campaign import work
from craftwright.rulesets.workshop.campaign.artisans import artisan_job
from craftwright.rulesets.workshop.campaign.jobs import at_hand
from craftwright.rulesets.workshop.campaign.records import (
    WorkshopArtisan,
    WorkshopCharacter,
    WorkshopItem,
    WorkshopRecord,
)
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.odds.endings import Rates, design_left, endings
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.expense import ByComplexity
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan, check_plan, with_hands
from craftwright.rulesets.workshop.rules.skill_test import Hands
from craftwright.rulesets.workshop.saved import work_fields


def _prospect(
    job: WorkshopJob,
    choices: WorkshopChoices,
    want: Want | None,
    rates: Rates,
    worked: Fraction = ZERO,
    paid: Fraction = ZERO,
    only_design: bool = False,
) -> Prospect | None:
    """Return the job's remaining hours and cost, and its chance of filling the want, or None if refused."""
    try:
        ends = endings(job, choices.fast, goal_of(job, choices))
        least = goal_of(job, WorkshopChoices(quality=want.quality)).quality_change if want else None
    except Refusal:
        return None
    found, payable = [], job.plan.rules.coins.payable
    for result, chance in ends.results:
        hours = design_left(result, worked) if only_design else max(result.hours - worked, ZERO)
        cost = max(payable((result.materials or 0) - paid + rates.still_due(result, worked)), ZERO)
        is_sound = result.grade != "flawed" and not result.junk
        is_good = is_sound and (least is None or ends.gain(result) >= least)
        found.append((float(hours), float(cost), chance, is_good or want is None))
    return Prospect.of(found)


def _article(view: View, want: Want) -> WorkshopArticle | None:
    """Return the article to make for a want, or None if it is unlisted and can only be bought."""
    if want.price is not None and not view.pack.listed(want.name):
        return None
    price = want.price and f"{want.price} {view.rules.coins.symbol}"
    return Design().priced(price).article_in(view.pack, want.name)


class _Maker:
    """Works out one character's offers to make things. Plans and jobs are cached between helpers."""

    def __init__(self, view: View, maker: WorkshopCharacter, choices: WorkshopChoices) -> None:
        self._view, self._maker, self._choices, self._shops = view, maker, choices, at_hand(view)
        self._rough = cache(self._rough_plan)
        self._job = cache(self._planned_job)

    def _rough_plan(self, want: Want) -> WorkshopPlan | None:
        with suppress(Refusal):
            if article := _article(self._view, want):
                rules, hands = self._view.rules, Hands(skills=self._maker.skills, stars=1)
                # The plan counts one listed batch for each job, even where a job could make more.
                count = article.batch if rules.trades[article.trade].batch_size else None
                plan = check_plan(WorkshopPlan(rules, article, hands, item_count=count))
                return plan if job_for(plan).materials_due is not None else None
        return None

    def _planned_job(self, want: Want, stars: int | None, helper_ml: int | None) -> WorkshopJob | None:
        if plan := self._rough(want):
            changes: Document = {"stars": stars, "assistants": () if helper_ml is None else (helper_ml,)}
            with suppress(Refusal):
                return job_for(with_hands(plan, plan.hands.model_copy(update=changes)))
        return None

    def offer(self, want: Want, helper: Worker | None, is_hasty: bool, is_thrifty: bool) -> Offer | None:
        view, plan = self._view, self._rough(want)
        if plan is None:
            return None
        tested, shop, rate = plan.test.tested, None, ZERO
        if plan.needs_workshop:
            if not (shops := plan.trade.best_fitted(plan.article.trade, tested, self._shops)):
                return None
            shops.sort(key=lambda s: (s.rent, -s.stars))
            shop = max(shops, key=lambda s: s.stars) if want.quality and not is_thrifty else shops[0]
            rate = shop.rent / view.rules.calendar.day_hours
        fast = view.rules.masterwork.fast_diamonds if is_hasty and not want.quality else 0
        choices = self._choices if self._choices.fast is not None else WorkshopChoices(fast=fast)
        fields: Document = {"choices": {"fast": choices.fast}} | ({"workshop": shop.id} if shop else {})
        if plan.item_count:
            fields["count"] = plan.item_count
        terms = [f"at {shop.name}"] if shop else []
        stars = shop.stars if shop else None
        if helper and (job := self._job(want, stars, work.ml_of(view, helper.id, tested))):
            fields["assistants"], rate = [helper.id], rate + work.hourly_wages([helper], view.rules)
            terms.append(f"with {helper.name}")
        elif not (job := self._job(want, stars, None)):
            return None
        terms += ["diamonds on speed"] if choices.fast and not plan.is_built else []
        # The odds depend on skills only through the EML and Index, so many crafters share one cache key.
        rolled = job.plan.target.eml, job.plan.target.index, stars, plan.is_built and repr(job.plan.hands)
        like = view.in_force.rulebook, repr(plan.article), want.quality, rolled, choices.fast, rate
        forecast: Forecast = Keyed(like, partial(_prospect, job, choices, want, Rates(making=rate)))
        return Offer(fields, ", ".join(terms), forecast)


class WorkshopOutfitter(
    Outfitter[WorkshopJob, WorkshopRecord, WorkshopItem, WorkshopCharacter, WorkshopArtisan, WorkshopChoices]
):
    def resolved(self, view: View, want: Want) -> Want:
        if want.mint:
            raise Illegal(f"Under these rules {want.name} is never Mint.", "Ask for a quality, like (+1).")
        if want.price is not None and not view.pack.listed(want.name):
            return want
        article = view.pack.article(want.name, f"To buy something unlisted, give its price: {want.name}=12.")
        if want.quality and want.quality[0] != "+" and article.quality is None:
            raise Illegal(f"The base quality of {article.name} is unknown.", "Ask for a gain, like (+1).")
        return want.model_copy(update={"name": article.name, "count": article.batch})

    def qualities(self, view: View, name: str) -> dict[str, str]:
        article = view.pack.listed(name)
        if not (article and article.trade and view.rules.trades[article.trade].masterwork_rolls):
            return {}
        trade, most = view.rules.trades[article.trade], view.bench.ruleset.entry(view.rules, article).cap or 0
        # The cap counts successes. Each is a step for a wine or a lock, but quality is read from a table.
        if trade.has_quality and not isinstance(trade.expense, ByComplexity):
            most = view.rules.masterwork.quality[most]
        return {f"quality +{gain}": f"+{gain} or better" for gain in range(1, most + 1)}

    def price(self, view: View, want: Want) -> Fraction | None:
        price: Fraction | None = want.price if want.price is not None else view.pack.article(want.name).price
        return price

    def is_met_by_buying(self, view: View, want: Want) -> bool:
        article = view.pack.listed(want.name)
        return self._is_good_enough(want, article.quality if article else None, 0)

    def _is_good_enough(self, want: Want, quality: int | None, gain: int) -> bool:
        if want.quality is None:
            return True
        return gain >= int(want.quality) if want.quality[0] == "+" else (quality or 0) >= int(want.quality)

    def manners(
        self,
        view: View,
        maker: WorkshopCharacter,
        wants: Sequence[Want],
        choices: WorkshopChoices,
        helpers: Sequence[Worker],
    ) -> list[Manner]:
        offers, found = _Maker(view, maker, choices), list[Manner]()
        has_choice = any(want.quality for want in wants) and any(shop.rent for shop in at_hand(view))
        for helper in [None, *(helper for helper in helpers if getattr(helper, "count", 1) == 1)]:
            for is_thrifty in (False, True) if has_choice else (False,):
                hasty = [offers.offer(want, helper, True, is_thrifty) for want in wants]
                if helper is None or any(offer and "assistants" in offer.fields for offer in hasty):
                    calm = [offers.offer(want, helper, False, is_thrifty) for want in wants]
                    found.append(Manner(hasty, helper.id if helper else None, calmer=calm))
        return found

    def commissioned(self, view: View, artisan: WorkshopArtisan, want: Want) -> Offer | None:
        job = artisan_job(view, artisan, want.name, want.price)
        choices = WorkshopChoices(fast=0 if want.quality else view.rules.masterwork.fast_diamonds)
        forecast = self._forecast(view.in_force.rulebook, job, choices, want, Rates())
        standing = {"fast": choices.fast}
        return Offer({"choices": standing}, "", promised(view, job, standing, forecast))

    def on_order(self, job: WorkshopJob, choices: Document, want: Want) -> Prospect | None:
        return _prospect(job, WorkshopChoices.model_validate(choices), want, Rates())

    def _forecast(self, rulebook: str, job: WorkshopJob, *terms: Any) -> Forecast:
        return Keyed((rulebook, repr(work_fields(job)), repr(terms)), partial(_prospect, job, *terms))

    def under_way(self, view: View, record: WorkshopRecord, want: Want | None, who: str) -> Forecast:
        job = work.job_now(view, record)
        choices = WorkshopChoices.model_validate(choices_document(view, record))
        so_far = record.worked, record.paid + record.credit
        terms = choices, want, work.rates_of(view, record), *so_far, record.only_opens(who)
        forecast = self._forecast(record.rulebook, job, *terms)
        is_stuck = want and record.place and not view.is_at_hand(record.place)
        return replace(forecast, key=None, value=lambda: None) if is_stuck else forecast

    def spent(self, view: View, record: WorkshopRecord) -> Fraction:
        return record.cost

    def fills(self, view: View, item: WorkshopItem, want: Want) -> bool:
        gain = item.quality_change - item.lost
        return item.grade != "flawed" and self._is_good_enough(want, item.quality_now, gain)

    def could_fill(self, view: View, record: WorkshopRecord, want: Want) -> bool:
        article = work.job_now(view, record).plan.article
        is_too_cheap = want.price is not None and article.price is not None and article.price < want.price
        return article.batch >= want.count and not is_too_cheap
