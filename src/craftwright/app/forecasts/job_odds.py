"""The full odds of one job in a campaign, with the same timing as the status gives it."""

from dataclasses import replace
from fractions import Fraction

from craftwright.app.forecasts.queues import Queues
from craftwright.campaign.goods.supplies import recipe_worth
from craftwright.campaign.state.records import JobRecord
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import choices_of
from craftwright.core.card import Figure
from craftwright.core.errors import listed
from craftwright.core.model import Report
from craftwright.core.money import Coinage
from craftwright.engine.odds_text import usual_time
from craftwright.engine.recipe import Recipe
from craftwright.engine.timing import Odds


class OddsReader:
    """Reads a job in a transaction. Call `odds` after that has ended, because it may be slow."""

    def __init__(self, view: View, jobs: list[JobRecord]) -> None:
        """Read one job, or several identical ones that would be started together."""
        self._jobs, self._queues = jobs, Queues.around(view, jobs)
        self._work_out = view.bench.forecast(view, jobs[0], choices_of(view, jobs[0]))
        self._day_hours = view.calendar(*jobs[0].people).day_hours
        self._calendar, self._coins = view.rules.calendar, view.rules.coins
        self._ingredients = recipe_worth(view, jobs[0])

    def odds(self) -> Report:
        ahead, timing = self._queues.ahead(self._jobs[0].id), self._queues.timing(self._jobs[-1].id)
        odds = _with_recipe(self._work_out(ahead), self._jobs[0].recipe, self._ingredients, self._coins)
        goal, is_several = odds.goal_odds if isinstance(odds, Odds) else None, len(self._jobs) > 1
        # Once the deadline has passed the timing says so, and the goal's chance would only repeat that.
        lead = goal.lead_without if goal and timing and timing.is_overdue else odds.card.lead
        if is_several:
            lead = f"For each of the {len(self._jobs)}: {lead[:1].lower()}{lead[1:]}"
        sentences, details = [lead], []
        if self._day_hours < self._calendar.day_hours:
            sentences.append(f"Those are full days of work; this goes at {self._day_hours} h a day.")
        if ahead:
            details.append(f"Other work comes first, for {usual_time(ahead, self._calendar)}.")
        if timing:
            has_deadline = timing.deadline_day is not None
            ending, deadline = (timing.lines[:-1], timing.lines[-1]) if has_deadline else (timing.lines, "")
            # The first and last sentences say whether and when it ends. Any between them give the reasons.
            details += ending[1:-1]
            sentences += ["For the last of them:"] if is_several else []
            sentences += ending[:1] + ending[1:][-1:]
            # The lead has the chance of one job's deadline already, unless its goal asks for more than that.
            is_same_chance = goal and goal.is_only_a_deadline and timing.p_deadline is not None
            is_said = is_same_chance or timing.p_deadline == 0
            if timing.is_overdue:
                sentences.insert(0, deadline)
            elif deadline and (is_several or not is_said):
                sentences.append(deadline)
        notes = (" ".join(details), *odds.card.notes) if details else odds.card.notes
        card = replace(odds.card, lead=" ".join(sentences), notes=notes)
        return odds.model_copy(update={"card": card, "timing": timing})


def _with_recipe(odds: Report, recipe: Recipe, worth: Fraction, coins: Coinage) -> Report:
    """Add a job's ingredients and tools to its odds. `worth` is what the ingredients are worth."""
    if not recipe:
        return odds
    facts, notes = list(odds.card.facts), []
    if recipe.ingredients:
        names = listed(recipe.ingredients)
        facts += [Figure("Ingredients", coins.show(worth))] if worth else []
        counted = " Their worth is on top of the cost of the work." if worth else ""
        notes.append(f"It uses up {names}.{counted}")
    if recipe.tools:
        notes.append(f"Its crafter must hold {listed(recipe.tools)}.")
    card = replace(odds.card, facts=tuple(facts), notes=(*notes, *odds.card.notes))
    return odds.model_copy(update={"card": card, "ingredients_worth": float(worth)})
