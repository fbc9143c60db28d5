"""Artisans under the workshop rules. They work alone, in a workshop of their own."""

from fractions import Fraction
from typing import Annotated

from pydantic import Field

from craftwright.campaign.commands.commissions import (
    BaseAddArtisan,
    BaseCommission,
    BaseEditArtisan,
    Handiwork,
    Play,
)
from craftwright.campaign.stacks import Picked
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Malformed
from craftwright.core.model import Document
from craftwright.core.signs import Step
from craftwright.engine.options import Option, given
from craftwright.rulesets.workshop.campaign.jobs import article_to_repair
from craftwright.rulesets.workshop.campaign.party import Skilled, read_stars
from craftwright.rulesets.workshop.campaign.records import WorkshopArtisan, WorkshopItem
from craftwright.rulesets.workshop.campaign.work import made_fields
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.options import WorkshopChoices
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import Activity, WorkshopPlan, plan_for
from craftwright.rulesets.workshop.rules.skill_test import Hands

_MOST_ATTEMPTS = 200


def _job(
    view: View,
    artisan: WorkshopArtisan,
    article: WorkshopArticle,
    activity: Activity,
    lost: int = 0,
    count: int | None = None,
) -> WorkshopJob:
    hands = Hands(skills=artisan.skills)
    if WorkshopPlan(view.rules, article, hands, activity).needs_workshop:
        hands = Hands(skills=artisan.skills, stars=artisan.stars)
    return job_for(plan_for(view.rules, article, hands, activity, {}, lost, count))


def artisan_job(view: View, artisan: WorkshopArtisan, name: str, price: Fraction | None) -> WorkshopJob:
    return _job(view, artisan, Design().priced(price).article_in(view.pack, name), "craft")


class _Figures(Skilled):
    stars: Annotated[int | Step | None, Option("Their workshop's stars, 1 to 5. A new artisan's has 3.")] = (
        None
    )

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

    def standing(self) -> Document:
        # Only the best use of the diamonds can serve a goal, so a goal asks for that.
        goal = given(self.choices, "within_hours", "quality", "per_day")
        if goal and self.choices.fast not in (None, "best"):
            cause = "An artisan who is told how many diamonds to spend cannot also aim for a goal."
            raise Illegal(cause, "Leave out one or the other.", "fast")
        return {"fast": "best" if goal else 0} | super().standing()

    def article(self, job: WorkshopJob) -> tuple[str, Fraction | None]:
        return job.plan.article.name, job.plan.article.price

    def made(self, job: WorkshopJob, play: Play) -> Handiwork:
        done, article = play(job), job.plan.article
        return Handiwork(done.result.hours, made_fields(done) | {"name": article.name})

    def check_can_mend(self, view: View, artisan: WorkshopArtisan, item: WorkshopItem) -> None:
        _job(view, artisan, article_to_repair(view, item), "repair", item.lost)

    def mended(self, view: View, artisan: WorkshopArtisan, picked: Picked, play: Play) -> Handiwork:
        item = picked.first
        article, lost, hours = article_to_repair(view, item), item.lost, Fraction(0)
        for _ in range(_MOST_ATTEMPTS):
            result = play(_job(view, artisan, article, "repair", lost, picked.count)).result
            lost, hours = lost - result.restored, hours + result.hours
            if not lost:
                return Handiwork(hours, {"lost": 0})
        raise Illegal(f"Mending {picked.label} is beyond {artisan.name}.", "Find a better artisan.", "by")
