"""Making an article at the bench."""

from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from craftwright.core.calendar import show_hours
from craftwright.core.card import Figure
from craftwright.core.dice import PoolPlus
from craftwright.core.needs import Need, Roll
from craftwright.core.numbers import counted, show, signed
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByComplexity, ByOunce, Expense
from craftwright.rulesets.workshop.rules.job import Amount, BenchJob, Factors, Result, product_text, scaled
from craftwright.rulesets.workshop.rules.skill_test import Throws
from craftwright.rulesets.workshop.rules.trade import FixedFlaw, JunkFlaw, PoorFlaw, RolledFlaw, SteppedFlaw

_SIZES: dict[str, Amount] = {"ounces": "money", "days": "hours"}


class CraftJob(BenchJob):
    @cached_property
    def _sized(self) -> tuple[WorkshopArticle, Expense | None]:
        return self.plan.sized(self.total("ounces"), self.total("days"))

    @property
    def article(self) -> WorkshopArticle:
        """The article, with any weight and days that were rolled for it."""
        return self._sized[0]

    @property
    def expense(self) -> Expense:
        return self._sized[1] or self.plan.expense

    @property
    def quality(self) -> int | None:
        """The finished article's quality, if it has one and its base is known."""
        base = self.plan.article.quality
        return base + self.result.quality_change if base is not None and self.plan.trade.has_quality else None

    @property
    def usual_hours(self) -> Fraction:
        return Fraction(0) if self._size_need() else scaled(self.expense.hours, self.plan.time_factors)

    @property
    def materials_due(self) -> Fraction | None:
        return Fraction(0) if self._size_need() else super().materials_due

    def _materials_factors(self) -> Factors:
        return [(option.materials, name.replace("-", " ")) for name, option in self.plan.chosen.items()]

    def amount(self, roll: Roll) -> Amount | None:
        if roll.purpose == "flaw":
            return "delay" if isinstance(self.plan.ladder.flaw, JunkFlaw) else "quality"
        return _SIZES.get(roll.purpose)

    def throws(self, roll: Roll) -> Throws:
        if roll.purpose == "keeps":  # No odds depend on it, so one throw stands for them all.
            return [((1,) * roll.count, 1.0)]
        return super().throws(roll)

    def total(self, purpose: str) -> int:
        dice = self._dice(purpose) if purpose in self.answers else None
        total = super().total(purpose) + (dice.plus if dice else 0)
        if dice and purpose == "keeps" and self.plan.trade.keeps_plus_index:
            total += self.plan.target.index
        return total

    def _dice(self, purpose: str) -> PoolPlus | None:
        """Return the dice that the pack gives for a roll, or None if it gives none."""
        match purpose, self.plan.ladder.flaw, self.plan.trade.expense:
            case "keeps", _, _:
                return self.plan.article.keeps
            case "flaw", RolledFlaw(dice=dice) | JunkFlaw(dice=dice), _:
                return dice
            case "ounces", _, ByOunce(ounces=dice):
                return dice
            case "days", _, ByOunce(days=dice):
                return dice
        return None

    @property
    def _is_junk(self) -> bool:
        ladder, sv = self.plan.ladder, self.reading.sv
        is_ruined = isinstance(ladder.flaw, PoorFlaw) and sv <= ladder.severe
        return self.grade(sv) == "flawed" and (is_ruined or isinstance(ladder.flaw, JunkFlaw))

    def _next_need(self) -> Need | None:
        need = self._size_need() or self._test_need() or self._flaw_need()
        return need or self._diamond_need() or self._keeps_need()

    def _keeps_need(self) -> Need | None:
        dice = self.plan.article.keeps
        if dice and "keeps" not in self.answers and not self._is_junk:
            return dice.roll("keeps", "for the days that it keeps")
        return None

    def _size_need(self) -> Need | None:
        rule = self.plan.trade.expense
        if isinstance(rule, ByOunce):
            if self.article.ounces is None:
                return rule.ounces.roll("ounces", "for the weight in ounces")
            if self.article.days is None:
                return rule.days.roll("days", "for the days of work")
        return None

    def _flaw_need(self) -> Need | None:
        flaw, flawed = self.plan.ladder.flaw, self.grade(self.reading.sv) == "flawed"
        if flawed and "flaw" not in self.answers and isinstance(flaw, RolledFlaw | JunkFlaw):
            reason = "for the days lost" if isinstance(flaw, JunkFlaw) else "for the flaw"
            return flaw.dice.roll("flaw", reason)
        return None

    def _flaw(self) -> tuple[int, str]:
        """Return the points that the flaw costs, and the reason."""
        ladder, sv = self.plan.ladder, self.reading.sv
        match ladder.flaw:
            case SteppedFlaw(points=points):
                return points * (ladder.sound - sv), f"{points} for each SV below {ladder.sound}"
            case FixedFlaw(points=points):
                why = f"{points} for a flaw"
            case RolledFlaw(dice=dice):
                points = self.total("flaw")
                why = f"{points} on {dice}"
            case JunkFlaw() | PoorFlaw():
                return 0, "it costs value, not quality"
        if sv <= ladder.severe:
            factor = ladder.severe_factor
            return points * factor, f"{why} × {factor} at SV {ladder.severe} or less"
        return points, why

    def _share_left(self, loss: int) -> Fraction:
        """Return the share of its price that an article keeps after losing this much quality."""
        ladder = self.plan.ladder
        base = self.plan.article.quality or ladder.usual_quality
        return Fraction(max(base - loss, 0), base) if ladder.flaw_lowers_value else Fraction(1)

    def _result(self) -> Result:
        plan, expense, fine = self.plan, self.expense, self.plan.rules.masterwork
        rule, grade = plan.trade.expense, self.grade(self.reading.sv)
        mws = min(self.successes, plan.cap[0])
        hours, fast = scaled(self.usual_hours, self._luck_factors()), self.total("fast")
        result = Result(self.reading, hours, self.materials_due, grade, self.diamonds, fast, mws)
        if self._is_junk:
            hours += self.total("flaw") * plan.rules.calendar.day_hours
            complexity = 0 if isinstance(rule, ByComplexity) else None
            return replace(result, hours=hours, value=Fraction(0), complexity=complexity, junk=True)
        value: Fraction | None
        loss = self._flaw()[0] if grade == "flawed" else 0
        if isinstance(rule, ByComplexity):
            complexity = min(plan.article.complexity or 0, rule.plain + mws)
            quality, modifier, value = -loss, -loss, rule.price(complexity)
        else:
            complexity = None
            quality, modifier = (-loss, -loss) if loss else (fine.quality[mws], fine.modifier[mws])
            value = expense.price and (expense.price - expense.unworked) * fine.value[mws] + expense.unworked
            if value and loss:
                value *= self._share_left(loss)
        if mws and plan.trade.success_value and expense.price is not None and complexity is None:
            value = expense.price + plan.trade.success_value * mws
        if grade == "flawed" and isinstance(plan.ladder.flaw, PoorFlaw):
            value = value and value * plan.ladder.flaw.share
        if not plan.trade.has_quality:
            quality = 0
        if plan.article.quality is not None:
            quality = max(quality, -plan.article.quality)
        modifier = modifier if plan.trade.modifier else 0
        return replace(
            result, quality_change=quality, modifier_change=modifier, value=value, complexity=complexity
        )

    def working(self) -> list[Figure]:
        plan, result = self.plan, self.result
        figures = self._dice_working()
        cap, why = plan.cap
        if self.successes > cap:
            figures.append(Figure("Cap", str(cap), why, ruling=not plan.trade.stated_cap(plan.article)))
        if result.grade == "flawed" and not result.junk and not isinstance(plan.ladder.flaw, PoorFlaw):
            points, why = self._flaw()
            figures.append(Figure("Flaw", signed(-points), why, ruling=plan.trade.flaw is None))
        figures += self._quality_working() + self._expense_working() + self._value_working()
        return figures + self._keeps_working()

    def _keeps_working(self) -> list[Figure]:
        if not (days := self.total("keeps")):
            return []
        how = f"rolled on {self.plan.article.keeps}"
        if self.plan.trade.keeps_plus_index:
            how += f" + Index {self.plan.target.index}"
        return [Figure("Keeps", counted(days, "day"), how)]

    def _quality_working(self) -> list[Figure]:
        result, article, rule = self.result, self.plan.article, self.plan.trade.expense
        successes = counted(result.mws, "success", "successes")
        if result.complexity and isinstance(rule, ByComplexity):
            why = f"the lesser of {article.complexity} chosen and {rule.plain} + {successes}"
            return [Figure("Complexity", str(result.complexity), why, ruling=True)]
        if self.quality is None or result.junk:
            return []
        change = result.quality_change
        why = f" {'+' if change > 0 else '−'} {abs(change)} for {successes if change > 0 else 'the flaw'}"
        how = f"{article.quality} base{why if change else ''}"
        return [Figure("Quality", str(self.quality), how, ruling=True)]

    def _expense_working(self) -> list[Figure]:
        result, expense = self.result, self.expense
        factors = self.plan.time_factors + self._luck_factors()
        time = product_text(show_hours(expense.hours), expense.hours_how, factors)
        if result.junk and "flaw" in self.answers:
            time += f" + {counted(self.total('flaw'), 'day')} lost"
        compounded = sum(factor != 1 for factor, _ in factors) > 1
        materials = self._materials_working(ruling=expense.materials_how != "listed")
        return [Figure("Time", show_hours(result.hours), time, ruling=compounded or result.junk), *materials]

    def _value_working(self) -> list[Figure]:
        result, expense, rules, rule = self.result, self.expense, self.plan.rules, self.plan.trade.expense
        if not result.value or expense.price is None:
            return []
        money, successes = rules.coins.plain, counted(result.mws, "success", "successes")
        is_flawed = result.grade == "flawed"
        stones = f" + {money(expense.unworked)} stones" if expense.unworked else ""
        if isinstance(rule, ByComplexity):
            how = f"{show(rule.markup)} × the cost of Complexity {result.complexity}"
        elif is_flawed and isinstance(flaw := self.plan.ladder.flaw, PoorFlaw):
            how = product_text(money(expense.price), expense.price_how + stones, [(flaw.share, "poor")])
        elif result.mws and (added := self.plan.trade.success_value):
            how = f"{money(expense.price)} + {money(added)} × {successes}"
        elif is_flawed and (share := self._share_left(self._flaw()[0])) != 1:
            how = product_text(money(expense.price), expense.price_how + stones, [(share, "for the flaw")])
        else:
            factor = rules.masterwork.value[result.mws], f"for {successes}"
            how = product_text(money(expense.price - expense.unworked), expense.price_how, [factor]) + stones
        return [Figure("Value", money(result.value), how, ruling=bool(expense.unworked) or is_flawed)]
