"""Making something whose result is an effect: one test, with no ladder, diamonds or delay."""

from fractions import Fraction
from math import floor

from craftwright.core.card import Figure
from craftwright.core.needs import Need
from craftwright.core.numbers import show
from craftwright.rulesets.workshop.rules.craft import CraftJob
from craftwright.rulesets.workshop.rules.job import Factors, Result
from craftwright.rulesets.workshop.rules.trade import EffectRule


class EffectJob(CraftJob):
    """A job in a trade that has an `effect`."""

    @property
    def rule(self) -> EffectRule:
        assert self.plan.trade.effect is not None
        return self.plan.trade.effect

    @property
    def hours_due(self) -> Fraction:
        return self.usual_hours

    def diamonds_for(self, sv: int) -> int:
        return 0

    def _luck_factors(self) -> Factors:
        return []

    @property
    def _is_junk(self) -> bool:
        return self.rule.lowest_sv is not None and self.reading.sv < self.rule.lowest_sv

    def _next_need(self) -> Need | None:
        return self._test_need() or self._keeps_need()

    def _result(self) -> Result:
        reading, hours, materials = self.reading, self.usual_hours, self.materials_due
        if self._is_junk:
            value = None if self.expense.price is None else Fraction(0)
            return Result(reading, hours, materials, value=value, junk=True)
        effect = floor(reading.sv * self.plan.article.effect_per_sv)
        dud = bool(self.rule.duds) and reading.level == "CF"
        return Result(reading, hours, materials, value=self.expense.price, effect=effect, may_be_dud=dud)

    def working(self) -> list[Figure]:
        figures, factor = self._dice_working(), self.plan.article.effect_per_sv
        if self.result.effect is not None:
            how = "the SV" if factor == 1 else f"SV {show(self.reading.sv)} × {show(factor)}"
            figures.append(Figure(self.rule.name, show(self.result.effect), how))
        return figures + self._expense_working() + self._value_working() + self._keeps_working()
