"""The stored form of an hourly job, kept apart so that `HourlyPlan` and `Progress` are free to change."""

from dataclasses import replace
from fractions import Fraction

from craftwright.core.model import Document, Exact, Model
from craftwright.rulesets.hourly.rules.figures import HourlyRules, Stat
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan, Pending, Progress, Pursuit

_PROGRESS = ("hours", "work", "materials", "coin", "excelled", "marred", "pending")


class HourlyWork(Model):
    """What a job is for and how far it has come, whether it is in a campaign or saved alone."""

    activity: Pursuit
    target: int
    take_mint: bool = True
    hours: int = 0
    work: int = 0
    materials: int = 0
    coin: int = 0
    excelled: bool = False
    marred: bool = False
    pending: Pending = None

    def job_of(
        self, rules: HourlyRules, name: str, edu: int, dex: int, doubled: bool, edge: int
    ) -> HourlyJob:
        plan = HourlyPlan(rules, self.activity, name, self.target, edu, dex, doubled, self.take_mint)
        return HourlyJob(plan, Progress(edge=edge, **{field: getattr(self, field) for field in _PROGRESS}))


def progress_fields(progress: Progress) -> Document:
    return {field: getattr(progress, field) for field in _PROGRESS}


class SavedHourlyJob(HourlyWork):
    rules: HourlyRules
    name: str
    edu: Stat
    dex: Stat
    doubled: bool = False
    edge: int = 0
    ingredients_cost: Exact = Fraction(0)


def save(job: HourlyJob) -> Document:
    progress = {"edge": job.progress.edge, **progress_fields(job.progress)}
    plan = {name: getattr(job.plan, name) for name in SavedHourlyJob.model_fields if name not in progress}
    return SavedHourlyJob(**plan, **progress).model_dump(mode="json")


def load(document: Document) -> HourlyJob:
    saved = SavedHourlyJob.model_validate(document)
    job = saved.job_of(saved.rules, saved.name, saved.edu, saved.dex, saved.doubled, saved.edge)
    return HourlyJob(replace(job.plan, ingredients_cost=saved.ingredients_cost), job.progress)


def upgrade_job(saved: Document) -> Document:
    return {**saved["plan"], **saved.get("progress", {})}
