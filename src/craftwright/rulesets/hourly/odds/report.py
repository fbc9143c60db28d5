"""The odds of an hourly job, as a report."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from pydantic import Field, InstanceOf

from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import TooLarge
from craftwright.core.numbers import counted, percent, precise_percent, show
from craftwright.engine.charts import chart, percentile_table, percentiles, time_chart
from craftwright.engine.distribution import Distribution
from craftwright.engine.odds_text import make_or_buy, time_figure, usual_amount, usual_time
from craftwright.engine.timing import GoalOdds, Odds
from craftwright.rulesets.hourly.odds.advisor import Advisor, obstacle
from craftwright.rulesets.hourly.odds.chain import check_length, hour_cost, rough_hours
from craftwright.rulesets.hourly.odds.followed import BestForecast, is_quick
from craftwright.rulesets.hourly.odds.forecast import Forecast, with_simplest_pace
from craftwright.rulesets.hourly.options import HourlyChoices, HourlyGoal, goal_of
from craftwright.rulesets.hourly.rules.figures import OUTCOMES
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.hourly.rules.wording import hourly_title, roll_working

# Past this many hours, each tip's chance of the goal would take longer than the odds themselves.
_TIP_CHANCES_WITHIN = 150
# Past this many hours, following the advice under a budget takes seconds, so "best" must ask for it.
_ADVISED_WITHIN = 150
# A tip is shown if it improves a mean by this share, or the chance of the goal by this much.
_WORTH_A_TIP = 0.02


class HourlyOdds(Odds):
    """The odds of the rest of a job. `p_within` is for the deadline and budget; `p_goal` adds Mint.

    With no standing choice the figures are for injuries. The `advised_` ones are for following the advice.
    """

    mean_hours: float
    mean_cost_cp: float
    mean_gained_cp: float | None
    p_mint: float
    p_within: float | None
    p_goal: float | None
    impossible: str | None
    advised_p_goal: float | None = None
    advised_mean_hours: float | None = None
    advised_mean_cost_cp: float | None = None
    hours_percentiles: dict[int, float]
    cost_percentiles: dict[int, float]
    hours: InstanceOf[Distribution] = Field(exclude=True, repr=False)
    cost: InstanceOf[Distribution] = Field(exclude=True, repr=False)
    gained: InstanceOf[Distribution] | None = Field(exclude=True, repr=False)


def plain_standing(choices: HourlyChoices, take_mint: bool) -> tuple[str, ...]:
    """Return the Bad Things to assume in quick estimates, with "best" replaced by the usual cheapest."""
    usual = ("injury",) if take_mint else ("mar", "injury")
    return tuple(thing for named in choices.standing for thing in (usual if named == "best" else (named,)))


def taking(standing: Sequence[str]) -> str:
    """Return a standing choice in words, like `taking mar, then injury`."""
    return f"taking {', then '.join(standing) or 'injury'}"


def follows_advice(job: HourlyJob, choices: HourlyChoices) -> bool:
    """Whether a job's odds are shown for following the advice."""
    return "best" in choices.standing or (not choices.standing and goal_of(job, choices).is_set)


def advised(
    job: HourlyJob, choices: HourlyChoices, barred: Collection[str], ahead: Distribution | None = None
) -> BestForecast | None:
    """Return the odds of following the advice, or None if the job is too large for that."""
    goal, job = goal_of(job, choices), with_simplest_pace(job, ahead)
    if ahead and job.progress.doubled_hours:  # The advice would depend on when the job gets its turn.
        return None
    if not choices.standing and goal.budget is not None and rough_hours(job, ["tools"]) > _ADVISED_WITHIN:
        return None
    with suppress(TooLarge):
        advisor = Advisor(job, goal, choices.standing or ["best"], barred)
        return BestForecast(job, advisor, ahead)
    return None


