"""The odds of a job whose result is an effect, such as a bonus or a Target Number."""

from math import fsum

from craftwright.core.card import Figure
from craftwright.core.numbers import percent, show
from craftwright.rulesets.workshop.odds.endings import Endings
from craftwright.rulesets.workshop.rules.trade import EffectRule


def effect_chances(ends: Endings) -> dict[int, float] | None:
    """Return the chance of each effect, or None if the trade has none. The rest is the chance of nothing."""
    if ends.job.plan.trade.effect is None:
        return None
    effects = sorted({result.effect for result, _ in ends.results if result.effect is not None})
    return {effect: fsum(p for result, p in ends.results if result.effect == effect) for effect in effects}


def chance_of_full_effect(ends: Endings) -> float | None:
    """Return the chance that one of the batch works fully, or None if nothing is rolled when it is used."""
    rule = ends.job.plan.trade.effect
    if rule is None or rule.use_die is None:
        return None
    sides, chances = rule.use_die, effect_chances(ends) or {}
    return fsum(p * (min(max(effect, 0), sides) / sides) for effect, p in chances.items())


def effect_prospects(ends: Endings, rule: EffectRule) -> str:
    """Say in a sentence what the job is most likely to give."""
    chances = effect_chances(ends)
    if not chances:
        return "It will come to nothing."
    if ends.chance(lambda result: result.junk) >= 0.5:
        return "It will probably come to nothing."
    likeliest = max(chances, key=lambda effect: chances[effect])
    if len(ends.results) == 1:
        return f"The result is {rule.show(likeliest)}."
    return f"The likeliest result is {rule.show(likeliest)}."


def effect_facts(ends: Endings, rule: EffectRule) -> list[Figure]:
    """Return the range of the effect, and the chances that a crafter would want to know."""
    facts = []
    if effects := list(effect_chances(ends) or {}):
        extremes = dict.fromkeys([show(effects[0]), show(effects[-1])])
        facts.append(Figure(rule.name, " to ".join(extremes)))
    chances = {
        "Chance of making nothing": ends.chance(lambda result: result.junk),
        "Chance that they may be duds": ends.chance(lambda result: result.may_be_dud),
        "Chance of full effect when used": chance_of_full_effect(ends),
    }
    return facts + [Figure(label, percent(chance)) for label, chance in chances.items() if chance]
