"""An hourly job's steps in words."""

from craftwright.core.card import Figure
from craftwright.core.numbers import counted, show, signed
from craftwright.rulesets.hourly.rules.figures import OUTCOMES, BadThing, HourlyRules
from craftwright.rulesets.hourly.rules.job import Attempt, HourlyJob, HourlyPlan, Step


def roll_text(plan: HourlyPlan, attempt: Attempt) -> str:
    """The dice as they fell, with any dropped in brackets: `6 (6) 2 +1 = 9`."""
    if attempt.total is None:
        return "outcome given"
    dropped, shown = sorted(attempt.faces, reverse=attempt.edge < 0)[: abs(attempt.edge)], []
    for face in reversed(attempt.faces):
        shown.append(f"({face})" if face in dropped else str(face))
        if face in dropped:
            dropped.remove(face)
    return f"{' '.join(reversed(shown))} {signed(plan.bonus)} = {attempt.total}"


def effect(rules: HourlyRules, thing: BadThing) -> str:
    """What a Bad Thing does."""
    return {
        "injury": "slight on the next roll",
        "waste": f"{rules.bad_things.waste_dice} {rules.coins.symbol} of materials lost",
        "tools": f"{rules.coins.show(rules.bad_things.tools_cost)} to repair the tools",
        "noise": "unwanted attention, for the Director to settle",
        "mar": "the item can never be Mint",
    }[thing]


def step_text(plan: HourlyPlan, step: Step) -> str:
    coins = plan.rules.coins
    if isinstance(step, Attempt):
        gain = f", {coins.show(step.work)} of {'work' if plan.activity == 'craft' else 'materials'}"
        return f"{roll_text(plan, step)}, {step.outcome.replace('-', ' ')}{gain if step.work else ''}"
    if step.faces:
        return f"{' + '.join(map(str, step.faces))} = {coins.show(sum(step.faces))} wasted"
    return f"{step.thing}: {effect(plan.rules, step.thing)}"


def hourly_title(plan: HourlyPlan) -> str:
    amount = plan.rules.coins.show(plan.target)
    return {
        "craft": f"{plan.name} ({amount})",
        "gather": f"Gathering for {counted(plan.target, 'hour')}",
        "gather-amount": f"Gathering {amount} of materials",
        "salvage": f"Salvage of {plan.name} ({amount} to recover)",
    }[plan.activity]


def roll_working(plan: HourlyPlan) -> list[Figure]:
    bands = [f"{low}+ {name.replace('-', ' ')}" for low, name in zip(plan.bands, OUTCOMES[1:], strict=True)]
    worse = f"the worse of EDU {show(plan.edu)} and DEX {show(plan.dex)}"
    roll = Figure("Roll", f"{plan.dice}{signed(plan.bonus)}", worse)
    return [roll, Figure("Bands", "/".join(map(str, plan.bands)), ", ".join(bands), ruling=True)]


def look_of(job: HourlyJob) -> str:
    """How a crafted item has come out."""
    if job.mint:
        return "Mint"
    if job.progress.marred:
        return "marred"
    return "intact" if job.progress.excelled else "amateurish"
