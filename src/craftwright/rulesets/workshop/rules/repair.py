"""Putting lost quality back, in the field or in a workshop."""

from fractions import Fraction

from craftwright.core.calendar import show_hours
from craftwright.core.card import Figure
from craftwright.core.needs import Need
from craftwright.core.numbers import counted
from craftwright.rulesets.workshop.rules.job import (
    BenchJob,
    Factors,
    Result,
    WorkshopJob,
    product_text,
    scaled,
)
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan


def _count_factor(plan: WorkshopPlan) -> Factors:
    """Return the factor for the number repaired. Figures are for a batch, so one of 12 takes a twelfth."""
    count, batch = plan.count, plan.article.batch
    why = f"for {count:,} of a batch of {batch:,}" if batch > 1 else f"for {counted(count, 'item')}"
    return [(Fraction(count, batch), why)]


class FieldRepair(WorkshopJob):
    @property
    def usual_hours(self) -> Fraction:
        return scaled(self.plan.expense.hours * self.plan.rules.repair.field_time, _count_factor(self.plan))

    @property
    def hours_due(self) -> Fraction:
        return self.usual_hours

    @property
    def materials_due(self) -> Fraction:
        return Fraction(0)

    def _result(self) -> Result:
        restored = self.plan.lost if self.reading.sv >= self.plan.rules.repair.field_sv else 0
        return Result(self.reading, self.usual_hours, self.materials_due, restored=restored)

    def working(self) -> list[Figure]:
        expense, rules = self.plan.expense, self.plan.rules.repair
        factors = [(rules.field_time, "in the field"), *_count_factor(self.plan)]
        how = product_text(show_hours(expense.hours), expense.hours_how, factors)
        restored = Figure("Restored", str(self.result.restored), f"SV {rules.field_sv} or better mends it")
        time = Figure("Time", show_hours(self.usual_hours), how, ruling=True)
        return [self.plan.target.working, *self.reading.working, restored, time]


class WorkshopRepair(BenchJob):
    def _factors(self, each: Fraction) -> Factors:
        lost = self.plan.lost
        return [(each * lost, f"for {counted(lost, 'lost point')}"), *_count_factor(self.plan)]

    @property
    def usual_hours(self) -> Fraction:
        return scaled(self.plan.expense.hours, self._factors(self.plan.rules.repair.time))

    def _materials_factors(self) -> Factors:
        return self._factors(self.plan.rules.repair.materials)

    @property
    def sv_bonus(self) -> tuple[int, str]:
        return self.plan.rules.repair.bonus, "for repair"

    def _next_need(self) -> Need | None:
        return self._test_need() or self._diamond_need()

    def _result(self) -> Result:
        hours, fast, mws = scaled(self.usual_hours, self._luck_factors()), self.total("fast"), self.successes
        gain = min(self.plan.rules.masterwork.quality[mws], self.plan.lost)
        return Result(self.reading, hours, self.materials_due, None, self.diamonds, fast, mws, restored=gain)

    def working(self) -> list[Figure]:
        plan, result, expense, rules = self.plan, self.result, self.plan.expense, self.plan.rules
        gain = f"{rules.masterwork.quality[result.mws]} for {counted(result.mws, 'success', 'successes')}"
        factors = self._factors(rules.repair.time) + self._luck_factors()
        time = product_text(show_hours(expense.hours), expense.hours_how, factors)
        return [
            *self._dice_working(),
            Figure("Restored", str(result.restored), f"{gain}, and at most the {plan.lost} lost", True),
            Figure("Time", show_hours(result.hours), time, ruling=True),
            *self._materials_working(ruling=True),
        ]
