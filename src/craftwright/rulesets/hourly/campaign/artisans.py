"""Artisans under the hourly rules. They have a proper shop, and take every Bad Thing as an injury."""

from fractions import Fraction
from math import ceil

from pydantic import Field

from craftwright.campaign.commands.commissions import BaseAddArtisan, BaseCommission, BaseEditArtisan
from craftwright.campaign.goods.stacks import Picked
from craftwright.campaign.state.view import View
from craftwright.campaign.work.stint import MAX_ROLLED_HOURS, too_many_hours
from craftwright.core.errors import Illegal
from craftwright.core.model import Document
from craftwright.engine.options import given
from craftwright.rulesets.hourly.campaign.party import MADE_WHOLE, Stats
from craftwright.rulesets.hourly.campaign.records import HourlyArtisan
from craftwright.rulesets.hourly.odds.chain import check_length, rough_hours
from craftwright.rulesets.hourly.options import HourlyChoices, priced_to_make
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan

_INJURY = ("injury",)


def artisan_job(view: View, artisan: HourlyArtisan, name: str, price: Fraction | None) -> HourlyJob:
    name, target = priced_to_make(view.pack, name, price)
    job = HourlyJob(HourlyPlan(view.rules, "craft", name, target, artisan.edu, artisan.dex, doubled=True))
    check_length(job, _INJURY)
    if rough_hours(job, _INJURY) > MAX_ROLLED_HOURS:
        raise too_many_hours("Order something smaller.", "price")
    return job


def promised_hours(job: HourlyJob, choices: Document) -> int:
    return max(ceil(round(rough_hours(job, _INJURY), 6)), 1)


class HourlyAddArtisan(Stats, BaseAddArtisan):
    examples = ["Osric --edu 2 --dex 2 --fee 1.5"]

    def traits(self, view: View, artisan: None) -> Document:
        return self.both(self.name)


class HourlyEditArtisan(Stats, BaseEditArtisan):
    def traits(self, view: View, artisan: HourlyArtisan) -> Document:
        return given(self, "edu", "dex")


class HourlyCommission(BaseCommission):
    choices: HourlyChoices = Field(default_factory=HourlyChoices)

    def standing_choices(self) -> Document:
        if self.choices.standing not in ((), _INJURY):
            raise Illegal("An artisan takes every Bad Thing as an injury.", "Leave it out.", "bad_thing")
        if goal := given(self.choices, "within_hours", "budget", "mint", "noise_price"):
            cause = "An artisan always works in the same way, and cannot aim for a goal."
            raise Illegal(cause, "Leave it out. The item comes as the dice fall.", next(iter(goal)))
        return super().standing_choices() | {"bad_thing": _INJURY}

    def article(self, job: HourlyJob) -> tuple[Document, Fraction]:
        return {"name": job.plan.name}, Fraction(job.plan.target)

    def mending(self, view: View, artisan: HourlyArtisan, picked: Picked) -> tuple[int, Document]:
        return view.rules.calendar.day_hours * picked.count, MADE_WHOLE