def advised_if_quick(
    job: HourlyJob, choices: HourlyChoices, barred: Collection[str], ahead: Distribution | None
) -> BestForecast | None:
    """Return the odds of following the advice, if the job follows it and they are quick to work out.

    Every screen of a campaign uses this rule, since the status forecasts each job after every roll.
    """
    if follows_advice(job, choices) and is_quick(with_simplest_pace(job, ahead), goal_of(job, choices)):
        return advised(job, choices, barred, ahead)
    return None


def chance_of_mint(
    job: HourlyJob, choices: HourlyChoices, barred: Collection[str], ahead: Distribution | None
) -> float:
    """Return the `p_mint` of a campaign's job, in a small part of the time that its full odds take."""
    best = advised_if_quick(job, choices, barred, ahead) if choices.standing else None
    plain = Forecast(job, plain_standing(choices, job.plan.take_mint), goal_of(job, choices), ahead=ahead)
    return (best or plain).p_mint


def _assumption(job: HourlyJob, choices: HourlyChoices, followed: bool, is_queued: bool) -> str:
    if followed:
        return "following the advice"
    usual = taking(plain_standing(choices, job.plan.take_mint))
    if not follows_advice(job, choices):
        return usual
    if is_queued and job.progress.doubled_hours:
        return f"{usual} (the best choice is not known until the work ahead is done)"
    return f"{usual}, as the job is too large for the odds of following the advice"


def hourly_odds(
    job: HourlyJob,
    choices: HourlyChoices,
    ahead: Distribution | None = None,
    barred: Collection[str] = (),
    means: tuple[str, int] | None = None,
    ingredients: Fraction = Fraction(0),
) -> HourlyOdds:
    """Work out a job's odds, and the card that explains them.

    Args:
        job: The job as it stands.
        choices: Its goal, and the Bad Things to take.
        ahead: The hours of the work that its crafter does first.
        barred: The Bad Things that its crafter cannot afford.
        means: In a campaign, its crafter's name and wealth in coin.
        ingredients: The value of its ingredients.
    """
    plan, goal, standing = job.plan, goal_of(job, choices), choices.standing
    check_length(job, standing)
    if means:
        best = advised_if_quick(job, choices, barred, ahead)
    else:
        best = advised(job, choices, barred, ahead) if follows_advice(job, choices) else None
    plain = Forecast(job, plain_standing(choices, plan.take_mint), goal, ahead=ahead)
    # The card shows `forecast`. The report's fields follow the advice only if the player chose "best".
    forecast, as_chosen = best or plain, best if best and standing else plain
    hours, cost, gained = forecast.hours, forecast.cost, forecast.work if plan.activity == "gather" else None
    impossible, assumed = obstacle(job, goal), _assumption(job, choices, bool(best), bool(ahead))
    p_goal = 0.0 if impossible else forecast.p_goal
    coins, calendar = plan.rules.coins, plan.rules.calendar
    facts = _facts(job, hours, cost, gained)
    lead = _lead(job, hours, cost, gained, ingredients + plan.ingredients_cost)
    if plan.ingredients_cost:
        facts.append(Figure("Ingredients", plan.rules.coins.show(plan.ingredients_cost)))
    if plan.activity == "craft":
        how = "Mint is the finest condition, and needs a complete success and no marring"
        facts.append(Figure("Chance of Mint (best condition)", percent(forecast.p_mint), how))
    goal_odds, comparison, shortage = None, [], ""
    if means and (enough := cost.at_most(means[1])) < 0.99:
        shortage = f" {_shortage(means[0], coins.show(means[1]) if means[1] else '', enough)}"
    if p_goal is not None:
        wanted = goal.text(plan.rules)
        text = f"Chance to finish {wanted}: {percent(p_goal)}, {assumed}."
        if impossible:
            text = f"It cannot be finished {wanted}. {impossible}"
        only_time = not goal.mint and goal.budget is None
        goal_odds = GoalOdds(chance=p_goal, is_only_a_deadline=only_time, lead_without=lead + shortage)
        lead += f" {text}"
        if as_chosen is not forecast and not impossible:
            figures = f"{percent(as_chosen.p_goal or 0)}, for about {coins.show(as_chosen.cost.mean)}"
            comparison.append(Figure("With injuries only", figures))
    lead += shortage
    columns = {"Time": (hours, lambda h: calendar.show(int(h))), "Cost": (cost, lambda c: coins.show(int(c)))}
    charts = [time_chart(hours, calendar)]
    if gained:
        columns["Yield"], charts = (gained, columns["Cost"][1]), [chart("Yield", coins.symbol, gained)]
    if len(cost.values) > 1 and abs(cost.mean - hours.mean * hour_cost(job)) > 1e-9 * cost.mean:
        charts.append(chart("Cost", coins.symbol, cost))
    notes = (f"When a roll brings a Bad Thing, these odds assume {assumed}.",)
    title = f"Odds: {hourly_title(plan)}"
    averages = _mean_working(job, hours.mean, cost.mean)
    working = *roll_working(plan), _hour_working(job), *averages, *comparison
    tables = percentile_table(columns), *_tips(job, choices, goal, ahead)
    salvaged = float(job.remaining) if plan.activity != "craft" else None
    return HourlyOdds(
        card=Card(title, lead, tuple(facts), working, tuple(charts), tables, notes),
        goal_odds=goal_odds,
        name=plan.name,
        mean_hours=as_chosen.hours.mean,
        mean_cost_cp=as_chosen.cost.mean,
        mean_gained_cp=as_chosen.work.mean if gained else salvaged,
        p_mint=as_chosen.p_mint,
        p_within=0.0 if obstacle(job, replace(goal, mint=False)) else as_chosen.p_within,
        p_goal=0.0 if impossible else as_chosen.p_goal,
        impossible=impossible,
        advised_p_goal=p_goal if best else None,
        advised_mean_hours=hours.mean if best else None,
        advised_mean_cost_cp=cost.mean if best else None,
        hours_percentiles=percentiles(as_chosen.hours),
        cost_percentiles=percentiles(as_chosen.cost),
        hours=as_chosen.hours,
        cost=as_chosen.cost,
        gained=as_chosen.work if gained else None,
    )


