"""A workshop job's steps and result in words."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate, pairwise

from craftwright.core.card import Card, Figure
from craftwright.core.errors import listed
from craftwright.core.names import words
from craftwright.core.needs import Need
from craftwright.core.numbers import counted, show, signed
from craftwright.core.verdict import Outcome, Verdict
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.craft import CraftJob
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import BenchJob, Result, WorkshopJob
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.skill_test import LEVEL_NAMES
from craftwright.rulesets.workshop.rules.trade import EffectRule


def description(rules: WorkshopRules, article: WorkshopArticle, options: Iterable[str] = ()) -> str:
    """Describe what an article's name leaves out, like `3 oz silver, set with pearl (8 carats)`."""
    body = ["cast"] if rules.is_cast(article) else []
    body += [f"{show(article.ounces)} oz"] if article.ounces else []
    body += [f"{show(article.area)} ft²"] if article.area else []
    if article.material and not set(words(article.material)) <= set(words(article.name)):
        body.append(article.material.lower())
    parts = [" ".join(body), *(name.replace("-", " ") for name in options)]
    if stones := [f"{stone.name} ({counted(stone.carats, 'carat')})" for stone in article.stones]:
        parts.append(f"set with {listed(stones)}")
    return ", ".join(filter(None, parts))


def is_ordinary(
    rules: WorkshopRules, article: WorkshopArticle | None, quality: int, modifier: int, complexity: int | None
) -> bool:
    """Return whether an article with these changes and this Complexity is no better than sound work."""
    trade = rules.trade_for(article)
    if trade and trade.success_value:  # Its gain is in value, which these do not show.
        return False
    plain: int = getattr(trade and trade.expense, "plain", 0)
    return not quality and not modifier and (complexity or 0) <= plain


def _gained_nothing(plan: WorkshopPlan, result: Result) -> bool:
    changes = result.quality_change, result.modifier_change, result.complexity
    is_masterwork = result.grade == "masterwork" and not plan.is_built
    if plan.trade.success_value:
        return is_masterwork and not result.mws
    return is_masterwork and is_ordinary(plan.rules, plan.article, *changes)


def _why_no_gain(job: CraftJob) -> str:
    if not job.plan.trade.masterwork_rolls:
        return "In this trade, diamonds buy only speed."
    if "masterwork" not in job.answers:
        return "Every diamond went on speed, so none was left to improve it."
    if not job.successes:
        return "The masterwork rolls all missed. Each had to be at or under the workshop's stars."
    return "The masterwork rolls succeeded, but could add nothing to this article."


def job_name(plan: WorkshopPlan) -> str:
    name = f"{plan.count} × {plan.article.name}" if plan.count > 1 else plan.article.name
    return {"craft": "", "repair": "Repair of ", "field-repair": "Field repair of "}[plan.activity] + name


def step_text(job: WorkshopJob, step: Need) -> str:
    """Describe the answer that `job` was just given for `step`, and what it means so far."""
    given = job.answers[step.purpose]
    if step.purpose == "fast":
        return f"{counted(given[0], 'diamond')} on speed"
    if step.kind == "choice":
        return f"shifted by {signed(given[0])}"
    text = f"{', '.join(map(str, given))} on {step.dice} {step.reason}"
    if step.purpose == "test":
        return f"{text}: {LEVEL_NAMES[job.reading.level]}, SV {show(job.reading.sv)}"
    if step.purpose == "masterwork" and isinstance(job, BenchJob):
        return f"{text}: {counted(job.successes, 'success', 'successes')}"
    return text


def gains(plan: WorkshopPlan, result: Result) -> list[str]:
    """List how the result differs from a plain article, like `+1 quality`."""
    if plan.trade.effect and result.effect is not None:
        return [plan.trade.effect.show(result.effect), *["may be a dud"] * result.may_be_dud]
    if result.complexity:
        return [f"Complexity {result.complexity}"]
    parts = [f"{signed(result.quality_change)} quality"] if result.quality_change else []
    if result.modifier_change and plan.trade.modifier:
        parts.append(plan.trade.modifier.show(result.modifier_change))
    if result.mws and plan.trade.success_value:
        parts.append(f"+{plan.rules.coins.show(plan.trade.success_value * result.mws)} value")
    if result.grade == "flawed" and not result.junk and plan.ladder.flaw.kind == "poor":
        parts.append("poor")
    return parts


def use_outcome(article: WorkshopArticle, is_full: bool, may_be_dud: bool) -> str:
    """Say what one use does. It `is_full` if the roll for it was low enough."""
    if is_full:
        return article.full_effect.rstrip(".") or "it has its full effect"
    if may_be_dud:
        return "it is a dud"
    return article.weak_effect.rstrip(".") or "it is weak"


def use_text(rule: EffectRule, article: WorkshopArticle, effect: int, may_be_dud: bool) -> str:
    """Say what an article does when it is used. It is empty if there is only the effect's number to tell."""
    if rule.use_die is None:
        doubt = "The GM decides whether it is a dud." if may_be_dud else ""
        return f"{article.full_effect} {doubt}".strip()
    full, missed = use_outcome(article, True, may_be_dud), use_outcome(article, False, may_be_dud)
    if effect < 1:
        return f"No roll of a d{rule.use_die} is low enough, so {missed}."
    if effect >= rule.use_die:
        return f"Any roll of a d{rule.use_die} is low enough, so {full}."
    return f"Roll a d{rule.use_die}. On {effect} or less, {full}. Otherwise, {missed}."


def is_nothing(plan: WorkshopPlan, result: Result) -> bool:
    """Return whether the job leaves no item at all. Other junk still becomes an item."""
    return result.junk and (plan.trade.effect is not None or plan.ladder.flaw.kind == "poor")


