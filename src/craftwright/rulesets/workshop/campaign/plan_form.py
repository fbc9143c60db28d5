"""What the planner's form offers for an article. It leaves out each choice that could only be refused."""

from collections.abc import Mapping
from contextlib import suppress

from craftwright.campaign.state.view import View
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.rulesets.workshop.campaign.records import Workshop
from craftwright.rulesets.workshop.campaign.work import ml_of
from craftwright.rulesets.workshop.catalogue import entry, workshop_kinds
from craftwright.rulesets.workshop.design import BY_TRADE, WorkshopPack
from craftwright.rulesets.workshop.rules.article import Skills, WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByCrew
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.skill_test import Hands, least_to_assist
from craftwright.rulesets.workshop.rules.trade import Trade


def form_facts(
    pack: WorkshopPack, article: WorkshopArticle | None, typed: Mapping[str, str], view: View | None
) -> Document:
    """Return what `parts.html` needs to draw the form for an article, given what is `typed` so far."""
    rules, title = pack.rules, typed.get("design.trade") or (article.trade if article else "")
    listed_so = article is not None and article.trade == title
    if article is None or not listed_so:
        article = WorkshopArticle(name="?", trade=title if rules.has_trade(title) else "")
    trade, tests = rules.trades.get(title), tuple[Skills, ...]()
    if trade:
        with suppress(Refusal):
            material = typed.get("design.material") or article.material
            tests = rules.tests_of(article.model_copy(update={"material": material}))
    skills = [*tests[0].every, *WorkshopPlan(rules, article, Hands()).design_skills] if tests else []
    testable = [test.tested for test in tests]
    if any(value and field.startswith(("design.options.", "crew")) for field, value in typed.items()):
        testable = []  # These change the ML that an assistant is measured against, so offer everyone.
    skills = list(dict.fromkeys(skills))
    shops = _workshops_offered(view, article, skills[:1], typed.get("workshop")) if view else []
    usual = {} if view and view.here(Workshop) else {"stars": "3"}
    return {
        "workshops": shops,
        "unqualified": _unqualified_assistants(view, testable) if view else {},
        "kinds": workshop_kinds(pack) if view else [],
        "described": bool(typed.get("design.trade")),
        # With no campaign, a skill that is not given starts at a journeyman's 60.
        "usual": usual if view else usual | {f"skills.{skill}": "60" for skill in skills},
        "trade": trade,
        "unused": _unused_fields(trade, article),
        "skills": skills,
        "secondaries": tests[0].secondaries if tests else (),
        "complete": listed_so and not entry(rules, article).missing,
    }


def _unused_fields(trade: Trade | None, article: WorkshopArticle) -> tuple[str, ...]:
    """Return the fields that mean nothing for an article. The planner neither draws nor reads them."""
    if trade is None:
        return ()
    is_built = isinstance(trade.expense, ByCrew)
    has_diamonds = trade.masterwork_rolls and not is_built
    applies = {f"design.{field}": field in trade.expense.inputs for field in BY_TRADE} | {
        "workshop": trade.workshop != "none",
        "stars": trade.workshop != "none",
        "crew": is_built,
        "designer": is_built and article.design_test is not None,
        "design.cast": trade.has_quality and not is_built,
        "design.quality": trade.has_quality and not is_built,
        "choices.fast": has_diamonds,
        "choices.quality": has_diamonds,
    }
    return tuple(field for field, is_used in applies.items() if not is_used)


def _unqualified_assistants(view: View, tested: list[str]) -> dict[str, list[str]]:
    """Return, for each worker's id, the ids of those who can assist them in none of the `tested` skills."""
    if not tested:
        return {}
    levels = {worker.id: [ml_of(view, worker.id, skill) for skill in tested] for worker in view.workers()}
    unqualified = {}
    for crafter, own in levels.items():
        needed = [least_to_assist(view.rules.test, ml) for ml in own]
        unqualified[crafter] = [
            helper
            for helper, theirs in levels.items()
            if all(ml < least for ml, least in zip(theirs, needed, strict=True))
        ]
    return unqualified


def _workshops_offered(
    view: View, article: WorkshopArticle, tested: list[str], chosen: str | None
) -> list[tuple[str, str]]:
    """Return the id and name of each workshop that the article can be made in, and of any already chosen."""
    trade, offered = view.rules.trades.get(article.trade), []
    for shop in view.here(Workshop):
        serves = not trade or all(trade.is_served(article.trade, skill, shop.kinds) for skill in tested)
        if shop.id == chosen or (serves and view.is_at_hand(shop.id)):
            offered.append((shop.id, shop.name))
    return offered
