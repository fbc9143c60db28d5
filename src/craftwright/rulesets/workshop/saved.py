"""A workshop job as it is stored. These classes let `WorkshopPlan` and `Hands` change without the format."""

from dataclasses import replace
from fractions import Fraction

from craftwright.core.model import Document, Exact, Label, Model
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import Activity, WorkshopPlan, check_plan
from craftwright.rulesets.workshop.rules.skill_test import ML, Gang, Hands


class SavedHands(Model):
    """The figures that a job's test uses. Each part of the `crew` is a head count and an ML."""

    skills: dict[Label, ML] = {}
    proxies: dict[Label, ML] = {}
    assistants: tuple[ML, ...] = ()
    crew: tuple[tuple[int, int | None], ...] = ()
    designer: dict[Label, ML] = {}
    stars: int | None = None
    modifier: int = 0
    shift: int = 0
    fate: bool = False

    @classmethod
    def of(cls, hands: Hands) -> "SavedHands":
        fields = {name: getattr(hands, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"crew": [(gang.count, gang.ml) for gang in hands.crew]})

    @property
    def hands(self) -> Hands:
        fields: Document = dict(self) | {"crew": tuple(Gang(count=n, ml=ml) for n, ml in self.crew)}
        return Hands.model_construct(**fields)


class WorkshopWork(Model):
    """What a job is for and what has been rolled, whether it is in a campaign or saved alone."""

    activity: Activity = "craft"
    article: WorkshopArticle
    hands: SavedHands
    options: dict[str, ML | None] = {}
    lost: int = 0
    item_count: int | None = None
    answers: dict[str, tuple[int, ...]] = {}

    def job_of(self, rules: WorkshopRules) -> WorkshopJob:
        plan = WorkshopPlan(
            rules, self.article, self.hands.hands, self.activity, self.options, self.lost, self.item_count
        )
        return job_for(plan, self.answers)


def work_fields(job: WorkshopJob) -> Document:
    fields = {
        name: getattr(job.plan, name) for name in ("activity", "article", "options", "lost", "item_count")
    }
    return fields | {"hands": SavedHands.of(job.plan.hands), "answers": job.answers}


class SavedWorkshopJob(WorkshopWork):
    rules: WorkshopRules
    ingredients_cost: Exact = Fraction(0)


def save(job: WorkshopJob) -> Document:
    trade = job.plan.article.trade
    rules = job.plan.rules.model_copy(update={"trades": {trade: job.plan.trade}})
    saved = SavedWorkshopJob(rules=rules, ingredients_cost=job.plan.ingredients_cost, **work_fields(job))
    return saved.model_dump(mode="json")


def load(document: Document) -> WorkshopJob:
    saved = SavedWorkshopJob.model_validate(document)
    plan = replace(saved.job_of(saved.rules).plan, ingredients_cost=saved.ingredients_cost)
    return job_for(check_plan(plan), saved.answers)


def upgrade_job(saved: Document) -> Document:
    hands = saved["plan"]["hands"]
    crew = [[gang["count"], gang["ml"]] for gang in hands["crew"]]
    return {**saved["plan"], "hands": hands | {"crew": crew}, "answers": saved["answers"]}