def result_text(plan: WorkshopPlan, result: Result) -> str:
    """Say the result in a few words, like `masterwork, +1 quality`."""
    if result.restored == 0:
        return "the repair failed, and restored nothing"
    if result.restored is not None:
        return f"{result.restored} of {counted(plan.lost, 'lost point')} restored"
    if plan.is_built:
        return "built"
    if is_nothing(plan, result):
        return "it came to nothing"
    if plan.trade.effect:
        return ", ".join(gains(plan, result))
    grade = "sound" if _gained_nothing(plan, result) else str(result.grade)
    return "junk" if result.junk else ", ".join([grade, *gains(plan, result)])


def _outcome(plan: WorkshopPlan, result: Result) -> Outcome:
    if result.junk or result.restored == 0:
        return "failed"
    if plan.is_built or result.restored:
        return "sound"
    if result.grade == "flawed" or result.may_be_dud:
        return "flawed"
    return "fine" if result.grade == "masterwork" and not _gained_nothing(plan, result) else "sound"


def _reason(job: WorkshopJob) -> str:
    """Explain a disappointing result, or return "" if there is nothing to explain."""
    plan, result, sv = job.plan, job.result, job.reading.sv
    if plan.trade.effect and result.junk:
        return f"The test gave SV {show(sv)}, and it takes {plan.trade.effect.lowest_sv} to make anything."
    if result.may_be_dud and not (plan.trade.effect and plan.trade.effect.use_die):
        return "The test was a critical failure, so it may be a dud."
    if result.may_be_dud:
        return "The test was a critical failure, so a miss on the roll for its use is a dud."
    if isinstance(job, CraftJob) and _gained_nothing(plan, result):
        return _why_no_gain(job)
    if result.grade == "flawed" and not plan.is_built:
        return f"The test gave SV {show(sv)}, and sound work needs {show(plan.ladder.sound)}."
    if result.restored != 0:
        return ""
    if not isinstance(job, BenchJob):
        return f"The test gave SV {show(sv)}, and a field repair needs {show(plan.rules.repair.field_sv)}."
    if not job.diamonds:
        return f"The test gave SV {show(sv)}, and a repair needs at least {show(plan.ladder.masterwork)}."
    if "masterwork" not in job.answers:
        return "Every diamond went on speed, so none was left to repair it."
    return "A repair restores quality through its masterwork rolls, and too few of them succeeded."


def verdict(job: WorkshopJob) -> Verdict:
    """Say how a finished job came out."""
    text = result_text(job.plan, job.result)
    return Verdict(_outcome(job.plan, job.result), f"{text[:1].upper()}{text[1:]}.", _reason(job))


def _in_coins(job: WorkshopJob, *costs: Fraction) -> list[Fraction]:
    """Round a job's costs to whole coins, so that they add up to what left the purse."""
    totals = [job.plan.rules.coins.payable(total) for total in accumulate(costs, initial=Fraction(0))]
    return [after - before for before, after in pairwise(totals)]


def result_card(job: WorkshopJob, wages: Fraction = Fraction(0), rent: Fraction = Fraction(0)) -> Card:
    plan, result, article = job.plan, job.result, job.plan.article
    coins, calendar, notes = plan.rules.coins, plan.rules.calendar, []
    facts, outcome = [Figure("Result", result_text(plan, result))], verdict(job)
    if isinstance(job, CraftJob):
        if described := description(plan.rules, job.article, plan.options):
            facts.append(Figure("Description", described))
        rule, effect = plan.trade.effect, result.effect
        if rule and effect is not None and (does := use_text(rule, article, effect, result.may_be_dud)):
            facts.append(Figure("When used", does))
        if days := job.total("keeps"):
            facts.append(Figure("Keeps", counted(days, "day")))
    if outcome.reason:
        notes.append(outcome.reason)
    crafted = plan.activity == "craft" and not plan.is_built
    if crafted and plan.trade.has_quality and not result.junk and not result.complexity:
        if article.quality is not None:
            facts.append(Figure("Quality", str(article.quality + result.quality_change)))
        else:
            notes.append("Its base quality is unknown, so only the change is given.")
    time = calendar.show(result.hours)
    paid, wages, rent = _in_coins(job, result.materials or Fraction(0), wages, rent)
    materials = "unknown" if result.materials is None else coins.show(paid)
    lacking = "unknown" if result.materials is None else "no"
    cost = f"{materials} of materials" if result.materials else f"{lacking} materials"
    facts += [Figure("Time", time), Figure("Materials", materials)]
    if plan.recipe.ingredients and not plan.ingredients_cost:
        used = listed(plan.recipe.ingredients)
        facts.append(Figure("Ingredients", used))
        if result.materials == 0:
            cost = used
    if wages:
        facts.append(Figure("Wages", coins.show(wages)))
        cost += f", with {coins.show(wages)} in wages"
    if rent:
        facts.append(Figure("Rent", coins.show(rent)))
        cost += f"{' and' if wages else ', with'} {coins.show(rent)} in rent"
    worth = ""
    if result.value is not None:
        facts.append(Figure("Value", coins.show(result.value)))
        worth = f" It is worth {coins.show(result.value) if result.value else 'nothing'}."
    elif crafted and (plan.trade.effect or plan.trade.success_value or plan.ladder.flaw.kind == "poor"):
        notes.append("Its price is unknown.")
    elif crafted and not (result.grade == "flawed" and plan.ladder.flaw_lowers_value):
        factor = show(plan.rules.masterwork.value[result.mws])
        notes.append(f"Its price is unknown; this result multiplies it by {factor}.")
    lead = f"{outcome.text} It took {time} and {cost}.{worth}"
    return Card(job_name(plan), lead, tuple(facts), tuple(job.working()), notes=tuple(notes))
