"""The odds of a workshop job, as a report."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from pydantic import Field, InstanceOf

from craftwright.core.calendar import show_hours
from craftwright.core.card import Bar, Card, Chart, Figure
from craftwright.core.errors import listed
from craftwright.core.numbers import counted, percent, precise_percent
from craftwright.engine.charts import chart, percentile_table, percentiles, time_chart
from craftwright.engine.distribution import Distribution
from craftwright.engine.odds_text import make_or_buy, time_figure, usual_amount, usual_time
from craftwright.engine.timing import GoalOdds, Odds
from craftwright.rulesets.workshop.odds.effects import (
    chance_of_full_effect,
    effect_chances,
    effect_facts,
    effect_prospects,
)
from craftwright.rulesets.workshop.odds.endings import Endings, endings
from craftwright.rulesets.workshop.odds.levers import levers
from craftwright.rulesets.workshop.odds.mending import Mending, mending
from craftwright.rulesets.workshop.options import Fast, WorkshopChoices, WorkshopGoal, goal_of
from craftwright.rulesets.workshop.rules.job import Result, WorkshopJob
from craftwright.rulesets.workshop.rules.wording import gains, is_nothing, job_name


class WorkshopOdds(Odds):
    """The odds of a workshop job. Each dictionary gives the chance of each value.

    `p_within` is the chance of meeting the deadline, and `p_goal` of also reaching any quality asked for.
    The `advised` figures assume that the advice on diamonds is followed. They are given if there is a goal
    and no split was chosen in advance.
    The `to_whole` figures add up a repair and all that must follow it. They are None if it may never end.
    A trade with an effect has no flawed, sound or masterwork result: `p_effect` and `p_nothing` add up to 1.
    """

    eml: int
    p_flawed: float
    p_sound: float
    p_masterwork: float
    p_mws: list[float]
    mean_hours: float
    mean_materials_d: float | None
    mean_wages_d: float
    mean_rent_d: float
    mean_value_d: float | None
    mean_profit_d: float | None
    mean_restored: float | None
    p_within: float | None
    p_goal: float | None
    p_goal_advised: float | None
    mean_hours_advised: float | None
    mean_value_advised_d: float | None
    can_be_whole: bool | None
    mean_attempts_to_whole: float | None
    mean_hours_to_whole: float | None
    mean_cost_to_whole_d: float | None
    p_quality_change: dict[int, float]
    p_modifier_change: dict[int, float]
    p_complexity: dict[int, float] | None
    p_restored: dict[int, float] | None
    count: int
    p_effect: dict[int, float] | None
    p_nothing: float
    p_may_be_dud: float
    p_full_effect: float | None
    hours_percentiles: dict[int, float]
    hours: InstanceOf[Distribution] = Field(exclude=True, repr=False)
    value: InstanceOf[Distribution] | None = Field(exclude=True, repr=False)
    profit: InstanceOf[Distribution] | None = Field(exclude=True, repr=False)


def _chances(spread: Distribution | None) -> dict[int, float] | None:
    return dict(zip(map(int, spread.values), spread.chances, strict=True)) if spread else None


def _mean(distribution: Distribution | None) -> float | None:
    return distribution.mean if distribution else None


def workshop_odds(
    job: WorkshopJob,
    choices: WorkshopChoices,
    wage: Fraction = Fraction(0),
    ahead: Distribution | None = None,
    rent: Fraction = Fraction(0),
    design_wage: Fraction = Fraction(0),
    ingredients: Fraction = Fraction(0),
) -> WorkshopOdds:
    goal, is_repair = goal_of(job, choices), job.plan.activity != "craft"
    ends = Endings(job, endings(job, choices.fast, goal).results, wage, ahead, rent, design_wage, ingredients)
    whole = mending(ends, choices) if is_repair else None
    advised = None
    if choices.fast is None and (goal.is_set or goal.per_day):
        # The bench will advise for this goal, so the card shows where that advice leads.
        advised, best = _with_split(ends, "best", goal), choices.model_copy(update={"fast": "best"})
        card, goal_odds = _card(advised, best, goal, mending(advised, best) if is_repair else None)
    else:
        card, goal_odds = _card(ends, choices, goal, whole)
    mws, restored = _chances(ends.of(lambda r: r.mws)) or {}, ends.of(lambda r: r.restored)
    return WorkshopOdds(
        card=card,
        goal_odds=goal_odds,
        name=job.plan.article.name,
        eml=job.plan.target.eml,
        p_flawed=_flawed(ends),
        p_sound=ends.chance(lambda r: r.grade == "sound"),
        p_masterwork=ends.chance(lambda r: r.grade == "masterwork"),
        p_mws=[mws.get(n, 0.0) for n in range(job.plan.rules.masterwork.diamonds + 1)],
        mean_hours=ends.hours.mean,
        mean_materials_d=_mean(ends.materials),
        mean_wages_d=_mean(ends.wages) or 0,
        mean_rent_d=_mean(ends.rents) or 0,
        mean_value_d=_mean(ends.value),
        mean_profit_d=_mean(ends.profit),
        mean_restored=_mean(restored),
        p_within=ends.chance_of(WorkshopGoal(goal.hours)),
        p_goal=ends.chance_of(goal),
        p_goal_advised=advised.chance_of(goal) if advised else None,
        mean_hours_advised=advised.hours.mean if advised else None,
        mean_value_advised_d=_mean(advised.value) if advised else None,
        can_be_whole=whole is not None if is_repair else None,
        mean_attempts_to_whole=whole.attempts if whole else None,
        mean_hours_to_whole=whole.hours if whole else None,
        mean_cost_to_whole_d=whole.coin if whole and ends.materials else None,
        p_quality_change=_chances(ends.of(lambda r: r.quality_change)) or {},
        p_modifier_change=_chances(ends.of(lambda r: r.modifier_change)) or {},
        p_complexity=_chances(ends.of(lambda r: r.complexity)),
        p_restored=_chances(restored),
        count=job.plan.count,
        p_effect=effect_chances(ends),
        p_nothing=ends.chance(lambda r: is_nothing(job.plan, r)),
        p_may_be_dud=ends.chance(lambda r: r.may_be_dud),
        p_full_effect=chance_of_full_effect(ends),
        hours_percentiles=percentiles(ends.hours),
        hours=ends.hours,
        value=ends.value,
        profit=ends.profit,
    )


def _with_split(ends: Endings, fast: Fast, goal: WorkshopGoal) -> Endings:
    return replace(ends, results=endings(ends.job, fast, goal).results)


def _assumption(ends: Endings, fast: Fast) -> str:
    """Say which split of diamonds the figures assume, or return "" if there is none to make."""
    if "fast" in ends.job.answers or ends.job.plan.is_built or not any(r.diamonds for r, _ in ends.results):
        return ""
    if fast == "best":
        return "following the advice on diamonds"
    return f"with up to {counted(fast, 'diamond')} on speed" if fast else "with no diamonds on speed"


def _goal_text(ends: Endings, goal: WorkshopGoal, assumed: str) -> str:
    rules = ends.job.plan.rules
    wanted, assumed = goal.text(rules), assumed and f", {assumed}"
    if chance := ends.chance_of(goal):
        return f"Chance to finish {wanted}: {percent(chance)}{assumed}."
    splits: list[Fast] = ["best", *range(rules.masterwork.fast_diamonds + 1)]
    if could := max(_with_split(ends, fast, goal).chance_of(goal) or 0 for fast in splits):
        return f"It cannot be finished {wanted}{assumed}; with the best split the chance is {percent(could)}."
    return f"It cannot be finished {wanted}, whatever the dice."


def _whole_text(ends: Endings, whole: Mending | None) -> str:
    rules = ends.job.plan.rules
    if whole is None:
        return "Repairs like this can never make it whole."
    parts = [counted(whole.attempts, "attempt"), rules.calendar.roughly(whole.hours)]
    parts += [rules.coins.show(whole.coin)] if whole.coin else []
    unknown = "" if ends.materials else ", besides materials of unknown cost"
    return f"To make it whole takes {listed(parts)} on average{unknown}."


def _charts(ends: Endings, money: Callable[[float], str]) -> tuple[Chart, ...]:
    """Return the job's charts, leaving out any that has the same shape as an earlier one."""
    plan, materials = ends.job.plan, ends.materials
    charts = [] if plan.is_built else [_result_chart(ends)]
    charts += [time_chart(ends.hours, plan.rules.calendar)] if len(ends.hours.values) > 1 else []
    # If the cost never varies, a chart of profit would only repeat the chart of results.
    if materials and len(materials.values) > 1:
        for name, spread in ("Cost", materials), ("Profit", ends.profit):
            if spread and len(spread.values) > 1:
                charts.append(chart(name, plan.rules.coins.symbol, spread, text=money))
    shapes: dict[tuple[float, ...], Chart] = {}
    for drawn in charts:
        shapes.setdefault(tuple(sorted(round(bar.chance, 9) for bar in drawn.bars)), drawn)
    return tuple(shapes.values())


