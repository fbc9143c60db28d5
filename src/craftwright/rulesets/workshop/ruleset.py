"""The workshop ruleset, as the rest of Craftwright sees it."""

from collections.abc import Iterable
from pathlib import Path

from craftwright.core.card import Figure
from craftwright.core.files import File, PathLike
from craftwright.core.model import Document
from craftwright.core.needs import Choice
from craftwright.engine.findings import Findings, QualityMeans
from craftwright.engine.ruleset import Chooser, Ruleset
from craftwright.rulesets.workshop import balance, catalogue, options, saved
from craftwright.rulesets.workshop.design import Design, WorkshopPack
from craftwright.rulesets.workshop.odds.advice import advise
from craftwright.rulesets.workshop.odds.endings import fast_choice
from craftwright.rulesets.workshop.odds.ranking import RankQuery
from craftwright.rulesets.workshop.odds.report import workshop_odds
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.results import WorkshopTally
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.build import BuildJob
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.wording import step_text

_DESIGNING = ("design", "design-shift", "insight")


class WorkshopRuleset(Ruleset[WorkshopJob, WorkshopChoices, WorkshopRules, WorkshopArticle]):
    name = "workshop"
    summary = "one test, with masterwork and repair"
    folder = Path(__file__).parent
    first_character = "Brand --skill weaponcraft=72 --coin 10s"
    advice_example = f"broadsword {options.SMITH} --stars 3 --dice 35 --per-day"
    rules, article, choices = WorkshopRules, WorkshopArticle, WorkshopChoices
    tasks = {"craft": options.WorkshopTask, "repair": options.RepairTask}
    any_task, queries = options.AnyWorkshopTask, {"rank": RankQuery}
    reads_foundry = True

    goal = staticmethod(goal_of)
    advise = staticmethod(advise)
    forecast = staticmethod(workshop_odds)
    profits = staticmethod(balance.profits)
    save = staticmethod(saved.save)
    load = staticmethod(saved.load)
    upgrade_job = staticmethod(saved.upgrade_job)
    step_text = staticmethod(step_text)
    entry = staticmethod(catalogue.entry)
    entry_table = staticmethod(catalogue.entry_table)
    article_card = staticmethod(catalogue.article_card)

    def chooser(self, job: WorkshopJob, choices: WorkshopChoices) -> Chooser:
        def choose(job: WorkshopJob, need: Choice) -> str | None:
            if need.standing and choices.fast is not None:
                return fast_choice(job, need, choices.fast, goal_of(job, choices))
            return None

        return choose

    def tally(self, job: object, choices: object, rolling: object, most_hours: object) -> WorkshopTally:
        return WorkshopTally()

    def question_working(self, job: WorkshopJob) -> list[Figure]:
        purpose = job.need and job.need.purpose
        if isinstance(job, BuildJob) and purpose in _DESIGNING:
            return job.design_test_working()
        return [job.plan.target.working, *(job.reading.working if "test" in job.answers else ())]

    def completed(self, pack: WorkshopPack, name: str, figures: Document) -> WorkshopArticle:
        return Design.model_validate(figures).article_in(pack, name)

    def read_foundry(
        self,
        sources: Iterable[File | PathLike],
        pack: WorkshopPack,
        quality_means: QualityMeans | None = None,
    ) -> Findings:
        from craftwright.rulesets.workshop.foundry import read_documents

        return read_documents(sources, pack, quality_means)


RULESET = WorkshopRuleset()
