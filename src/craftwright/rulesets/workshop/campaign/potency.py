"""Items that carry an effect, such as potions and fire pots: what they do, in words."""

from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal
from craftwright.core.model import Document
from craftwright.rulesets.workshop.campaign.records import WorkshopItem
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.trade import EffectRule
from craftwright.rulesets.workshop.rules.wording import use_text


def rule_for(view: View, article: WorkshopArticle | None) -> EffectRule | None:
    """Return how an article's effect works under today's rules, or None if it has none."""
    trade = view.rules.trade_for(article)
    return trade.effect if trade else None


def rule_of(view: View, item: WorkshopItem) -> EffectRule | None:
    """Return how an item's effect works. One that was made here keeps the rule that it was made under."""
    return item.effect_rule or rule_for(view, item.article)


def check_has_effect(rule: EffectRule | None, name: str) -> None:
    if rule is None:
        raise Illegal(f"{name} is not a thing that has an effect.", "Leave the effect out.", "effect")


def effect_state(view: View, item: WorkshopItem) -> list[str]:
    """Return the words for an item's effect. Items stack only if these are the same."""
    if (rule := rule_of(view, item)) is None:
        return []
    if item.effect is None:
        return ["came to nothing" if item.effect_rule else f"{rule.name} unknown"]
    return [rule.show(item.effect), *["may be a dud"] * item.may_be_dud]


def what_it_does(view: View, item: WorkshopItem) -> str:
    """Say what happens when an item is used, or return "" if it has no effect."""
    if (rule := rule_of(view, item)) is None or item.article is None:
        return ""
    if item.effect is None and item.effect_rule:
        return "It does nothing."
    if item.effect is None:
        return f"Its {rule.name} is not known. The GM can set it by editing the item."
    return use_text(rule, item.article, item.effect, item.may_be_dud) or f"{rule.show(item.effect)}."


def effect_facts(view: View, item: WorkshopItem) -> Document:
    """Return the fields that an item's effect adds to its report."""
    if (rule := rule_of(view, item)) is None:
        return {}
    return {
        "effect": item.effect,
        "may_be_dud": item.may_be_dud,
        "when_used": what_it_does(view, item),
        "use_die": None if item.effect is None else rule.use_die,
    }