def _facts(ends: Endings) -> tuple[Figure, ...]:
    plan, coins = ends.job.plan, ends.job.plan.rules.coins
    facts = [time_figure(ends.hours, plan.rules.calendar)]
    if cost := ends.cost:
        parts = {"materials": ends.materials, "wages": ends.wages, "rent": ends.rents}
        paid = [
            f"{usual_amount(part, coins)} in {name}" for name, part in parts.items() if part and part.mean
        ]
        label = "Cost to make" if plan.activity == "craft" else "Cost"
        facts.append(Figure(label, usual_amount(cost, coins), listed(paid) if paid[1:] else ""))
    if plan.activity != "craft":
        return tuple(facts)
    if price := _price(ends):
        facts.append(Figure("Price to buy", coins.show(price)))
    if plan.trade.effect:
        worth = [Figure("Worth when made", usual_amount(ends.value, coins))] if ends.value else []
        return (*facts, *effect_facts(ends, plan.trade.effect), *worth)
    if not plan.is_built:
        facts.append(Figure("Chance of above-ordinary quality", percent(ends.finer)))
        if flawed := _flawed(ends):
            facts.append(Figure("Chance of a flaw", percent(flawed)))
    if ends.value:
        label = "Worth when made" if plan.is_built else "Worth, counting its quality"
        how = "This is an average over every result. Fine work is worth more than the price of ordinary work"
        facts.append(Figure(label, usual_amount(ends.value, coins), "" if plan.is_built else how))
    return tuple(facts)