def _shortage(name: str, wealth: str, enough: float) -> str:
    if not wealth:
        return f"{name} has no coin or materials, so the work must wait."
    has = f"{name} has {wealth} in coin and materials"
    if enough < 0.01:
        return f"{has}, which is too little to finish it."
    return f"{has}. The chance that this is enough is {percent(enough)}."


def _facts(
    job: HourlyJob, hours: Distribution, cost: Distribution, gained: Distribution | None
) -> list[Figure]:
    plan, coins = job.plan, job.plan.rules.coins
    time, paid = time_figure(hours, plan.rules.calendar), usual_amount(cost, coins)
    if plan.activity != "craft":
        won = usual_amount(gained, coins) if gained else coins.show(job.remaining)
        return [time, Figure("Materials won", won), Figure("Cost", paid)]
    label = "Cost to finish" if job.progress.work or job.progress.hours else "Cost to make"
    return [time, Figure(label, paid), Figure("Price to buy", coins.show(plan.target))]


def _lead(
    job: HourlyJob,
    hours: Distribution,
    cost: Distribution,
    gained: Distribution | None,
    ingredients: Fraction,
) -> str:
    plan, coins = job.plan, job.plan.rules.coins
    time = usual_time(hours, plan.rules.calendar)
    if plan.activity != "craft":
        won = usual_amount(gained, coins) if gained else coins.show(job.remaining)
        mishaps = f" Bad Things should cost about {coins.estimate(cost.mean)}." if cost.mean > 0.005 else ""
        return f"It takes {time}, and yields {won} of materials.{mishaps}"
    if not (job.progress.work or job.progress.hours):
        return make_or_buy(cost.mean + ingredients, plan.target, time, coins)
    verdict = " Buying one would be cheaper." if cost.mean > plan.target + 0.5 else ""
    return f"The rest takes {time}, and costs {usual_amount(cost, coins)}.{verdict}"


