"""Putting lost quality back, in the field or in a workshop."""

from dataclasses import dataclass
from fractions import Fraction

from craftwright.core.card import Figure
from craftwright.core.needs import Need
from craftwright.core.numbers import counted, show
from craftwright.rulesets.workshop.rules.job import (
    BenchJob,
    Factors,
    Result,
    WorkshopJob,
    product_text,
    scaled,
)


@dataclass(frozen=True)
class FieldRepair(WorkshopJob):
    @property
    def usual_hours(self) -> Fraction:
        return self.plan.expense.hours * self.plan.rules.repair.field_time

    @property
    def hours_due(self) -> Fraction:
        return self.usual_hours

    @property
    def materials_due(self) -> Fraction:
        return Fraction(0)

    def _next_need(self) -> Need | None:
        return self._test_need()

    def _result(self) -> Result:
        worked = self.reading.sv >= self.plan.rules.repair.field_sv
        return Result(
            self.reading, self.usual_hours, self.materials_due, restored=self.plan.lost if worked else 0
        )

    def working(self) -> list[Figure]:
        plan, rules = self.plan, self.plan.rules.repair
        time = product_text(
            f"{show(plan.expense.hours)} h", plan.expense.hours_how, [(rules.field_time, "in the field")]
        )
        return [
            plan.target.working,
            *self.reading.working,
            Figure("Restored", str(self.result.restored), f"SV {rules.field_sv} or better mends it"),
            Figure("Time", f"{show(self.usual_hours)} h", time, ruling=True),
        ]


@dataclass(frozen=True)
class WorkshopRepair(BenchJob):
    def _share(self, each: Fraction) -> Factors:
        return [(each * self.plan.lost, f"for {counted(self.plan.lost, 'lost point')}")]

    @property
    def usual_hours(self) -> Fraction:
        return scaled(self.plan.expense.hours, self._share(self.plan.rules.repair.time))

    @property
    def materials_due(self) -> Fraction | None:
        listed = self.plan.expense.materials
        return None if listed is None else scaled(listed, self._share(self.plan.rules.repair.materials))

    @property
    def sv_bonus(self) -> tuple[int, str]:
        return self.plan.rules.repair.bonus, "for repair"

    def _next_need(self) -> Need | None:
        return self._test_need() or self._diamond_need()

    def _result(self) -> Result:
        return Result(
            self.reading,
            scaled(self.usual_hours, self._luck_factors()),
            self.materials_due,
            diamonds=self.diamonds,
            fast=self.total("fast"),
            mws=self.successes,
            restored=min(self.plan.rules.masterwork.quality[self.successes], self.plan.lost),
        )

    def working(self) -> list[Figure]:
        plan, result, expense, rules = self.plan, self.result, self.plan.expense, self.plan.rules
        gain = f"{rules.masterwork.quality[result.mws]} for {counted(result.mws, 'success', 'successes')}"
        factors = self._share(rules.repair.time) + self._luck_factors()
        time = product_text(f"{show(expense.hours)} h", expense.hours_how, factors)
        figures = [
            plan.target.working,
            *self.reading.working,
            *self._diamond_working(),
            Figure(
                "Restored", str(result.restored), f"{gain}, and at most the {plan.lost} lost", ruling=True
            ),
            Figure("Time", f"{show(result.hours)} h", time, ruling=True),
        ]
        if expense.materials is not None and result.materials is not None:
            share = self._share(rules.repair.materials)
            how = product_text(rules.coins.plain(expense.materials), expense.materials_how, share)
            figures.append(Figure("Materials", rules.coins.plain(result.materials), how, ruling=True))
        return figures