def _flawed(ends: Endings) -> float:
    return ends.chance(lambda result: result.grade == "flawed")


def _price(ends: Endings) -> Fraction | None:
    expense = ends.job.plan.rules.known_expense(ends.job.plan.article)
    return expense.price if expense else None


def _card(
    ends: Endings, choices: WorkshopChoices, goal: WorkshopGoal, whole: Mending | None
) -> tuple[Card, GoalOdds | None]:
    plan, hours, value, profit = ends.job.plan, ends.hours, ends.value, ends.profit
    coins, calendar, materials = plan.rules.coins, plan.rules.calendar, ends.materials
    lead, assumed, goal_odds = _lead(ends), _assumption(ends, choices.fast), None
    if plan.activity != "craft":
        lead = f"{_whole_text(ends, whole)} {lead}"
    if (chance := ends.chance_of(goal)) is not None:
        goal_odds = GoalOdds(chance=chance, is_only_a_deadline=goal.quality_change is None, lead_without=lead)
        lead += f" {_goal_text(ends, goal, assumed)}"
    elif goal.per_day and assumed:
        lead += f" That is {assumed}."

    def money(amount: float) -> str:
        return coins.show(Fraction(f"{amount:.4f}"))

    columns = {"Time": (hours, lambda amount: calendar.show(Fraction(f"{amount:.2f}")))}
    sums = {"Cost": materials if plan.is_built else None, "Value": value, "Profit": profit}
    columns |= {name: (d, money) for name, d in sums.items() if d}
    notes = [f"All figures are reckoned {assumed}."] if assumed else []
    whose = "crew average" if plan.hands.crew and not plan.is_under_master else "ML"
    index = Figure("Index", str(plan.target.index), f"the tens of the {whose} in {plan.test.tested}")
    working = [plan.target.working, index]
    if plan.activity == "craft" and not plan.is_built:
        if not plan.trade.effect:
            cap, why = plan.cap
            working.append(Figure("Cap", str(cap), why))
        if not value:
            notes.append("Its price is unknown, so value and profit are left out.")
    if design := plan.design_target:
        working.append(replace(design.working, label="Design EML"))
    if others := [test for test in plan.rules.tests_of(plan.article) if test.tested != plan.test.tested]:
        notes.append(f"This is the {plan.test} test. It may also be made by {listed(others, 'or')}.")
    working += _mean_working(ends)
    tables = (percentile_table(columns), *filter(None, [levers(ends, choices, goal)]))
    title = f"Odds: {job_name(plan)}"
    card = Card(title, lead, _facts(ends), tuple(working), _charts(ends, money), tables, tuple(notes))
    return card, goal_odds


