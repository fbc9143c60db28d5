"""Building with a crew: a design test where the plan calls for one, then the construction test."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import cast

from craftwright.core.card import Figure
from craftwright.core.needs import Need, Roll
from craftwright.core.numbers import counted, show
from craftwright.rulesets.workshop.rules.expense import ByCrew
from craftwright.rulesets.workshop.rules.job import Result, WorkshopJob, product_text
from craftwright.rulesets.workshop.rules.skill_test import Reading, Throws, success_throws


class BuildJob(WorkshopJob):
    @property
    def rule(self) -> ByCrew:
        return cast(ByCrew, self.plan.trade.expense)

    @cached_property
    def design(self) -> Reading | None:
        target = self.plan.design_target
        return target.read(self.total("design"), self.total("design-shift")) if target else None

    @property
    def insight_target(self) -> int:
        ml = self.plan.design_hands.secondary(self.rule.design_skill or "")
        return ml // self.plan.rules.test.index_step

    @property
    def insights(self) -> int:
        return sum(face <= self.insight_target for face in self.answers.get("insight", ()))

    @property
    def sv_bonus(self) -> tuple[int, str]:
        points, why = min(self.insights, self.rule.design_bonuses), "design"
        if self.design and self.grade(self.design.sv) == "flawed":
            points, why = -self.rule.design_penalty, "flawed design"
        added, options = self.plan.options_sv
        return points + added, f"{why} and {options}" if added else why

    def _design_hours(self, insights: int) -> Fraction:
        listed = (self.plan.article.design_days or Fraction(0)) * self.plan.rules.calendar.day_hours
        spare = max(0, insights - self.rule.design_bonuses)
        return listed * max(Fraction(0), 1 - self.rule.design_cut * spare)

    @property
    def design_hours(self) -> Fraction:
        """The hours of design before the crew begins, going by the rolls made so far."""
        return self._design_hours(self.insights)

    @property
    def is_design_rolled(self) -> bool:
        return self._design_need() is None

    @property
    def _crew_hours(self) -> Fraction:
        return self.plan.expense.hours / self.plan.hands.workers

    @property
    def usual_hours(self) -> Fraction:
        return self.design_hours + self._crew_hours

    @property
    def hours_due(self) -> Fraction:
        if self.need is None:
            return self.result.hours
        if self._design_need():
            return self._design_hours(self.plan.rules.masterwork.diamonds)
        return self.design_hours + self._crew_hours * self.rule.tested_at

    @property
    def materials_due(self) -> Fraction | None:
        return self._materials(Fraction(1)) if self.need else self.result.materials

    def _materials(self, factor: Fraction) -> Fraction | None:
        plain = self.plan.expense.materials
        return None if plain is None else plain * factor + self.plan.ingredients_cost

    def throws(self, roll: Roll) -> Throws:
        if roll.purpose == "design" and self.plan.design_target:
            return self.plan.design_target.throws()
        if roll.purpose == "insight":
            return success_throws(roll, self.insight_target)
        return super().throws(roll)

    def _next_need(self) -> Need | None:
        return self._design_need() or self._test_need()

    def _design_need(self) -> Need | None:
        target = self.plan.design_target
        if target is None:
            return None
        if need := self._test_need("design", "design-shift", f"for the design, against {target.eml}"):
            return need
        diamonds = self.diamonds_for(self.design.sv) if self.design else 0
        if diamonds and self.rule.design_skill and "insight" not in self.answers:
            reason = f"for the design, against {self.rule.design_skill} Index {self.insight_target}"
            return Roll("insight", diamonds, self.plan.rules.masterwork.die, reason)
        return None

    def _result(self) -> Result:
        row, expense = self.rule.row(self.reading.sv), self.plan.expense
        design, grade = self.design_hours, self.grade(self.reading.sv)
        hours = design + self._crew_hours * row.time
        materials = self._materials(row.cost)
        return Result(self.reading, hours, materials, grade, value=expense.price, design_hours=design)

    def working(self) -> list[Figure]:
        plan, result, expense, row = self.plan, self.result, self.plan.expense, self.rule.row(self.reading.sv)
        day, coins, why = plan.rules.calendar.day_hours, plan.rules.coins, f"at SV {show(self.reading.sv)}"
        days = counted((result.hours - self.design_hours) / day, "day")
        how = f"{expense.hours_how} ÷ {counted(plan.hands.workers, 'worker')} × {show(row.time)} {why}"
        cost = product_text(coins.show(expense.materials or 0), "listed", [(row.cost, why)])
        if self.rule.includes_wages:
            cost += ", with the crew's wages"
        if plan.ingredients_cost:
            cost += f", and {coins.show(plan.ingredients_cost)} for ingredients"
        return [
            *self._design_working(),
            replace(plan.target.working, ruling=bool(plan.hands.crew)),
            *self.reading.working,
            Figure("Building", days, how, ruling=True),
            Figure("Materials", coins.show(result.materials or 0), cost),
        ]

    def design_test_working(self) -> list[Figure]:
        """Return the design's EML, and its roll and SV once it is rolled."""
        target = self.plan.design_target
        rolled = self.design.working if self.design and "design" in self.answers else ()
        return [replace(f, label=f"Design {f.label}") for f in (target.working, *rolled)] if target else []

    def _design_working(self) -> list[Figure]:
        figures, listed = self.design_test_working(), self.plan.article.design_days
        if not listed:
            return []
        if faces := self.answers.get("insight"):
            index = f"{self.rule.design_skill} Index {self.insight_target}"
            rolled = f"{', '.join(map(str, faces))} against {index}"
            figures.append(Figure("Design successes", str(self.insights), rolled))
        days = self.design_hours / self.plan.rules.calendar.day_hours
        how = product_text(counted(listed, "day"), "listed", [(days / listed, "for spare successes")])
        return [*figures, Figure("Design", counted(days, "day"), how)]