def _hour_working(job: HourlyJob) -> Figure:
    plan, chances = job.plan, job.plan.chances()
    mean = float(sum(chance * plan.work[outcome] for outcome, chance in chances.items()))
    fruitful = [outcome for outcome in reversed(OUTCOMES) if outcome in chances and plan.work[outcome]]
    terms = [f"{precise_percent(float(chances[each]))} × {plan.work[each]}" for each in fruitful]
    until = ""
    if doubled_hours := job.progress.doubled_hours:
        until = f", for the {counted(doubled_hours, 'hour')} left in this downtime"
    return Figure("Work an hour", f"{mean:.2f}", " + ".join(terms) + " without slight" + until)


def _mean_working(job: HourlyJob, hours: float, cost: float) -> list[Figure]:
    plan, coins = job.plan, job.plan.rules.coins
    if plan.activity == "gather" or not hours:
        return []
    pace = f"{coins.show(job.remaining)} at {job.remaining / hours:.2f} an hour, after slights and excess"
    parts = [f"{show(hours)} h × {coins.plain(hour_cost(job))}"] if plan.attempt_cost else []
    parts.append(f"{coins.show(max(cost - hours * hour_cost(job), 0.0))} for Bad Things")
    time = Figure("Mean time", f"{show(hours)} h", pace)
    return [time, Figure("Mean cost", coins.show(cost), " + ".join(parts))]


def _tips(
    job: HourlyJob, choices: HourlyChoices, goal: HourlyGoal, ahead: Distribution | None
) -> list[Table]:
    standing, base = plain_standing(choices, job.plan.take_mint), "As it stands"
    if follows_advice(job, choices):
        base = taking(standing).capitalize()
    plan, bonus = job.plan, job.plan.bonus + 1
    stats = " and ".join(name for name, stat in (("EDU", plan.edu), ("DEX", plan.dex)) if stat == plan.bonus)
    abler = replace(job, plan=replace(plan, edu=bonus, dex=bonus))
    changes = {base: (job, standing), f"+1 {stats}": (abler, standing)}
    if not plan.doubled:
        changes["Done in a downtime"] = replace(job, plan=replace(plan, doubled=True)), standing
    elif job.progress.doubled_hours:
        changes["A downtime long enough to finish"] = job.under_lasting_conditions(), standing
    if standing[:1] not in ((), ("injury",)) and standing[:2] != ("mar", "injury"):
        changes["Taking injuries instead"] = job, ("injury",)
    rows, coins, gathering = [], plan.rules.coins, plan.activity == "gather"
    try:
        odds = {n: Forecast(changed, things, goal, ahead=ahead) for n, (changed, things) in changes.items()}
        means = {n: (f.mean("work" if gathering else "hours"), f.mean("cost")) for n, f in odds.items()}
        with_chance = goal.is_set and means[base][0] <= _TIP_CHANCES_WITHIN
        losses = {n: cost - amount if gathering else cost + amount for n, (amount, cost) in means.items()}
        for name in sorted(means, key=lambda n: (n != base, losses[n])):
            amount, cost = means[name]
            surer = (odds[name].p_goal or 0) - (odds[base].p_goal or 0) if with_chance else 0
            saved = (losses[base] - losses[name]) / max(abs(losses[base]), 1)
            if name != base and max(surer, saved) < _WORTH_A_TIP:
                continue
            row = name, coins.show(amount) if gathering else f"{show(amount)} h", coins.show(cost)
            rows.append((*row, percent(odds[name].p_goal or 0)) if with_chance else row)
    except TooLarge:
        return []
    if len(rows) == 1:
        return []
    head = "Change", "Mean yield" if gathering else "Mean time", "Mean cost"
    return [Table("What would help most", (*head, "Goal") if with_chance else head, tuple(rows))]