def _mean_working(ends: Endings) -> list[Figure]:
    """Show each mean as the sum of its likeliest cases."""
    coins, figures = ends.job.plan.rules.coins, []
    means = {"time": ends.hours, "materials": ends.materials, "wages": ends.wages, "rent": ends.rents}
    means["value"] = ends.value
    for name, spread in means.items():
        if spread and spread.mean:
            text: Callable[[float], str] = show_hours if name == "time" else coins.plain
            cases = sorted(zip(spread.chances, spread.values, strict=True), reverse=True)
            terms = [f"{precise_percent(chance)} × {text(value)}" for chance, value in cases[:4]]
            rest = [counted(len(cases) - 4, "rarer case")] if cases[4:] else []
            how = " + ".join(terms + rest) if cases[1:] else "whatever the dice"
            figures.append(Figure(f"Mean {name}", text(spread.mean), how))
    if profit := ends.profit:
        days = ends.hours.mean / ends.job.plan.rules.calendar.day_hours
        how = "value − materials − wages" if ends.wage or ends.design_wage else "value − materials"
        how += " − ingredients" if ends.ingredients else ""
        how += " − rent" if ends.rent else ""
        figures.append(Figure("Mean profit", coins.plain(profit.mean), how))
        how = f"mean profit ÷ {counted(days, 'day')}"
        figures.append(Figure("Profit a day", coins.plain(profit.mean / days), how))
    return figures


def _lead(ends: Endings) -> str:
    plan, cost, price = ends.job.plan, ends.cost, _price(ends)
    coins, time = plan.rules.coins, usual_time(ends.hours, plan.rules.calendar)
    costs = f", and costs {usual_amount(cost, coins)}" if cost and cost.mean else ""
    if plan.activity != "craft":
        mended = ends.chance(lambda r: r.restored == plan.lost)
        return f"One attempt takes {time}{costs}. Its chance to mend it fully is {percent(mended)}."
    if ends.job.answers:
        lead = f"The whole job takes {time}{costs}."
    elif cost and price:
        lead = make_or_buy(cost.mean + ends.ingredients, price, time, coins)
    else:
        lead = f"Making it takes {time}{costs}."
    if plan.trade.effect:
        return f"{lead} {effect_prospects(ends, plan.trade.effect)}"
    if not plan.is_built and (flawed := _flawed(ends)) >= 0.5:
        lead += " But it will be flawed." if flawed > 1 - 1e-12 else " But it will probably be flawed."
    return lead


def _result_chart(ends: Endings) -> Chart:
    plan, chances = ends.job.plan, dict[str, float]()

    def rank(result: Result) -> tuple[int, ...]:
        return -result.junk, ends.gain(result), result.modifier_change, result.grade != "flawed"

    for result, chance in sorted(ends.results, key=lambda ending: rank(ending[0])):
        made = ", ".join(gains(plan, result)) or ("junk" if result.junk else "plain")
        made = "nothing" if is_nothing(plan, result) else made
        label = made if result.restored is None else str(result.restored)
        chances[label] = chances.get(label, 0) + chance
    axis = "Result" if plan.activity == "craft" else "Points restored"
    return Chart(
        "Effect" if plan.trade.effect else "Quality", axis, tuple(Bar(*pair) for pair in chances.items())
    )
