"""The hourly ruleset, as the rest of Craftwright sees it. Its odds need NumPy, so they load on demand."""

from pathlib import Path

from craftwright.core.card import Figure
from craftwright.core.errors import Illegal, TooLarge
from craftwright.core.model import Report
from craftwright.engine.choices import Advice
from craftwright.engine.pack import Pack
from craftwright.engine.ruleset import Profits, Ruleset
from craftwright.rulesets.hourly import options, saved
from craftwright.rulesets.hourly.odds.chain import check_length, rough_hours
from craftwright.rulesets.hourly.odds.standing import BadThingChooser
from craftwright.rulesets.hourly.options import HourlyChoices, HourlyRolling, goal_of
from craftwright.rulesets.hourly.results import HourlyTally
from craftwright.rulesets.hourly.rules.figures import HourlyArticle, HourlyRules
from craftwright.rulesets.hourly.rules.job import HourlyJob, Step
from craftwright.rulesets.hourly.rules.wording import roll_working, step_text


class Hourly(Ruleset[HourlyJob, HourlyChoices, HourlyRules, HourlyArticle]):
    name = "hourly"
    summary = "a roll for each hour of work"
    folder = Path(__file__).parent
    first_character = "Mira --edu 1 --dex 2 --coin 500 --materials 300"
    advice_example = "bow --price 100 --done 60 --edu 1 --dex 2 --within 30 --mint"
    rules, article, choices = HourlyRules, HourlyArticle, HourlyChoices
    tasks, any_task = options.TASKS, options.AnyHourlyTask
    rolling, setup = HourlyRolling, options.HourlySetup

    goal = staticmethod(goal_of)
    chooser = staticmethod(BadThingChooser)
    save = staticmethod(saved.save)
    load = staticmethod(saved.load)
    upgrade_job = staticmethod(saved.upgrade_job)

    def tally(
        self, job: HourlyJob, choices: HourlyChoices, rolling: HourlyRolling, most_hours: int | None
    ) -> HourlyTally:
        if not rolling.outcomes:  # Named outcomes assume no dice, and are soon used up.
            check_length(job, choices.standing)
            if most_hours and rough_hours(job, ()) > most_hours:
                cause = f"Jobs of up to {most_hours:,} hours are played here."
                raise TooLarge(cause, "Play this one from the command line.")
        return HourlyTally(job, rolling.log)

    def forecast(self, job: HourlyJob, choices: HourlyChoices) -> Report:
        from craftwright.rulesets.hourly.odds.report import hourly_odds

        return hourly_odds(job, choices)

    def advise(self, job: HourlyJob, choices: HourlyChoices) -> Advice:
        from craftwright.rulesets.hourly.odds.advice import advise

        return advise(job, goal_of(job, choices), {})

    def profits(self, pack: Pack, stars: int | None = None, each: bool = False) -> Profits:
        from craftwright.rulesets.hourly.odds.summaries import profits

        if each or stars is not None:
            cause = "The hourly rules have no stars, and pay the same for every article."
            raise Illegal(cause, "Leave it out.", "each" if each else "stars")
        return profits(pack.rules)

    def question_working(self, job: HourlyJob) -> list[Figure]:
        return roll_working(job.plan)

    def progress(self, job: HourlyJob) -> float:
        return 1 - max(job.remaining, 0) / job.plan.target

    def step_text(self, job: HourlyJob, step: Step) -> str:
        return f"Hour {job.progress.hours}: {step_text(job.plan, step)}. {max(job.remaining, 0):,} to go"


RULESET = Hourly()
