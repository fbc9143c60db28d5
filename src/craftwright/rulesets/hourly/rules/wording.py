"""An hourly job's steps in words."""

from craftwright.core.card import Figure
from craftwright.core.numbers import counted, show, signed
from craftwright.core.verdict import Verdict
from craftwright.rulesets.hourly.rules.figures import OUTCOMES, BadThing, HourlyRules
from craftwright.rulesets.hourly.rules.job import Attempt, HourlyJob, HourlyPlan, Step


def roll_text(plan: HourlyPlan, attempt: Attempt) -> str:
    """Return a roll as a sum, like `6 + 2 + 1 bonus = 9 (dropped 6)`."""
    if attempt.total is None:
        return "outcome given"
    dropped = sorted(attempt.faces, reverse=attempt.edge < 0)[: abs(attempt.edge)]
    kept = list(attempt.faces)
    for face in dropped:
        kept.remove(face)
    text = " + ".join(map(str, kept))
    if plan.bonus:
        text += f" + {plan.bonus} bonus" if plan.bonus > 0 else f" − {-plan.bonus} penalty"
    text += f" = {attempt.total}"
    return f"{text} (dropped {', '.join(map(str, dropped))})" if dropped else text


def _injury_effect(slights: int) -> str:
    if not slights:
        return "a hurt that does not affect the next roll"
    if slights == 1:
        return "a slight on the next roll (add a die, drop the highest)"
    return f"{slights} slights on the next roll (add {slights} dice, drop the highest {slights})"


def effect(rules: HourlyRules, thing: BadThing) -> str:
    """Describe what a Bad Thing does."""
    return {
        "injury": _injury_effect(rules.bad_things.injury_slight),
        "waste": f"{rules.bad_things.waste_dice} {rules.coins.symbol} of materials lost",
        "tools": f"{rules.coins.show(rules.bad_things.tools_cost)} to repair the tools",
        "noise": "unwanted attention, for the GM to settle",
        "mar": "the item can never be Mint",
    }[thing]


def caption(plan: HourlyPlan, step: Step) -> tuple[str, str]:
    """Return a step's result in words, and the sum that led to it, which only an hour's roll has."""
    coins = plan.rules.coins
    if isinstance(step, Attempt):
        result = step.outcome.replace("partial", "partial-success").replace("-", " ").capitalize()
        if step.work:
            result += f", +{coins.show(step.work)} of {'work' if plan.activity == 'craft' else 'materials'}"
        return result, "No dice were rolled" if step.total is None else f"Rolled {roll_text(plan, step)}"
    if step.faces:
        return f"{' + '.join(map(str, step.faces))} = {coins.show(sum(step.faces))} wasted", ""
    return f"{step.thing}: {effect(plan.rules, step.thing)}", ""


def step_text(plan: HourlyPlan, step: Step) -> str:
    return ". ".join(filter(None, caption(plan, step)))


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


def verdict(job: HourlyJob) -> Verdict:
    """Say how a finished job came out."""
    progress, coins = job.progress, job.plan.rules.coins
    if job.plan.activity != "craft":
        if not progress.work:
            return Verdict("failed", "The work brought in nothing.")
        text = f"It brought in {coins.show(progress.work)} of materials."
        if progress.cost >= progress.work:
            return Verdict(
                "flawed", text, f"Bad Things cost {coins.show(progress.cost)}, so nothing was gained."
            )
        return Verdict("sound", text)
    if job.mint:
        return Verdict("fine", "Mint condition.")
    if progress.marred:
        return Verdict("sound", "Sound, but marred.", "A Bad Thing marred it, so it could not be Mint.")
    if progress.excelled:
        return Verdict("sound", "Sound.")
    return Verdict("sound", "Sound, but it looks amateurish.", "No hour was a complete success.")


def look_of(job: HourlyJob) -> str:
    """Return one word for a crafted item's condition."""
    if job.mint:
        return "Mint"
    if job.progress.marred:
        return "marred"
    return "intact" if job.progress.excelled else "amateurish"
