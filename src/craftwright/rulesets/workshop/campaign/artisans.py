"""Artisans under the workshop rules. They work alone, in a workshop of their own."""

from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import Annotated, Any

from pydantic import Field

from craftwright.campaign.commands.commissions import BaseAddArtisan, BaseCommission, BaseEditArtisan
from craftwright.campaign.goods.stacks import Picked
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed
from craftwright.core.model import Document
from craftwright.core.signs import Step
from craftwright.engine.options import Option, given
from craftwright.rulesets.workshop.campaign.jobs import article_to_repair
from craftwright.rulesets.workshop.campaign.party import Skilled, read_stars
from craftwright.rulesets.workshop.campaign.records import WorkshopArtisan
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.odds.endings import endings, hours_and_means
from craftwright.rulesets.workshop.odds.mending import mending
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan, check_plan
from craftwright.rulesets.workshop.rules.skill_test import Hands

_STARS = Option("Their workshop's stars, 1 to 5. A new artisan's has 3.")
_LEAST_CHANCE = 0.01
"""An artisan turns down mending if an attempt is less likely than this to restore anything."""


def _job(view: View, artisan: WorkshopArtisan, article: WorkshopArticle, **terms: Any) -> WorkshopJob:
    """Return a job in an artisan's hands. `terms` are further fields of its `WorkshopPlan`."""
    plan = WorkshopPlan(view.rules, article, Hands(skills=artisan.skills), **terms)
    if plan.needs_workshop:
        plan = replace(plan, hands=Hands(skills=artisan.skills, stars=artisan.stars))
    return job_for(check_plan(plan))


def artisan_job(view: View, artisan: WorkshopArtisan, name: str, price: Fraction | None) -> WorkshopJob:
    article = Design().priced(price).article_in(view.pack, name)
    count = article.batch if view.rules.trades[article.trade].batch_size else None
    return _job(view, artisan, article, item_count=count)


def _whole_hours(mean: float) -> int:
    return max(ceil(round(mean, 6)), 1)


def promised_hours(job: WorkshopJob, choices: Document) -> int:
    read = WorkshopChoices.model_validate(choices)
    return _whole_hours(hours_and_means(job, read.fast, goal_of(job, read))[0].mean)


class _Figures(Skilled):
    stars: Annotated[int | Step | None, _STARS] = None

    def traits(self, view: View, artisan: WorkshopArtisan | None) -> Document:
        fields = {}
        if self.stars is not None:
            fields["stars"] = read_stars(view, self.stars, artisan.stars if artisan else None)
        if not (skills := self._skills(view, artisan.skills if artisan else {})):
            raise Malformed("An artisan needs a skill.", "Give one, like weaponcraft=72.", "skills")
        return fields | {"skills": skills}


class WorkshopAddArtisan(_Figures, BaseAddArtisan):
    examples = ["Osric --skill weaponcraft=80,metalcraft=70,mineralogy=50 --stars 4"]


class WorkshopEditArtisan(_Figures, BaseEditArtisan): ...


class WorkshopCommission(BaseCommission):
    choices: WorkshopChoices = Field(default_factory=WorkshopChoices)

    def standing_choices(self) -> Document:
        # Only the best use of the diamonds can serve a goal, so a goal asks for that.
        goal = given(self.choices, "within_hours", "quality", "per_day")
        if goal and self.choices.fast not in (None, "best"):
            cause = "An artisan who is told how many diamonds to spend cannot also aim for a goal."
            raise Illegal(cause, "Leave out one or the other.", "fast")
        return {"fast": "best" if goal else 0} | super().standing_choices()

    def article(self, job: WorkshopJob) -> tuple[Document, Fraction | None]:
        article = job.plan.article
        return {"name": article.name, "count": article.batch}, article.price

    def for_several(self, job: WorkshopJob) -> Any:
        plan = job.plan
        if not plan.trade.batch_size:
            return super().for_several(job)
        if not isinstance(self.count, int):
            raise Malformed("“all” is for mending.", "Give how many to make.", "count")
        return job_for(check_plan(replace(plan, item_count=self.count)))

    def mending(self, view: View, artisan: WorkshopArtisan, picked: Picked) -> tuple[int, Document]:
        article, choices = article_to_repair(view, picked.first), WorkshopChoices(**self.standing_choices())
        attempts = []  # A repair may restore only some points, so any smaller loss may need mending too.
        for lost in range(1, picked.first.lost + 1):
            job = _job(view, artisan, article, activity="repair", lost=lost, item_count=picked.count)
            attempts.append(endings(job, choices.fast, goal_of(job, choices)))
        chance = min(ends.chance(lambda result: result.restored) for ends in attempts)
        if chance < _LEAST_CHANCE or (whole := mending(attempts[-1], choices)) is None:
            raise Illegal(f"Mending {picked.label} is beyond {artisan.name}.", "Find a better artisan.", "by")
        return _whole_hours(whole.hours), {"lost": 0}
