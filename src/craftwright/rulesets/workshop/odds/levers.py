"""The table of changes, such as one more star or an assistant, that would help a job most."""

from collections.abc import Iterator
from dataclasses import replace

from craftwright.core.card import Table
from craftwright.core.errors import Refusal
from craftwright.core.names import key
from craftwright.core.numbers import signed
from craftwright.rulesets.workshop.odds.endings import Endings, endings
from craftwright.rulesets.workshop.options import WorkshopChoices, WorkshopGoal
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.job import Amount
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan, with_hands
from craftwright.rulesets.workshop.rules.skill_test import MAX_ML, Hands, least_to_assist

_ASSISTANT_ML = 50
# The least that is worth a tip: a share of the time or money, a chance, and points of quality.
_LEAST_SHARE, _LEAST_CHANCE, _LEAST_QUALITY = 0.01, 0.005, 0.02


def _changes(plan: WorkshopPlan) -> Iterator[tuple[str, Hands]]:
    hands, step, tested = plan.hands, plan.rules.test.index_step, plan.test.tested

    def changed(**fields: object) -> Hands:
        return hands.model_copy(update=fields)

    if plan.needs_workshop and plan.stars < plan.rules.masterwork.stars:
        yield "One more star", changed(stars=plan.stars + 1)
    if hands.crew:
        yield "Twice the crew", changed(crew=hands.crew * 2)
    if any(gang.ml for gang in hands.crew):
        own = hands.ml(plan.crew_skill)
        better = tuple(gang.model_copy(update={"ml": (gang.ml or own) + step}) for gang in hands.crew)
        yield f"+{step} to the crew's ML", changed(crew=better)
    ml = max(_ASSISTANT_ML, least_to_assist(plan.rules.test, hands.ml(tested)))
    yield f"An assistant of ML {ml}", changed(assistants=(*hands.assistants, ml))
    for skill in plan.test.every:
        field = "proxies" if hands.secondary(skill) != hands.ml(skill) else "skills"
        if 0 < (now := hands.secondary(skill)) <= MAX_ML - step:
            others = {name: level for name, level in getattr(hands, field).items() if key(name) != key(skill)}
            yield f"+{step} {skill}", changed(**{field: others | {skill: now + step}})


def _worth(ends: Endings) -> tuple[str, float, bool]:
    """Return the figure by which this kind of job is judged: its heading, its mean, and if it is money."""
    if ends.job.plan.trade.effect:
        return "Mean effect", ends.mean_gain, False
    if ends.value:
        return "Mean value", ends.value.mean, True
    if ends.job.plan.is_built and ends.materials:
        return "Mean saving", -ends.materials.mean, True
    return "Mean quality", ends.mean_gain, False


def levers(ends: Endings, choices: WorkshopChoices, goal: WorkshopGoal) -> Table | None:
    if ends.job.answers.keys() & {"test", "design"}:
        return None
    plan, (measure, worth, is_money), rows = ends.job.plan, _worth(ends), []
    apart: list[Amount] = [] if goal.hours is None else ["hours", "delay"]
    if goal.quality_change is not None or not ends.value:
        apart.append("quality")
    least = _LEAST_SHARE * abs(worth) if is_money else _LEAST_QUALITY
    for name, hands in _changes(plan):
        try:
            job = job_for(with_hands(plan, hands), ends.job.answers)
            changed = replace(endings(job, choices.fast, goal, apart), ahead=ends.ahead)
        except Refusal:
            continue
        chance = round((changed.chance_of(goal) or 0) - (ends.chance_of(goal) or 0), 9)
        more = round(_worth(changed)[1] - worth, 9)
        sooner = round(ends.hours.mean - changed.hours.mean, 9)
        if chance >= _LEAST_CHANCE or more > least or sooner > _LEAST_SHARE * ends.hours.mean:
            text = "+" * (more >= 0) + plan.rules.coins.show(more) if is_money else signed(more)
            points = signed(100 * chance)
            gain = f"{points} point" if points == "+1" else f"{points} points"
            cells = (name, f"{signed(-sooner)} h", text, *[gain] * goal.is_set)
            rows.append(((chance, more, sooner), cells))
    head = ("Change", "Mean time", measure, *["Goal"] * goal.is_set)
    ranked = tuple(cells for _, cells in sorted(rows, reverse=True))
    return Table("What would help most", head, ranked) if rows else None
