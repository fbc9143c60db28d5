"""One-off jobs: playing one, working out its odds and advice, and saving it as text."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from craftwright import rulesets
from craftwright.app.background.workers import in_worker
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Malformed, Refusal
from craftwright.core.model import Document, Report
from craftwright.core.needs import Answer, Need, Roll
from craftwright.engine.choices import Advice, BaseChoices
from craftwright.engine.driver import Answers, drive
from craftwright.engine.options import given, narrowed
from craftwright.engine.ruleset import Job

JOB_FORMAT, JOB_VERSION = "craftwright-job", 2
ChoicesLike = BaseChoices | Document | None


def _ran_out(cup: Cup, roll: Roll) -> Illegal:
    what = "outcomes" if cup.by_outcome else "dice"
    more = "more " if cup.faces else ""
    cause = f"The {what} ran out: the job needs {roll.dice} {more}{roll.reason}."
    return Illegal(cause, f"Add it to the {what}.", what)


@in_worker
def play(
    job: Job,
    *,
    choices: ChoicesLike = None,
    ask: Callable[[Any, Need], Answer] | None = None,
    watch: Callable[[Any, Any], None] | None = None,
    most_hours: int | None = None,
    **dice: Any,
) -> Report:
    """Play a job from where it stands to its end.

    Args:
        job: The job. It is not changed.
        choices: Standing choices, which answer the job's questions without asking anyone.
        ask: A callback for each roll or choice that is still open. It is given the job and the `Roll` or
            `Choice`, and returns the answer. Without it, an open choice takes its default.
        watch: A callback that is given the job and a record of what happened, after each step.
        most_hours: Refuse an hourly job that is expected to take longer than this.
        **dice: By default Craftwright rolls, and a `seed` makes its rolls repeatable. Otherwise give the
            faces as `dice`, name the `outcomes`, or set `real=True` to have `ask` supply each roll.

    Returns:
        An `HourlyResult` or a `WorkshopResult`, to match the job.

    Example:
        >>> cup = cw.hourly_craft("cup", 2, edu=1, dex=2)
        >>> cw.play(cup, dice="6,6").hours
        1
    """
    ruleset, defaulted = rulesets.of(job), set[str]()
    rolling, standing = narrowed(ruleset.rolling, dice, ruleset.name), ruleset.read_choices(choices)
    tally, cup = ruleset.tally(job, standing, rolling, most_hours), rolling.cup()

    def take_default(job: Job, need: Need) -> Answer:
        if isinstance(need, Roll):
            raise _ran_out(cup, need)
        defaulted.add(need.standing)
        return need.default

    def record(job: Job, step: object) -> None:
        tally.record(job, step)
        if watch:
            watch(job, step)

    answers = Answers(ruleset, cup, given(standing), ask or take_default)
    # Choices that do not fit the job are refused before any roll.
    ruleset.goal(job, standing)
    answers.chooser = ruleset.chooser(job, standing)
    job = drive(job, answers, record if watch else tally.record)
    cup.check_empty()
    return tally.result(job, any(defaulted))


def play_to_choice(job: Job, **dice: Any) -> Job:
    """Play these dice, and return the job at the first choice that has advice."""
    ruleset = rulesets.of(job)
    rolling = narrowed(ruleset.rolling, dice, ruleset.name)
    is_given = rolling.seed is not None or rolling.named_outcomes
    cup = rolling.cup() if is_given else Cup(rolling.dice, real=True)

    def default_unless_advised(job: Job, need: Need) -> Answer | None:
        return None if isinstance(need, Roll) or need.standing else need.default

    job = drive(job, Answers(ruleset, cup, {}, default_unless_advised), lambda *_: None)
    cup.check_empty("Only the dice up to the choice are needed.")
    return job


@in_worker
def forecast(job: Job, choices: ChoicesLike = None) -> Report:
    """Work out the exact odds of a job from where it stands.

    Args:
        job: The job, new or part-way through.
        choices: The standing choices to assume, and any goal, such as a deadline.

    Returns:
        An `HourlyOdds` or a `WorkshopOdds`, to match the job.

    Example:
        >>> bow = cw.hourly_craft("bow", "1 gp", edu=1, dex=2)
        >>> odds = cw.forecast(bow, cw.Choices(bad_thing="injury", within_hours=70))
        >>> round(odds.p_within, 2)
        0.4
    """
    return rulesets.of(job).forecast(job, rulesets.of(job).read_choices(choices))


@in_worker
def advise(job: Job, choices: ChoicesLike = None) -> Advice:
    """Say which Bad Thing to take, or how to split the diamonds.

    Args:
        job: A job that is waiting at a choice.
        choices: The goal to aim for, such as a deadline or a budget.

    Returns:
        The options, with the best first.

    Example:
        >>> bow = cw.hourly_craft("bow", "1 gp", edu=1, dex=2).advance([1, 2])
        >>> cw.advise(bow, cw.Choices(mint=True, budget=80)).best
        'injury'
    """
    return rulesets.of(job).advise(job, rulesets.of(job).read_choices(choices))


def dump_job(job: Job) -> str:
    """Save a job as text, so that it can be put away between messages.

    Args:
        job: The job, at any point.

    Returns:
        JSON that holds the job and its rules, for `load_job`.

    Example:
        >>> saved = cw.dump_job(cw.hourly_craft("bow", "1 gp", edu=1, dex=2))
        >>> print(cw.load_job(saved).need)
        Roll 2d6 for the hour
    """
    return json.dumps({"format": JOB_FORMAT, "version": JOB_VERSION, "job": rulesets.of(job).save(job)})


def load_job(text: str) -> Job:
    """Read a saved job.

    Args:
        text: What `dump_job` returned, in this release or an earlier one.

    Returns:
        The job, at the point where it was saved.
    """
    try:
        saved = json.loads(text)
        if "format" not in saved:  # Version 1 did not say what it was.
            ruleset = rulesets.named(saved["plan"]["rules"]["ruleset"])
            return ruleset.load(ruleset.upgrade_job(saved))
        if saved["version"] <= JOB_VERSION:
            return rulesets.named(saved["job"]["rules"]["ruleset"]).load(saved["job"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ValidationError, Refusal):
        raise Malformed("That is not a saved job.", "Give the text that dump_job returned.") from None
    raise Malformed("That job was saved by a newer Craftwright.", "Upgrade Craftwright.")
